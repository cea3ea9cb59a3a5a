// The names by which people call the API's resources.

const SHORT_NAMES = new Map(
  Object.entries({
    cj: 'cronjobs',
    cm: 'configmaps',
    crd: 'customresourcedefinitions',
    csr: 'certificatesigningrequests',
    deploy: 'deployments',
    ds: 'daemonsets',
    ep: 'endpoints',
    hpa: 'horizontalpodautoscalers',
    ing: 'ingresses',
    netpol: 'networkpolicies',
    no: 'nodes',
    ns: 'namespaces',
    pdb: 'poddisruptionbudgets',
    po: 'pods',
    pv: 'persistentvolumes',
    pvc: 'persistentvolumeclaims',
    quota: 'resourcequotas',
    rs: 'replicasets',
    sa: 'serviceaccounts',
    sc: 'storageclasses',
    sts: 'statefulsets',
    svc: 'services',
  }),
);

/** As a path has it, from `po`, `Pod`, `pods` or `deployments.apps`. */
export function pluralOf(typed: string): string {
  const name = typed.toLowerCase().split('.')[0];
  if (/(?:ss|us|x|ch|sh)$/.test(name)) return `${name}es`;
  return SHORT_NAMES.get(name) ?? (name.endsWith('s') ? name : `${name.replace(/(?<=[^aeiou])y$/, 'ie')}s`);
}

/** The API group of `deployments.apps` or `deployments.v1.apps`. Undefined if none is given. */
export function groupOf(typed: string): string | undefined {
  return /^[^.]+\.(?:v\d\w*(?:\.|$))?(.*)$/.exec(typed.toLowerCase())?.[1];
}

/** The start that a resource shares with its kind. */
export function stemOf(plural: string): string {
  return plural.replace(/(?:i?e)?s$/, '');
}
