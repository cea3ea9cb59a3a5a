// How much an outcome matters. The first rule that applies decides, and its name stays on the finding.

import type { Run } from '../analysis/runs/run';
import type { Interval } from '../analysis/spells';
import { Harm, type Trouble } from '../components/failures/terms';
import { Kind } from '../records/records';
import type { Course } from './course';
import { Breadth, lastTimeOf, lengthMsOf, LEVELS, type Outcome, type SeverityRule, startOf } from './outcome';

/** By harm: for how long a failure must repeat to matter, while it goes on and once it has ended. */
const LASTING_MS: Record<Harm, [ongoing: number, ended: number]> = {
  [Harm.None]: [Infinity, Infinity],
  [Harm.Vague]: [60_000, 600_000],
  [Harm.Plain]: [20_000, 60_000],
  [Harm.Grave]: [10_000, 20_000],
};
const LEAST_ATTEMPTS = 3;
/** Where lines have no time, only their number shows that a failure lasted. */
const LEAST_UNTIMED = 10;
const LONG_OUTAGE_MS = 300_000;
/** What has gone on for less than this after a start may still clear. */
const YOUNG_MS = 15_000;
/** Slowness matters from this many waits of a second or more, or from one wait of `LONG_WAIT_MS`. */
const LEAST_WAITS = 5;
export const LONG_WAIT_MS = 5000;
/** A new pod may take this long to pull its images. */
const NEW_POD_MS = 300_000;

/** A slow etcd tends to come back, so it stays a warning even when it is over. */
const ETCD_IS_SLOW: Trouble[] = ['etcdStall', 'etcdSlow', 'slowDisk'];

interface Rule extends SeverityRule {
  /** `isAlone`: nothing else is known of its process, as of a few pasted lines. */
  applies(outcome: Outcome, course: Course, isAlone: boolean): boolean;
}

function timeAndRunOf(outcome: Outcome, { analysis }: Course): [Interval, Run | undefined] {
  const { kind } = analysis.incident.records;
  const [first] = outcome.records;
  return [[startOf(outcome), lastTimeOf(outcome)], kind[first] < Kind.State ? analysis.runs.of(first) : undefined];
}

function hasLasted(outcome: Outcome): boolean {
  const { attempts, harm, end, graceMs = 0 } = outcome;
  const [ongoing, ended] = LASTING_MS[harm];
  const leastMs = end ? Math.max(ended, graceMs) : Math.max(ongoing, Math.min(graceMs, 60_000));
  if (outcome.spells.length === 0 && !outcome.processes[0].isInSnapshot) return (attempts ?? Infinity) >= LEAST_UNTIMED;
  return attempts === undefined || (attempts >= LEAST_ATTEMPTS && lengthMsOf(outcome) >= leastMs);
}

/** A few pasted lines may simply stop, so silence ends only a failure that is known to pass by itself. */
function isOver({ end, isEarly, harm }: Outcome): boolean {
  return end !== undefined && (end.by !== 'silence' || (isEarly === true && harm > Harm.Vague));
}

/** The default, for an outcome to which no rule of `POLICY` applies. */
export const HARM: SeverityRule = {
  name: 'harm',
  severity: 'warning',
  because: 'Something did not do its job, or this is all that is known of its process.',
};

export const CAUSE_OF_HARM: SeverityRule = {
  name: 'cause-of-harm',
  severity: 'warning',
  because: 'It explains another finding, and so is as severe as the worst that came of it.',
};

export const POLICY: readonly Rule[] = [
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
    applies: (outcome, course) => outcome.isEarly === true && course.isInStop(...timeAndRunOf(outcome, course)),
  },
  {
    name: 'part-of-a-start',
    severity: 'info',
    because: 'A healthy cluster shows it as it starts, and it cleared within minutes or has only just begun.',
    applies(outcome, course) {
      const [interval, run] = timeAndRunOf(outcome, course);
      const isYoung = lengthMsOf(outcome) < (outcome.graceMs ?? YOUNG_MS) && run?.ending !== 'crashed';
      const isLongWait = (outcome.waits?.worstMs ?? 0) >= LONG_WAIT_MS;
      return (
        outcome.isEarly === true &&
        !isLongWait &&
        (outcome.end !== undefined || isYoung) &&
        course.isInStart(interval, run)
      );
    },
  },
  {
    name: 'new-pod',
    severity: 'info',
    because: 'The pod is only minutes old, and no error is logged for it.',
    applies: (outcome) =>
      outcome.topic.kind === 'idlePod' &&
      outcome.topic.pod.restarts === 0 &&
      outcome.harm < Harm.Grave &&
      lengthMsOf(outcome) < NEW_POD_MS,
  },
  {
    name: 'slow-but-working',
    severity: 'info',
    because: 'The waits were few and short, and the cluster is seen to work.',
    applies({ waits, topic, processes }, _, isAlone) {
      // Whoever opens an apiserver's own log asks about its calls, and is told of each that is over its target.
      const isInBackground = topic.kind === 'logged' ? !isAlone : processes[0].isInSnapshot;
      return waits !== undefined && isInBackground && waits.count < LEAST_WAITS && waits.worstMs < LONG_WAIT_MS;
    },
  },
  {
    name: 'brief',
    severity: 'info',
    because: 'It was too short to do harm, and its process is seen to work or got over it.',
    applies: (outcome, _, isAlone) => !hasLasted(outcome) && (!isAlone || isOver(outcome)),
  },
  {
    name: 'unplaced',
    severity: 'info',
    because: 'It does not say what it harms, and its process is seen to work.',
    // In a log by itself, nothing can show that what keeps failing does not matter.
    applies: ({ harm, end, processes }, { showsCluster }, isAlone) =>
      harm === Harm.Vague && !isAlone && (end !== undefined || (processes[0].isInSnapshot && showsCluster)),
  },
  {
    name: 'passed',
    severity: 'info',
    because: 'It is over, it stopped no pod or process, and the dump shows the cluster at work.',
    applies(outcome, { state }) {
      const { end, topic, troubles, breadth, harm } = outcome;
      const isMinor = harm < Harm.Grave || lengthMsOf(outcome) < LONG_OUTAGE_MS;
      const isOfProcess = topic.kind === 'logged' && topic.focus !== 'pod' && topic.focus !== 'story';
      const mayPass =
        (breadth === Breadth.Call || (isOfProcess && isMinor)) && !troubles.some((own) => ETCD_IS_SLOW.includes(own));
      return end !== undefined && mayPass && state.nodes.some(({ isReady }) => isReady);
    },
  },
  {
    name: 'still-down',
    severity: 'error',
    because: 'It stops a node or a part of the control plane, and nothing shows that it has ended.',
    applies: ({ harm, end, breadth }) => harm === Harm.Grave && !end && breadth >= Breadth.Node,
  },
  {
    name: 'work-lost',
    severity: 'error',
    because: 'Requests failed for it, or a process died or lost its lease.',
    applies: ({ harm, topic }) => harm === Harm.Grave && topic.kind !== 'logged',
  },
];

export function rulesFor(outcomes: readonly Outcome[], course: Course): Map<Outcome, SeverityRule> {
  const understood = new Set(outcomes.flatMap(({ harm, processes }) => (harm >= Harm.Plain ? processes : [])));
  const ruleFor = (outcome: Outcome): SeverityRule => {
    const { processes, harm } = outcome;
    const isAlone = !processes.some((own) => course.isSeenToWork(own) || (harm < Harm.Plain && understood.has(own)));
    return POLICY.find((rule) => rule.applies(outcome, course, isAlone)) ?? HARM;
  };
  const rules = new Map(outcomes.map((outcome) => [outcome, ruleFor(outcome)]));
  for (const [outcome, { severity }] of [...rules]) {
    for (let cause = outcome.cause?.outcome; cause; cause = cause.cause?.outcome) {
      const own = rules.get(cause)?.severity ?? 'info';
      if (LEVELS.indexOf(own) < LEVELS.indexOf(severity)) rules.set(cause, { ...CAUSE_OF_HARM, severity });
    }
  }
  return rules;
}
