// Workloads and other objects that a table or a description shows as not ready.
import { bareNameOf, objectOfEvent, workloadOf } from '../../analysis/state';
import type { Incident } from '../../incident/incident';
import { shows } from '../../knowledge/rule';
import { pairValue } from '../../records/klog/fields';
import { ageMsOf } from '../../records/state/facts';
import type { Course } from '../course';
import type { Episode } from '../episode';
import { NEW_POD_MS } from './pods';

function objectOf({ observation }: Episode): string {
  return observation?.failure.object ?? '';
}

function parentOf(name: string): string {
  return name.replace(/-[a-z\d]+$/, '');
}

/** By their object: the Events that go on, and for which no rule has a headline. */
function unknownWarningsOf(incident: Incident, episodes: Episode[]): Map<string, Episode> {
  const warnings = new Map<string, Episode>();
  for (const episode of episodes.filter(({ end, observation }) => !end && !observation?.rule?.headline)) {
    const object = objectOfEvent(incident, episode.record);
    if (object && episode.records.every((record) => objectOfEvent(incident, record) === object))
      warnings.set(object, episode);
  }
  return warnings;
}

/**
 * Gives each object its age, and the Event that says why. Drops a workload whose pods tell more, and a ReplicaSet whose
 * Deployment is listed.
 */
export function withObjectsJudged({ state, analysis: { incident } }: Course, episodes: Episode[]): Episode[] {
  const objects = episodes.filter((episode) => shows(episode, 'objectUnready'));
  const nameOf = (one: Episode): string => objectOf(one).replace(/^.* /, '');
  const idle = objects.length > 0 ? state.pods.filter(({ status }) => !/running|completed/.test(status)) : [];
  // Either table may lack its namespaces.
  const names = idle.flatMap(({ name }) => [name, name.includes('/') ? bareNameOf(name) : `?/${name}`]);
  const owners = new Set(names.flatMap((pod) => [parentOf(pod), workloadOf(pod)]));
  const listed = new Set(objects.map(nameOf));
  const warnings = unknownWarningsOf(incident, objects.length > 0 ? episodes : []);
  const dropped = new Set<Episode>();
  for (const object of objects) {
    const name = nameOf(object);
    const hasDeployment = objectOf(object).startsWith('replicaset ') && listed.has(parentOf(name));
    const warning = object.conditions.includes('objectWaits') ? undefined : warnings.get(objectOf(object));
    if (owners.has(name) || owners.has(`?/${bareNameOf(name)}`) || hasDeployment) dropped.add(object);
    else if (warning) dropped.add(warning);
    object.witness = warning?.record;
    object.ageMs = warning ? Infinity : ageMsOf(pairValue(incident.messageOf(object.record), 'age') ?? '');
    object.graceMs = NEW_POD_MS;
  }
  return episodes.filter((episode) => !dropped.has(episode));
}
