// Audit events of writes. Times are seconds after 10:00:00 on 2 January.
import { audit } from './logs';

export function event(end, verb, path, { ms = 5, code = 200, user = 'ops', id = undefined, ...fields } = {}) {
  const [namespace, resource, name] = path.split('/');
  const uri = verb === 'create' && path.split('/').length === 3 ? `${namespace}/${resource}` : path;
  return JSON.stringify({
    ...JSON.parse(audit(end, ms, { code, ...(id && { id }) })),
    verb,
    requestURI: `/api/v1/namespaces/${uri}`,
    user: { username: user },
    objectRef: { resource, namespace, name },
    ...fields,
  });
}
