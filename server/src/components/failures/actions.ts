// What a process was doing when it failed. The first row that fits has the message.
import { Harm, type Action } from './terms';

const { Vague, Plain, Grave } = Harm;
const FOR_POD = {
  harm: Plain,
  isForPod: true,
  isEarly: true,
  trouble: 'podFails',
  graceMs: 60_000,
} as const;

export const AUTHENTICATE: Action = {
  sign: /Unable to authenticate the request/,
  says: 'authenticate requests',
  harm: Plain,
  isEarly: true,
  example: '"Unable to authenticate the request" err="odd"',
};

export const ACCEPT: Action = {
  sign: /TLS handshake error from (\S+):\d+|rejected connection.*?(?:from "|remote-addr=")(\S+):\d+/,
  says: 'complete TLS with the client( at %s)',
  harm: Vague,
  trouble: 'rejectsClient',
  example: 'http: TLS handshake error from 10.0.0.7:4321: odd',
};

/** It says only that a pod is not well. Whatever else is known of that pod says more. */
export const UNWELL: Action = {
  ...FOR_POD,
  sign: /^"(?:Container|Pod) status"|reason="Failed" pod=|^"?Error syncing pod/,
  says: 'run',
  example: '"Error syncing pod, skipping" err="odd"',
};

export const RUN: Action = {
  ...FOR_POD,
  sign: /"StartContainer"|StartContainer from runtime|CreateContainer\w*Error|RunContainerError|start failed in pod|StartContainer "|reason="Failed".*: Error: (?!Err|Image)/,
  says: 'run a container',
  example: 'failed to "StartContainer" for "app"',
};

export const PULL: Action = {
  ...FOR_POD,
  sign: /(?:sandbox image|pull(?:ing)? (?:and unpack )?image|[Cc]ontainer image|PullImage|image (?:tag|name)) "([^"@]+)|(?:PullImage from image service|Failed to pull image).* image="([^"@]+)|Unable to find image '([^'@]+)|pull after error|\/images\/create returned|Error getting v2 registry|(?:ErrImage|ImagePullBackOff|InvalidImageName)(?!.*(?:image|tag|name) ")/,
  says: 'pull the image( %s)',
  trouble: 'pullFails',
  nextStep: "The image's name, and the way from the node to its registry.",
  example: 'failed to pull image "shop/cart:9": odd',
};

export const STAY_UP: Action = {
  ...FOR_POD,
  sign: /CrashLoopBackOff|[Bb]ack-off (?:\S+ )?restarting failed/,
  says: 'stay up',
  trouble: 'crashLoop',
  example: 'with CrashLoopBackOff: "back-off 10s"',
};

export const MOUNT: Action = {
  ...FOR_POD,
  sign: /MountVolume\.|AttachVolume\.|FailedMount|FailedAttachVolume|(?:attach or )?mount volumes|preparing data for projected|Couldn't get (?:secret|configMap) |unmounted volumes=/,
  says: 'mount a volume',
  // An add-on's pods wait for the Secret that its Job has yet to make.
  graceMs: 300_000,
  example: 'MountVolume.SetUp failed for volume "a"',
};

export const ACTIONS: Action[] = [
  AUTHENTICATE,
  ACCEPT,
  {
    sign: /PostStartHook "([^"]+)" failed/,
    says: 'finish the start-up step %s',
    harm: Vague,
    example: 'PostStartHook "rbac/bootstrap-roles" failed: odd',
  },
  {
    sign: /conversion webhook for \S+ Kind=(\w+)/,
    says: 'call the conversion webhook of %s, so those objects [cannot|could not] be read',
    harm: Grave,
    trouble: 'unreadableObjects',
    isEarly: true,
    example: 'conversion webhook for a.io/v1, Kind=Widget failed: odd',
  },
  {
    sign: /failed calling (?:admission )?webhook "([^"]+)"/,
    says: 'get past the webhook %s',
    harm: Plain,
    trouble: 'failedCalls',
    isEarly: true,
    example: 'Internal error occurred: failed calling webhook "a.io": odd',
  },
  {
    sign: /webhook (authenticator|authorizer) request/,
    says: 'ask its webhook %s',
    harm: Grave,
    example: 'Failed to make webhook authorizer request: odd',
  },
  {
    sign: /(v\d\w*\.[\w.-]*\w)"? failed with(?! :|.*Operation cannot)|(?:OpenAPI spec for|APIService|failed to download) "?(v\d\w*\.[\w.-]*\w)|error resolving ([\w-]+\/[\w-]+)/,
    says: 'use the aggregated API %s',
    harm: Plain,
    trouble: 'aggregatedApiDown',
    isEarly: true,
    graceMs: 180_000,
    nextStep: 'The pods behind it: kubectl get apiservices.',
    example: 'v1beta1.metrics.k8s.io failed with: failing or missing response',
  },
  {
    sign: /(?:complete list of server APIs: |get resource list for |failed to discover some groups.{1,30}?)([a-z][\w.-]+\/v\w+)/,
    says: 'discover the aggregated API %s, which also holds up the deletion of namespaces',
    harm: Plain,
    trouble: 'discoveryFails',
    isEarly: true,
    graceMs: 180_000,
    nextStep: 'The pods behind it: kubectl get apiservices.',
    example: 'unable to retrieve the complete list of server APIs: a.io/v1: odd',
  },
  PULL,
  STAY_UP,
  {
    ...FOR_POD,
    sign: /(?:[Cc]reate|Run)(?: pod |Pod)?[Ss]and[Bb]ox|create sandbox for pod|FailedCreatePodSandBox/,
    says: 'get a sandbox',
    example: '"Failed to create sandbox for pod" err="odd"',
  },
  {
    ...FOR_POD,
    sign: /KillPodSandbox|destroy network for sandbox/,
    says: 'be taken off the network',
    graceMs: 300_000,
    example: 'failed to destroy network for sandbox "a1": odd',
  },
  {
    ...FOR_POD,
    sign: /Pod admission denied|Failed to admit pod|UnexpectedAdmissionError/,
    says: 'be admitted by the kubelet',
    example: '"Pod admission denied" pod="a/b"',
  },
  {
    sign: /failed to provision volume with StorageClass "([^"]+)"/,
    says: 'provision a volume of the class %s',
    harm: Plain,
    isEarly: true,
    example: 'failed to provision volume with StorageClass "a": odd',
  },
  {
    sign: /failed to ensure load balancer/,
    says: 'set up a load balancer',
    harm: Plain,
    isEarly: true,
    example: 'failed to ensure load balancer: odd',
  },
  MOUNT,
  {
    ...FOR_POD,
    sign: /FailedScheduling|Unschedulable|[Uu]nable to schedule|Error scheduling|selecting node for pod|reason="OutOf/,
    says: 'be scheduled',
    trouble: 'unscheduled',
    example: '"Unable to schedule pod; no fit; waiting" pod="a/b"',
  },
  {
    ...FOR_POD,
    sign: /(Liveness|Readiness|Startup) probe (?:failed|errored)/,
    says: 'pass the %s probe',
    harm: Vague,
    trouble: 'probeFails',
    example: 'Liveness probe failed: HTTP probe failed',
  },
  RUN,
  UNWELL,
  {
    sign: /[Uu]nable to register node/,
    says: 'register its node',
    harm: Grave,
    trouble: 'cannotRegister',
    isEarly: true,
    example: '"Unable to register node with API server" err="odd"',
  },
  {
    sign: /FailedCreate|[Ss]ync(?:ing)? "[^"]+" failed with pods/,
    says: 'create pods',
    harm: Plain,
    isEarly: true,
    example: 'sync "a/b" failed with pods "b-" is forbidden',
  },
  {
    sign: /[Ff]ailed to (?:list|watch) (?!CA file)\*?(?:\w+\.)?([A-Z]\w+)|cannot (?:list|watch) (?:resource ")?(\w+)/,
    says: 'list %s',
    harm: Vague,
    isEarly: true,
    example: 'failed to list *v1.Pod: odd',
  },
  {
    sign: /resource lock|lease lock|update (?:lock|(?:node )?lease)|Failed to release l|ensure (?:node )?lease exists/,
    says: 'read or write its lease',
    harm: Vague,
    isEarly: true,
    example: 'error retrieving resource lock a/b: odd',
  },
  {
    sign: /^plugin\/errors: /,
    says: 'answer queries',
    harm: Plain,
    isTask: true,
    example: 'plugin/errors: 2 a.example. A: odd',
  },
  {
    sign: /unable to fully (?:collect|scrape) metrics|Failed to scrape node/,
    says: "scrape the kubelets' metrics",
    harm: Plain,
    isEarly: true,
    graceMs: 180_000,
    example: '"Failed to scrape node" err="odd"',
  },
  {
    sign: /FailedGet\w*(?:Metric|Scale)|FailedComputeMetricsReplicas|failed to compute desired number of replicas/,
    says: 'work out how far an autoscaler should scale',
    harm: Plain,
    isEarly: true,
    graceMs: 180_000,
    nextStep: 'kubectl describe hpa -A, and whether metrics-server is installed and ready.',
    example: 'failed to compute desired number of replicas: odd',
  },
  {
    sign: /Failed to ensure (?:that \w+ )?chain|Failed to execute iptables-restore|Failed to sync (?:proxy|iptables) rules|nftables sync failed/,
    says: 'write the rules for Services',
    harm: Plain,
    example: '"Failed to execute iptables-restore" err="odd"',
  },
  {
    sign: /^"Reconciler error"(?:.* name="([^"]+)")?|^"?(?:[Ee]rror (?:syncing|processing|reconciling)|Sync(?= \S+ failed with))(?: [a-zA-Z]+(?= ))* ["']?([\w./-]*\w)/,
    says: 'reconcile( %s)',
    harm: Plain,
    isTask: true,
    isEarly: true,
    graceMs: 600_000,
    example: '"Reconciler error" name="cart" error="odd"',
  },
];
