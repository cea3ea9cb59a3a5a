// Requests to APIs that a later release removes. Only an audit log marks them.

import { groupBy, lastOf } from '../../base/lists';
import { minorOf } from '../../base/words';
import { TOO_MANY_REQUESTS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import { Harm } from '../../knowledge/rule';
import { Kind } from '../../records/records';
import type { Course } from '../course';
import { type Episode, newEpisode } from '../episode';

/** They walk every API that is served, or are upgraded with the cluster. */
const KUBERNETES_ITSELF =
  /^system:(?:apiserver|kube-controller-manager|kube-scheduler|kube-proxy|node:.*|serviceaccount:kube-system:(?:generic-garbage-collector|(?:namespace|resourcequota|endpoint|endpointslicemirroring)-controller))$/;

export function userOf({ requests, requestNames }: Incident, record: number): string {
  return requestNames.textOf(requests.user[requests.rowOf(record)]);
}

export function isOfKubernetesItself(incident: Incident, record: number): boolean {
  return KUBERNETES_ITSELF.test(userOf(incident, record));
}

/** The API of a marked request, and the release that removes it, if one is planned. */
export function deprecationOf(incident: Incident, record: number): { api: string; removedIn: string } {
  const [api, removedIn = ''] = incident.subjects.textOf(incident.records.subject[record]).split('\t');
  return { api, removedIn };
}

export function deprecationEpisodes({ analysis: { incident, settings } }: Course): Episode[] {
  const { requests, records } = incident;
  const isMarked = (row: number): boolean =>
    records.subject[requests.record[row]] !== 0 &&
    records.kind[requests.record[row]] === Kind.Audit &&
    requests.status[row] !== TOO_MANY_REQUESTS;
  const marked = requests.where(isMarked).map((row) => requests.record[row]);
  return groupBy(marked, (record) => records.subject[record]).map((uses) => {
    const { api, removedIn } = deprecationOf(incident, uses[0]);
    const ofClients = uses.filter((record) => !isOfKubernetesItself(incident, record));
    const breaks = ofClients.length > 0 && minorOf(removedIn) <= minorOf(settings.upgradeTo);
    return newEpisode(incident, 'deprecatedApi', uses, {
      record: ofClients.at(-1) ?? lastOf(uses),
      about: api,
      names: [...new Set(ofClients.map((record) => userOf(incident, record)))],
      harm: breaks ? Harm.Critical : Harm.None,
      end: breaks ? undefined : { by: 'silence' },
    });
  });
}
