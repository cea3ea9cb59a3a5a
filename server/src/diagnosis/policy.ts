// How much an episode matters. The first row that applies decides, and its name stays on the finding.

import type { Interval } from '../analysis/repeats';
import type { Run } from '../analysis/runs/run';
import { agesOf } from '../analysis/state';
import { groupBy, lastOf } from '../base/lists';
import type { Incident } from '../incident/incident';
import type { Condition } from '../knowledge/conditions';
import { Harm } from '../knowledge/rule';
import { Format, Kind, Severity } from '../records/records';
import type { Course } from './course';
import { Breadth, type Episode, lastTimeOf, lengthMsOf, LEVELS, type Policy, startOf } from './episode';

/** By harm: for how long a failure must repeat to matter, while it goes on and once it has ended. */
const LASTING_MS: Record<Harm, [ongoing: number, ended: number]> = {
  [Harm.None]: [Infinity, Infinity],
  [Harm.Minor]: [60_000, 600_000],
  [Harm.Major]: [20_000, 60_000],
  [Harm.Critical]: [10_000, 20_000],
};
const MIN_ATTEMPTS = 3;
/** Where lines have no time, only their number shows that a failure lasted. */
const MIN_UNTIMED = 10;
const [SMALL_SHARE, LARGE_SHARE] = [0.05, 0.25];
/** This many failed requests close together are an outage, however rare failures were before. */
const OUTAGE_REQUESTS = 20;
const LONG_OUTAGE_MS = 300_000;
/** What has gone on for less than this after a start may still clear. */
const YOUNG_MS = 15_000;
/** Slowness matters from this many waits of a second or more, or from one wait of `LONG_WAIT_MS`. */
const MIN_WAITS = 5;
export const LONG_WAIT_MS = 5000;

/** A slow etcd tends to come back, so it stays a warning even when it is over. */
const ETCD_IS_SLOW: Condition[] = ['etcdStall', 'etcdSlow', 'slowDisk'];

interface Surroundings {
  /** Nothing else is known of its process, as of a few pasted lines. */
  isAlone: boolean;
  /** It began while the cluster had a fault that no start brings. */
  isInOutage: boolean;
}

interface Row extends Policy {
  applies(episode: Episode, course: Course, surroundings: Surroundings): boolean;
}

function timeAndRunOf(episode: Episode, { analysis }: Course): [Interval, Run | undefined] {
  const { kind } = analysis.incident.records;
  const [first] = episode.records;
  return [[startOf(episode), lastTimeOf(episode)], kind[first] < Kind.State ? analysis.runs.of(first) : undefined];
}

function hasLasted(episode: Episode, { analysis }: Course): boolean {
  const { attempts, harm, end, graceMs = 0 } = episode;
  const [ongoing, ended] = LASTING_MS[harm];
  const leastMs = end ? Math.max(ended, graceMs) : Math.max(ongoing, Math.min(graceMs, 60_000));
  const ages = agesOf(analysis.incident, episode.records);
  if (!ages && episode.intervals.length === 0 && !episode.processes[0].isInSnapshot)
    return (attempts ?? Infinity) >= MIN_UNTIMED;
  if (attempts === undefined) return true;
  return attempts >= MIN_ATTEMPTS && (ages ? ages[0] - ages[1] : lengthMsOf(episode)) >= leastMs;
}

/** A paste may simply stop, so silence ends only a failure that is known to be transient. */
function isOver({ end, isTransient, harm }: Episode): boolean {
  return end !== undefined && (end.by !== 'silence' || (isTransient === true && harm > Harm.Minor));
}

/** A rule says that it does little harm, and it came only once or twice. */
function isKnownAsMinor({ observation, harm, count }: Episode): boolean {
  return observation?.basis === 'message' && harm === Harm.Minor && count < MIN_ATTEMPTS;
}

/** Where the records stand in their log, with its rotated files counted as one. */
function lineNumbersOf(incident: Incident, records: readonly number[]): number[] {
  const numbers: number[] = [];
  let before = 0;
  for (const inFile of groupBy(records, (record) => incident.sourceOf(record))) {
    for (const record of inFile) numbers.push(before + incident.localOf(record));
    before += incident.sourceOf(inFile[0]).index.records.length;
  }
  return numbers;
}

/** The failures on these lines are a small share of all lines, and no stretch of them is an outage. */
function areRare(lines: readonly number[]): boolean {
  const hasOutage = lines
    .slice(OUTAGE_REQUESTS - 1)
    .some((last, i) => OUTAGE_REQUESTS >= LARGE_SHARE * (last - lines[i]));
  return !hasOutage && lines.length < SMALL_SHARE * (lastOf(lines) - lines[0]);
}

/** The default, for an episode to which no row of `POLICY` applies. */
export const HARM: Policy = {
  name: 'harm',
  severity: 'warning',
  because: 'Something did not do its job, or this is all that is known of its process.',
};

export const CAUSE_OF_HARM: Policy = {
  name: 'cause-of-harm',
  severity: 'warning',
  because: 'It explains another finding, and so is as severe as the worst that came of it.',
};

export const SITE_RULE: Policy = { name: 'site-rule', severity: 'warning', because: "The site's rule says so." };

export const NOT_IN_BASELINE: Policy = {
  name: 'not-in-baseline',
  severity: 'warning',
  because: 'It is an error that the runs of the baseline never logged.',
};

export const POLICY: readonly Row[] = [
  {
    name: 'note',
    severity: 'info',
    because: 'It is about the input, and not about the cluster.',
    applies: ({ breadth }) => breadth === Breadth.None,
  },
  {
    name: 'command-failed',
    severity: 'error',
    because: 'The command that was run did not finish.',
    applies: ({ breadth }) => breadth === Breadth.Command,
  },
  {
    name: 'removed-api',
    severity: 'error',
    because: 'The release to upgrade to no longer serves an API that a client uses.',
    applies: ({ kind, harm }) => kind === 'deprecatedApi' && harm > Harm.None,
  },
  {
    name: 'attempt',
    severity: 'info',
    because: 'A tool tries many things that fail. Only its ending counts.',
    applies: ({ processes }) => processes[0].component.role === 'tool',
  },
  {
    name: 'harmless',
    severity: 'info',
    because: 'It is routine, within its target, or only a warning that names no failure.',
    applies: ({ harm }) => harm === Harm.None,
  },
  {
    name: 'part-of-a-stop',
    severity: 'info',
    because: 'It came as the cluster or its own process was being stopped.',
    applies: (episode, course) => episode.isTransient === true && course.isInStop(...timeAndRunOf(episode, course)),
  },
  {
    name: 'part-of-a-start',
    severity: 'info',
    because: 'A healthy cluster shows it as it starts, and it cleared within minutes or has only just begun.',
    applies(episode, course, { isInOutage }) {
      const [interval, run] = timeAndRunOf(episode, course);
      const isYoung = lengthMsOf(episode) < (episode.graceMs ?? YOUNG_MS) && (run?.crash ?? -1) < 0;
      const isLongWait = (episode.waits?.worstMs ?? 0) >= LONG_WAIT_MS;
      const mayBeOfStart = episode.isTransient === true && !isLongWait && !isInOutage;
      return mayBeOfStart && (episode.end !== undefined || isYoung) && course.isInStart(interval, run);
    },
  },
  {
    name: 'new-pod',
    severity: 'info',
    because: 'The pod or the object is only minutes old, and no error is logged for it.',
    applies: ({ ageMs = Infinity, graceMs = 0 }) => ageMs < graceMs,
  },
  {
    name: 'pending',
    severity: 'info',
    because: 'The object waits for something that a healthy cluster may never give it, such as a load balancer.',
    applies: ({ conditions }) => conditions.includes('objectWaits'),
  },
  {
    name: 'mentioned',
    severity: 'info',
    because: 'An info line mentions a failure without a known reason, and is a small part of its log.',
    applies: ({ harm, observation, record, records }, { analysis: { incident, runs } }) =>
      observation !== undefined &&
      harm === Harm.Minor &&
      incident.records.severity[record] === Severity.Info &&
      records.length < LARGE_SHARE * (runs.of(record)?.size ?? 0),
  },
  {
    name: 'few-requests',
    severity: 'info',
    because: 'A web server answered nearly all other requests of that time.',
    applies: ({ record, records }, { analysis: { incident } }) =>
      incident.records.format[record] === Format.WebAccess && areRare(lineNumbersOf(incident, records)),
  },
  {
    name: 'slow-but-working',
    severity: 'info',
    because: 'The waits were few and short, and the cluster is seen to work.',
    applies({ waits, kind, count, processes }, _, { isAlone }) {
      // In an apiserver's own log every call over its target matters, since its calls are what the user asks about.
      const isInBackground =
        kind === 'logged'
          ? !isAlone || (waits?.count === 0 && waits.worstMs > 0 && count < MIN_ATTEMPTS)
          : processes[0].isInSnapshot;
      return waits !== undefined && isInBackground && waits.count < MIN_WAITS && waits.worstMs < LONG_WAIT_MS;
    },
  },
  {
    name: 'brief',
    severity: 'info',
    because: 'It was too short to do harm, and its process is seen to work or got over it.',
    applies: (episode, course, { isAlone }) =>
      !hasLasted(episode, course) && (!isAlone || isOver(episode) || isKnownAsMinor(episode)),
  },
  {
    name: 'unplaced',
    severity: 'info',
    because: 'It does not say what it harms, and its process is seen to work.',
    // In a log by itself, nothing can show that what keeps failing does not matter.
    applies: ({ harm, end, processes }, { showsCluster }, { isAlone }) =>
      harm === Harm.Minor && !isAlone && (end !== undefined || (processes[0].isInSnapshot && showsCluster)),
  },
  {
    name: 'passed',
    severity: 'info',
    because: 'It is over, it stopped no pod or process, and the dump shows the cluster at work.',
    applies(episode, { hasReadyNode }) {
      const { end, kind, observation, conditions, breadth, harm } = episode;
      const isMinor = harm < Harm.Critical || lengthMsOf(episode) < LONG_OUTAGE_MS;
      const isOfProcess = kind === 'logged' && observation?.basis !== 'fault';
      const mayPass =
        (breadth === Breadth.Call || (isOfProcess && isMinor)) &&
        !conditions.some((condition) => ETCD_IS_SLOW.includes(condition));
      return end !== undefined && mayPass && hasReadyNode;
    },
  },
  {
    name: 'still-down',
    severity: 'error',
    because: 'It stops a node or a part of the control plane, and nothing shows that it has ended.',
    applies: ({ harm, end, breadth }) => harm === Harm.Critical && !end && breadth >= Breadth.Node,
  },
  {
    name: 'work-lost',
    severity: 'error',
    because: 'Requests failed for it, or a process died or lost its lease.',
    applies: ({ harm, observation }) => harm === Harm.Critical && !observation,
  },
];

export function policiesFor(episodes: readonly Episode[], course: Course): Map<Episode, Policy> {
  const understood = new Set(episodes.flatMap(({ harm, processes }) => (harm >= Harm.Major ? processes : [])));
  const outages = episodes.filter(
    ({ observation, harm, breadth, isTransient }) =>
      observation?.basis === 'fault' && harm === Harm.Critical && breadth === Breadth.Cluster && !isTransient,
  );
  const policyFor = (episode: Episode): Policy => {
    const { processes, harm, observation } = episode;
    if (observation?.rule?.severity) return { ...SITE_RULE, severity: observation.rule.severity };
    const isAlone = !processes.some((one) => course.isSeenToWork(one) || (harm < Harm.Major && understood.has(one)));
    const start = startOf(episode);
    const isInOutage = outages.some((one) => startOf(one) <= start && (!one.end || start <= lastTimeOf(one)));
    return POLICY.find((row) => row.applies(episode, course, { isAlone, isInOutage })) ?? HARM;
  };
  const policies = new Map(episodes.map((episode) => [episode, policyFor(episode)]));
  for (const [episode, { severity }] of [...policies]) {
    for (let cause = episode.cause?.episode; cause; cause = cause.cause?.episode) {
      const { name, severity: ofCause } = policies.get(cause) ?? HARM;
      if (name !== SITE_RULE.name && LEVELS.indexOf(ofCause) < LEVELS.indexOf(severity))
        policies.set(cause, { ...CAUSE_OF_HARM, severity });
    }
  }
  return policies;
}

export function isOfStartOrStop({ name }: Policy): boolean {
  return name === 'part-of-a-start' || name === 'part-of-a-stop';
}
