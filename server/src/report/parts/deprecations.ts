// APIs that an upgrade removes, and who uses them.

import { groupBy, sortedTogether } from '../../base/lists';
import { clip, times, counted, listed, formatCount } from '../../base/words';
import { startOf, lastTimeOf } from '../../diagnosis/episode';
import { deprecationOf, isOfKubernetesItself, userOf } from '../../diagnosis/episodes/deprecations';
import { spanOf } from './extent';
import { type PartsOf, headlineFrom } from './parts';

const MAX_USERS = 10;
const DEPRECATION_GUIDE = 'https://kubernetes.io/docs/reference/using-api/deprecation-guide/';

export const deprecationParts: PartsOf = (course, finding) => {
  const { incident, clients } = course.analysis;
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
  const lastOf = (records: number[]): string => incident.clockOf(incident.records.time[records[records.length - 1]]);
  const rows = byName.map((records) => `${nameOf(records[0])} (${times(records.length)}, last at ${lastOf(records)})`);
  const fate = removedIn ? 'is removed in {removedIn}' : 'is deprecated';
  const who =
    uses.length > 0 ? `${counted(byName.length, 'client uses', 'clients use')} it` : 'only Kubernetes itself uses it';
  return {
    headline: headlineFrom(`the API {api} ${fate}, and ${who}`, { api, removedIn }) ?? '',
    extent: `${spanOf(course, startOf(finding), lastTimeOf(finding))}, ${counted(finding.count, 'request')}`,
    means: [
      uses.length > 0 && `To be changed: ${listed(rows, MAX_USERS)}.`,
      uses.length > 0 &&
        ofKubernetes > 0 &&
        `Kubernetes' own controllers sent ${formatCount(ofKubernetes)}, and need no change.`,
    ]
      .filter(Boolean)
      .join(' '),
    hit: byName.map(([first]) => nameOf(first)),
    check: uses.length > 0 && removedIn ? `${DEPRECATION_GUIDE}#v${removedIn.replace(/\W/g, '-')}` : undefined,
  };
};
