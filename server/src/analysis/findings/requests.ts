// What the statuses and the writes of ordinary requests show.

import { groupBy, largest, rowsWith } from '../../base/lists';
import { EVICTION, TOO_MANY_REQUESTS } from '../../incident/classify/record-classifier';
import type { Incident } from '../../incident/incident';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import { detailsOfRecord } from '../calls/details';
import { intervalOf, spanMsOf } from '../episodes/bursts';
import type { Course } from '../episodes/course';
import { repeatsAccessLine } from '../requests/ledger';
import { type Finding, MAX_FINDINGS, behind } from './finding';

const UNAUTHORIZED = 401;
const FORBIDDEN = 403;
const CONFLICT = 409;
const LEAST_REFUSALS = 5;
const LEAST_TURNS = 30;
const OWN_FIGHTS = 10;
const FIGHT_GAP_MS = 5000;

/** The requests that ended with this status. Of one that has both, the access line, which names its priority level. */
export function recordsWith(incident: Incident, wanted: number): number[] {
  const found = rowsWith(incident.records.status, [wanted], 0, incident.records.length);
  const hasAccess = found.some((record) => incident.records.kind[record] === Kind.Access);
  return hasAccess ? found.filter((record) => !repeatsAccessLine(incident, record)) : found;
}

export function throttledFindings({ incident, clients, runs }: Analysis, course: Course): Finding[] {
  const { client, subject, time } = incident.records;
  const groups = groupBy(
    recordsWith(incident, TOO_MANY_REQUESTS),
    (record) => `${clients.nameOf(client[record])}\n${subject[record]}`,
  );
  return largest(groups, MAX_FINDINGS, ({ length }) => length).map((records) => {
    const isEviction = incident.subjectOf(records[0]) === EVICTION;
    // A watch cache that is still loading answers 429 too.
    const isEarly = records.every((record) => runs.of(record)?.isOutOfService(time[record], 1000));
    return {
      ...behind(incident, records),
      code: isEviction ? 'request-refused' : 'throttled',
      topic: { kind: isEviction ? 'evictions' : 'throttled' },
      about: clients.nameOf(client[records[0]]),
      severity: isEarly ? 'info' : 'warning',
      isOngoing: course.isOngoing(records),
    };
  });
}

/** Where the server's own lines tell of the 401s, their episodes are the findings. */
export function unauthenticatedFindings(analysis: Analysis, course: Course): Finding[] {
  const { incident } = analysis;
  const records = recordsWith(incident, UNAUTHORIZED);
  if (records.length === 0 || analysis.problemsWhere(({ effect }) => effect === 'unauthenticated').length > 0)
    return [];
  return [
    {
      ...behind(incident, records),
      code: 'auth-failed',
      topic: { kind: 'unauthenticated' },
      severity: 'warning',
      isOngoing: course.isOngoing(records),
      troubles: ['rejectsClient'],
    },
  ];
}

/** A client that is refused again and again. Every first boot refuses its own components for a moment. */
export function refusedFindings({ incident, clients, runs }: Analysis, course: Course): Finding[] {
  const userOf = (record: number): string =>
    detailsOfRecord(incident, record).user || clients.nameOf(incident.records.client[record]);
  const all = recordsWith(incident, FORBIDDEN);
  const callerOf = (record: number): number =>
    incident.requests.user[incident.requests.rowOf(record)] * 2 ** 16 + incident.records.client[record];
  // Naming the user of a request takes its text, so one record of each caller is read.
  const byUser = groupBy(groupBy(all, callerOf), ([first]) => userOf(first)).map((own) =>
    own.flat().sort((a, b) => a - b),
  );
  const rare = byUser
    .filter(({ length }) => length < LEAST_REFUSALS)
    .flat()
    .sort((a, b) => a - b);
  const groups = [...byUser.filter(({ length }) => length >= LEAST_REFUSALS), ...(rare.length > 0 ? [rare] : [])];
  return largest(groups, MAX_FINDINGS, ({ length }) => length).map((records) => {
    const interval = intervalOf(incident, records);
    const isOngoing = course.isOngoing(records);
    const isBrief = interval[1] - interval[0] < (runs.of(records[0]) && !isOngoing ? 60_000 : 10_000);
    const isExpected = !isOngoing && course.isSettling(interval, runs.of(records[0]));
    const matters = (records.length >= LEAST_REFUSALS && !isBrief) || records.length * 4 >= incident.records.length;
    const users = [...new Set(records.slice(0, 50).map(userOf))].filter(Boolean);
    // Scanners and load balancers ask for paths that are no resource, and refusing them is right.
    const isStranger =
      users.join() === 'system:anonymous' &&
      records.slice(0, 50).every((record) => !detailsOfRecord(incident, record).request?.resource);
    return {
      ...behind(incident, records),
      code: 'request-refused',
      topic: { kind: 'refused', users },
      about: users.at(0),
      severity: matters && !isExpected && !isStranger ? 'warning' : 'info',
      isOngoing,
      troubles: ['refused'],
    };
  });
}

/** Clients that take turns at writing one object, fast and for long, each undo the other's change. */
export function writeFightFindings({ incident }: Analysis, course: Course): Finding[] {
  const { requests } = incident;
  const { client, status, time } = incident.records;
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
      if (known.turns.push(record) >= Math.max(LEAST_TURNS, fights.get(object)?.length ?? 0))
        fights.set(object, known.turns);
      known.record = record;
    }
  }
  const lasting = [...fights.values()].filter((turns) => spanMsOf(incident, turns) >= FIGHT_GAP_MS);
  return largest(lasting, OWN_FIGHTS, ({ length }) => length).map((turns) => ({
    ...behind(incident, turns),
    code: 'write-fight',
    topic: {
      kind: 'writeFight',
      writers: [...new Set(turns.map((record) => client[record]))],
      conflicts: turns.filter((record) => status[record] === CONFLICT).length,
    },
    about: detailsOfRecord(incident, turns[0]).request?.name,
    severity: 'warning',
    isOngoing: course.isOngoing(turns),
  }));
}
