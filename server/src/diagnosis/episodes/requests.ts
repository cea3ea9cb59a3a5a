// What the statuses and the writes of ordinary requests show.

import { detailsOfRecord, requestOfRecord } from '../../analysis/calls/details';
import { spanMsOf } from '../../analysis/repeats';
import { repeatsAccessLine } from '../../analysis/requests/ledger';
import { groupBy, largest, lastOf, rowsWith, sortedTogether } from '../../base/lists';
import { EVICTION, TOO_MANY_REQUESTS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import { Harm } from '../../knowledge/rule';
import { Kind } from '../../records/records';
import type { Course } from '../course';
import { endOf } from '../ends';
import { Breadth, type Episode, newEpisode } from '../episode';

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;
const MIN_REFUSALS = 5;
const MIN_TURNS = 30;
const MAX_FIGHTS = 10;
const FIGHT_GAP_MS = 5000;

/** The requests with this status. An access line is preferred to its audit event, since it names the priority level. */
export function recordsWith(incident: Incident, wanted: number): number[] {
  const found = rowsWith(incident.records.status, [wanted], 0, incident.records.length);
  const hasAccess = found.some((record) => incident.records.kind[record] === Kind.Access);
  return hasAccess ? found.filter((record) => !repeatsAccessLine(incident, record)) : found;
}

function throttledEpisodes(course: Course): Episode[] {
  const { incident, clients, runs } = course.analysis;
  const { client, subject, time } = incident.records;
  const groups = groupBy(
    recordsWith(incident, TOO_MANY_REQUESTS),
    (record) => `${clients.nameOf(client[record])}\n${subject[record]}`,
  );
  return groups.map((records) => {
    const isEviction = incident.subjectOf(records[0]) === EVICTION;
    // A watch cache that is still loading answers 429 too.
    const isStarting = records.every((record) => runs.of(record)?.isOutOfService(time[record], 1000));
    return newEpisode(incident, isEviction ? 'evictions' : 'throttled', records, {
      about: clients.nameOf(client[records[0]]),
      harm: isStarting ? Harm.None : Harm.Major,
      end: endOf(course, { records }),
    });
  });
}

/** Where the server's own lines tell of the 401s, those lines make the findings, and the statuses add none. */
function unauthenticatedEpisodes(course: Course): Episode[] {
  const { incident, runs } = course.analysis;
  const records = recordsWith(incident, UNAUTHORIZED);
  if (records.length === 0 || runs.problemsWith('unauthenticated').length > 0) return [];
  const end = endOf(course, { records });
  return [newEpisode(incident, 'unauthenticated', records, { end, conditions: ['rejectsClient'] })];
}

/** A client that is refused again and again. Every first boot refuses its own components for a moment. */
function refusedEpisodes(course: Course): Episode[] {
  const { incident, clients } = course.analysis;
  const userOf = (record: number): string =>
    detailsOfRecord(incident, record).user || clients.nameOf(incident.records.client[record]);
  const all = recordsWith(incident, FORBIDDEN);
  const callerOf = (record: number): number =>
    incident.requests.user[incident.requests.rowOf(record)] * 2 ** 26 + incident.records.client[record];
  // Naming the user of a request takes its text, so one record of each caller is read.
  const byUser = groupBy(groupBy(all, callerOf), ([first]) => userOf(first)).map((callers) => sortedTogether(callers));
  const rare = sortedTogether(byUser.filter(({ length }) => length < MIN_REFUSALS));
  const groups = [...byUser.filter(({ length }) => length >= MIN_REFUSALS), ...(rare.length > 0 ? [rare] : [])];
  return groups.map((records) => {
    const isMuch = records.length * 4 >= incident.records.length;
    const users = [...new Set(records.slice(0, 50).map(userOf))].filter(Boolean);
    // Scanners and load balancers ask for paths that are no resource, and refusing them is right.
    const isAnonymousProbe =
      users.join() === 'system:anonymous' &&
      records.slice(0, 50).every((record) => !requestOfRecord(incident, record)?.resource);
    return newEpisode(incident, 'refused', records, {
      names: users,
      about: users.at(0),
      harm: isAnonymousProbe || (records === rare && !isMuch) ? Harm.None : Harm.Major,
      end: endOf(course, { records }),
      attempts: isMuch ? undefined : records.length,
      isTransient: true,
      conditions: ['refused'],
    });
  });
}

/** Clients that take turns at writing one object, fast and for long, each undo the other's change. */
function writeFightEpisodes(course: Course): Episode[] {
  const { incident } = course.analysis;
  const { requests } = incident;
  const { client, time } = incident.records;
  const latest = new Map<number, { record: number; turns: number[] }>();
  const fights = new Map<number, number[]>();
  for (let row = 0; row < requests.length; row++) {
    const object = requests.written[row];
    if (object === 0) continue;
    const record = requests.record[row];
    const known = latest.get(object);
    if (!known) latest.set(object, { record, turns: [] });
    else if (client[known.record] !== client[record]) {
      if (time[record] - time[known.turns.at(-1) ?? record] > FIGHT_GAP_MS) known.turns = [];
      if (known.turns.push(record) >= Math.max(MIN_TURNS, fights.get(object)?.length ?? 0))
        fights.set(object, known.turns);
      known.record = record;
    }
  }
  const lasting = [...fights.values()].filter((turns) => spanMsOf(incident, turns) >= FIGHT_GAP_MS);
  return largest(lasting, MAX_FIGHTS, ({ length }) => length).map((turns) => {
    const quietMs = course.endOf(incident.processOf(turns[0])) - time[lastOf(turns)];
    return newEpisode(incident, 'writeFight', turns, {
      about: requestOfRecord(incident, turns[0])?.name,
      breadth: Breadth.Workload,
      // A fight has no pauses, so a short silence ends it.
      end: quietMs > FIGHT_GAP_MS ? { by: 'silence' } : undefined,
    });
  });
}

export function requestEpisodes(course: Course): Episode[] {
  const finders = [throttledEpisodes, unauthenticatedEpisodes, refusedEpisodes, writeFightEpisodes];
  return finders.flatMap((find) => find(course));
}
