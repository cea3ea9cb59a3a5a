// Two runs side by side.
import type { Analysis } from '../analysis/analysis';
import type { Basis } from '../analysis/requests/statistics';
import { divergencesOf, type Wait } from '../analysis/runs/divergences';
import {
  type BringUp,
  bringUpOf,
  type Figures,
  linedUp,
  mainRunOf,
  MIN_DIFFERENCE_MS,
} from '../analysis/runs/milestones';
import { bootOf, nameOfRun } from '../analysis/runs/summary';
import { groupBy } from '../base/lists';
import { CAUSE_NAMES } from '../components/terms';
import { goesBeyond, harmsOf, type HarmSummary, twinsOf, worseningOf } from './baseline';
import { type ClientLoads, type LoadChange, loadChanges, trafficOf } from './traffic';

/** A figure of A and of B. Null where that run does not have it. */
export interface Pair {
  name: string;
  a: number | null;
  b: number | null;
}

interface SideHarm extends HarmSummary {
  name: string;
  /** When it began, since its run did. Null if the log does not show the start. */
  afterMs: number | null;
}

type Compared = HarmSummary & { name: string; code: string; start: number };

export interface HarmChange {
  /** `unknown` is a harm of A from a time that B's log does not reach. */
  change: (typeof CHANGES)[number];
  name: string;
  /** The other log ends sooner after its start than this began. */
  isBeyondOther: boolean;
  a: SideHarm | null;
  b: SideHarm | null;
}

export interface Comparison {
  runs: { file: string; name: string; boot: string; basis: Basis; lengthMs: number | null }[];
  /** What is new, worse, better or gone in B. */
  changes: HarmChange[];
  /** The clients whose rate or latency changed most. */
  clients: LoadChange[];
  /** How long each phase took, in milliseconds. */
  phases: Pair[];
  /** Milliseconds since the start. `mostlyAfter` names the wait that explains most of a Service's difference. */
  services: (Pair & { mostlyAfter: string | null })[];
  /** The waits that differ most. */
  divergences: Wait[];
  stalls: Pair[];
  findings: Pair[];
  /** How many more clients and waits differ than are listed. */
  omitted: { clients: number; divergences: number };
}

const CHANGES = ['new', 'worse', 'better', 'gone', 'unknown', 'same'] as const;
const MAX_DIVERGENCES = 5;
const MAX_CLIENTS = 10;

function paired(ours: Figures, theirs: Figures): Pair[] {
  return Array.from(linedUp([ours, theirs]), ([name, [a, b]]) => ({ name, a, b }));
}

/** Sorted by kind of change. Within a kind, the harms keep the order of their report. */
function harmChanges(ours: Measured, theirs: Measured): HarmChange[] {
  const changeOf = ([a, b]: (SideHarm | null)[]): HarmChange => {
    const { name, afterMs } = (b ?? a) as SideHarm;
    const isBeyondOther = !(a && b) && afterMs !== null && afterMs > ((a ? theirs : ours).run.lengthMs ?? Infinity);
    const withKind = (change: HarmChange['change']): HarmChange => ({ change, name, isBeyondOther, a, b });
    if (!a) return withKind('new');
    if (!b) return withKind(isBeyondOther ? 'unknown' : 'gone');
    if (goesBeyond(b, ours.harms) || worseningOf(b, a)) return withKind('worse');
    return withKind(goesBeyond(a, theirs.harms) || worseningOf(a, b) ? 'better' : 'same');
  };
  const pairs = [
    ...theirs.harms.map((b) => [twinsOf(b, ours.harms).at(0) ?? null, b]),
    ...ours.harms.filter((a) => twinsOf(a, theirs.harms).length === 0).map((a) => [a, null]),
  ];
  // Of the remarks, only stalls are compared.
  return pairs
    .filter((pair) => pair.some((harm) => harm && (harm.severity !== 'info' || harm.worstMs !== null)))
    .map(changeOf)
    .sort((x, y) => CHANGES.indexOf(x.change) - CHANGES.indexOf(y.change));
}

function stallFigures({ stalls }: Analysis): Figures {
  return groupBy(stalls.all, (stall) => stalls.cause[stall]).flatMap((group): Figures => {
    const cause = CAUSE_NAMES[stalls.cause[group[0]]];
    const worstMs = group.reduce((worst, stall) => Math.max(worst, stalls.worstMs(stall)), 0);
    return [
      [`${cause}: stalls`, group.length],
      [`${cause}: calls held up`, group.reduce((sum, stall) => sum + stalls.size[stall], 0)],
      [`${cause}: worst call (ms)`, Math.round(worstMs)],
    ];
  });
}

function findingFigures(all: readonly Compared[]): Figures {
  const findings = all.filter(({ code }) => code !== 'slow-call');
  return groupBy(findings, ({ name }) => name).map((group) => [
    group[0].name,
    group.reduce((sum, { count }) => sum + count, 0),
  ]);
}

/** The figures of one incident. They outlast its analysis. */
export interface Measured extends BringUp {
  run: Comparison['runs'][number];
  harms: SideHarm[];
  traffic: ClientLoads;
  stalls: Figures;
  findings: Figures;
}

export function sideOfComparison(analysis: Analysis, findings: readonly Compared[]): Measured {
  const run = mainRunOf(analysis);
  const traffic = trafficOf(analysis);
  const harms = findings.map(({ start: _, code: _code, ...harm }) => {
    const alike = findings.filter(({ fingerprint }) => fingerprint === harm.fingerprint);
    const first = Math.min(...alike.map(({ start }) => start));
    return { ...harm, afterMs: run?.hasStart && first > 0 ? Math.round(first - run.start) : null };
  });
  return {
    run: {
      file: analysis.incident.sourceOf(run?.first ?? 0).name,
      name: run ? nameOfRun(run) : 'audit events',
      boot: run ? bootOf(run) : '',
      basis: traffic.basis,
      lengthMs: run?.hasStart ? Math.round(analysis.span[1] - run.start) : null,
    },
    harms: harmsOf(harms),
    traffic,
    ...bringUpOf(analysis, run),
    stalls: stallFigures(analysis),
    findings: findingFigures(findings),
  };
}

export function compare(ours: Measured, theirs: Measured): Comparison {
  const services = paired(ours.services, theirs.services);
  const [waits, clients] = [divergencesOf(services), loadChanges(ours.traffic, theirs.traffic)];
  const divergences = waits.slice(0, MAX_DIVERGENCES);
  const mostlyAfter = ({ a, b }: Pair): string | null => {
    if (a === null || b === null || Math.abs(b - a) < MIN_DIFFERENCE_MS) return null;
    return divergences.find((wait) => wait.startMs < a - 1000 && (wait.b - wait.a) / (b - a) >= 0.5)?.after ?? null;
  };
  return {
    runs: [ours.run, theirs.run],
    changes: harmChanges(ours, theirs),
    clients: clients.slice(0, MAX_CLIENTS),
    phases: paired(ours.phases, theirs.phases),
    services: services.map((service) => ({ ...service, mostlyAfter: mostlyAfter(service) })),
    divergences,
    stalls: paired(ours.stalls, theirs.stalls),
    findings: paired(ours.findings, theirs.findings),
    omitted: { clients: Math.max(0, clients.length - MAX_CLIENTS), divergences: waits.length - divergences.length },
  };
}
