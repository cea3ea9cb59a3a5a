// APIs that an upgrade removes, and who uses them.

import { groupBy, lastOf, sortedTogether } from '../../base/lists';
import { clip, counted, formatCount, joinParts, listed, times } from '../../base/words';
import { deprecationOf, isOfKubernetesItself, userOf } from '../../diagnosis/episodes/deprecations';
import { timeOf } from './extent';
import type { PartsOf } from './parts';

const MAX_USERS = 10;
const DEPRECATION_GUIDE = 'https://kubernetes.io/docs/reference/using-api/deprecation-guide/';

export const deprecationParts: PartsOf = (finding, { incident, analysis: { clients }, fill, span }) => {
  const { api, removedIn } = deprecationOf(incident, finding.record);
  const uses = finding.records.filter((record) => !isOfKubernetesItself(incident, record));
  const ofKubernetes = finding.count - uses.length;
  // Many tools share one user, and many users one tool.
  const nameOf = (record: number): string => {
    const [agent, user] = [clients.nameOf(incident.records.client[record]), userOf(incident, record)];
    return clip(agent && !user.endsWith(agent) ? `${agent} as ${user}` : user);
  };
  const users = groupBy(uses, (record) => `${incident.records.client[record]} ${userOf(incident, record)}`);
  const byName = groupBy(users, ([first]) => nameOf(first))
    .map(sortedTogether)
    .sort((a, b) => b.length - a.length);
  const rows = byName.map(
    (all) => `${nameOf(all[0])} (${times(all.length)}, last at ${timeOf(incident, lastOf(all))})`,
  );
  const besides =
    ofKubernetes > 0 && `Kubernetes' own controllers sent ${formatCount(ofKubernetes)}, and need no change.`;
  const fate = removedIn ? 'is removed in {removedIn}' : 'is deprecated';
  const who =
    uses.length > 0 ? `${counted(byName.length, 'client uses', 'clients use')} it` : 'only Kubernetes itself uses it';
  return {
    headline: fill(`the API {api} ${fate}, and ${who}`, { api, removedIn }),
    extent: `${span}, ${counted(finding.count, 'request')}`,
    means: uses.length > 0 ? joinParts(' ', `To be changed: ${listed(rows, MAX_USERS)}.`, besides) : '',
    hit: byName.map(([first]) => nameOf(first)),
    check: uses.length > 0 && removedIn ? `${DEPRECATION_GUIDE}#v${removedIn.replace(/\W/g, '-')}` : undefined,
  };
};
