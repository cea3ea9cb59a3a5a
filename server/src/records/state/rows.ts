// The rows of `kubectl get pods` and of any list of Events. They are known by their cells, since people cut off titles and squeeze spaces.
import { riskOf } from '../../base/masking/judge';
import { event, podStatus, type Fact } from './facts';

type Cells = Partial<Record<string, string>>;

const AGE = String.raw`(?:(?:\d+[smhdy])+|<unknown>|<invalid>)`;
const NAMESPACE = String.raw`(?:(?<namespace>[a-z\d][a-z\d-]*)\s+)??`;
/** Old minikube begins each line with a star, and mail or Markdown with a bracket. */
const MARGIN = String.raw`^[*>]?\s*`;

const LAST = String.raw`(?<last>${AGE})(?: \(x(?<count>\d+) over (?<first>${AGE})\))?`;
const TYPE = String.raw`(?<type>Normal|Warning)\s+(?<reason>[A-Za-z][\w.:-]*)`;
const PART = String.raw`(?:(?:spec\.\S+|implicitly required container \S+)\s+)?`;
const KIND = String.raw`(?<kind>[A-Z][A-Za-z]+)`;
const REST = String.raw`(?:\s+(?<rest>.*))?$`;

/** `hasSource`: a cell before the message says who reported it. */
const EVENT_FORMS = [
  // `kubectl get events` from 1.14, `kubectl events`, and 1.13, which gives a kind alone.
  { hasSource: false, row: String.raw`${NAMESPACE}${LAST}\s+${TYPE}\s+(?<kind>[A-Za-z][\w.]*)(?:/(?<name>\S*))?` },
  // `kubectl get events` up to 1.12.
  {
    hasSource: true,
    row: String.raw`${NAMESPACE}(?<last>${AGE})\s+(?<first>${AGE})\s+(?<count>\d+)\s+(?<name>[a-z\d]\S*?)(?:\.[\da-f]{16})?\s+${KIND}\s+${PART}${TYPE}`,
  },
  // `kubectl describe` from 1.8, and before.
  { hasSource: true, row: String.raw`${TYPE}\s+${LAST}` },
  {
    hasSource: false,
    row: String.raw`(?<first>${AGE})\s+(?<last>${AGE})\s+(?<count>\d+)\s+(?:\{[^}]*\}|[\w./-]+(?:, \S+)?)\s+${PART}${TYPE}`,
  },
].map(({ hasSource, row }) => ({ hasSource, row: new RegExp(MARGIN + row + REST) }));

const WIDE_END = new RegExp(String.raw`\s(?<first>${AGE})\s+(?<count>\d+)\s+(?<name>\S+)\.[\da-f]{12,16}$`);
const SOURCE = String.raw`^${PART}(?:\{[^}]*\}|[\w./-]+(?:, [\w.-]+)?,?)`;
const [SOURCE_IN_COLUMN, SOURCE_IN_WORDS] = [String.raw`(?: {2,}|\t|$)\s*`, ' '].map((gap) => new RegExp(SOURCE + gap));

export interface EventRow {
  type: string;
  reason: string;
  /** In lower case. Empty in a description, whose own object it is about. */
  kind: string;
  name: string;
  namespace: string;
  message: string;
  count: number | undefined;
  age: string;
  firstAge: string | undefined;
}

export function eventRowOf(line: string): EventRow | undefined {
  for (const { hasSource, row } of line.includes('Normal') || line.includes('Warning') ? EVENT_FORMS : []) {
    const cells: Cells | undefined = row.exec(line)?.groups;
    if (!cells) continue;
    const { type = '', reason = '', kind = '', namespace = '', last = '', rest = '' } = cells;
    const wide = WIDE_END.exec(rest);
    const { name, count, first } = { ...cells, ...wide?.groups };
    const words = rest.slice(0, wide?.index).trimEnd();
    const source = /\S(?: {2,}|\t)/.test(line.slice(0, line.length - rest.length)) ? SOURCE_IN_COLUMN : SOURCE_IN_WORDS;
    return {
      type,
      reason,
      kind: kind.toLowerCase().replace(/\..*/, ''),
      name: cells.name ?? name ?? '',
      namespace,
      message: hasSource || wide ? words.replace(source, '') : words,
      count: count ? Number(count) : undefined,
      age: last,
      firstAge: first,
    };
  }
  return undefined;
}

const CLUSTER_KINDS = /^(?:node|persistentvolume|namespace)$/;

export function eventOfRow({ type, reason, kind, name, namespace, message, count, age, firstAge }: EventRow): Fact {
  const object = name && namespace && !CLUSTER_KINDS.test(kind) ? `${namespace}/${name}` : name;
  // Under a key such as `secret`, the object's name would be masked.
  const key = riskOf(kind) ? `${kind}Name` : kind || 'object';
  return event({ type, reason, [key]: object, message, count: count ?? 1, age, firstAge });
}

const POD_ROW = new RegExp(
  String.raw`${MARGIN}(?<row>${NAMESPACE}(?:pods?/)?(?<name>[a-z\d][a-z\d.-]*)\s+(?<ready>\d+)/(?<total>\d+)\s+(?<status>[A-Z]\S*|[a-z]+[: ].{1,400}?)\s+(?<restarts>\d+)(?: \((?<restarted>${AGE}) ago\))?\s+(?<age>${AGE}))(?:\s+(?:[\da-f.:]+|<none>)\s+(?<node>[a-z\d][\w.-]*))?(?:\s|$)`,
);

/** The STATUS column is a phase, or the reason of the pod or of one of its containers. */
const PHASES: [status: RegExp, phase: string, isReason: boolean][] = [
  [/^(?:Running|NotReady)$/, 'Running', false],
  [/^(?:Completed|Succeeded)$/, 'Succeeded', false],
  [/^Terminating$/, 'Terminating', false],
  [/^(?:Pending|ContainerCreating|PodInitializing|Init:\d+\/\d+)$/, 'Pending', false],
  [/^(?:Unknown|NodeLost)$/, 'Unknown', true],
  [
    /^(?:Failed|Evicted|Preempting|OutOf\S+|UnexpectedAdmissionError|NodeAffinity|DeadlineExceeded|(?:Node)?Shutdown|Terminated|(?:Init:)?ContainerStatusUnknown)$/,
    'Failed',
    true,
  ],
];

function phaseOf(status: string, restarts: number): [phase: string, isReason: boolean] {
  const known = PHASES.find(([pattern]) => pattern.test(status));
  if (known) return [known[1], known[2]];
  // A container that has exited and was never restarted belongs to a pod that is not restarted either.
  if (restarts === 0)
    return [/^(?:Init:)?(?:Error|OOMKilled|ExitCode:|Signal:)/.test(status) ? 'Failed' : 'Pending', true];
  return [status.startsWith('Init:') ? 'Pending' : 'Running', true];
}

/** `namespace` is that of the command, for rows that give none. */
export function podOfRow(line: string, namespace: string): Fact | undefined {
  const cells: Cells | undefined = /\d\/\d/.test(line) ? POD_ROW.exec(line)?.groups : undefined;
  if (!cells) return undefined;
  const { row, name = '', ready, total, status = '', restarted, age, node } = cells;
  const restarts = Number(cells.restarts);
  const [phase, isReason] = phaseOf(status, restarts);
  const fields = {
    pod: [cells.namespace ?? namespace, name].filter(Boolean).join('/'),
    node,
    phase,
    ready: ready === total && status === 'Running' ? 'True' : 'False',
    reason: isReason ? status : undefined,
    message: row,
    restarts,
    restarted,
    age,
  };
  return { ...podStatus(fields), key: `row ${fields.pod}` };
}
