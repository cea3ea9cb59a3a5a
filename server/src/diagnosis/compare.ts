// Two runs side by side.
import type { Analysis } from '../analysis/analysis';
import type { Basis } from '../analysis/requests/statistics';
import type { Run } from '../analysis/runs/run';
import { bootOf, nameOfRun, servicesOf } from '../analysis/runs/summary';
import { descendingBy, groupBy, largest } from '../base/lists';
import { firstWhere } from '../base/search';
import { CAUSE_NAMES } from '../components/terms';
import { harmsOf, type HarmSummary, isWorse, matters } from './harm';
import { type Finding, startOf } from './outcome';
import { type ClientLoads, type LoadChange, loadChanges, trafficOf } from './traffic';

/** A figure of A and of B. Null where that run does not have it. */
export interface Pair {
  name: string;
  a: number | null;
  b: number | null;
}

/** The time from one Service to the next, where both runs have both. */
export interface Wait {
  after: string | null;
  before: string;
  /** When it began in A, since the start. */
  startMs: number;
  a: number;
  b: number;
}

interface Arrival {
  name: string;
  a: number;
  b: number;
}

export interface SideHarm extends HarmSummary {
  name: string;
  /** When it began, since its run did. Null if the log does not show the start. */
  afterMs: number | null;
}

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
const LEAST_DIFFERENCE_MS = 1000;

/** The run with most to compare: the one that saw most Services arrive, or else most phases. */
function mainRunOf({ runs }: Analysis): Run | undefined {
  return largest(runs.all, 1, (run) => run.arrivals.length * 100 + run.phases.length).at(0);
}

/** Lines two lists up by name. Where a name repeats, its first figure counts. */
function paired(a: [string, number][], b: [string, number][]): Pair[] {
  const [ours, theirs] = [a, b].map((entries) => new Map(entries.toReversed()));
  return [...new Set([...a, ...b].map(([name]) => name))].map((name) => ({
    name,
    a: ours.get(name) ?? null,
    b: theirs.get(name) ?? null,
  }));
}

/** The most Services that arrived in the same order in both runs. */
function inSameOrder(common: Arrival[]): Arrival[] {
  const chains: { last: Arrival; before: (typeof chains)[number] | undefined }[] = [];
  for (const last of common.toSorted((x, y) => x.a - y.a || x.b - y.b)) {
    const length = firstWhere(chains.length, (i) => chains[i].last.b > last.b);
    chains[length] = { last, before: chains[length - 1] };
  }
  const kept: Arrival[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.before) kept.push(chain.last);
  return kept.reverse();
}

/** The waits that differ, the most first. A Service that swaps places with others has no wait that both runs share. */
function divergencesOf(services: Pair[]): Wait[] {
  const kept = inSameOrder(services.flatMap(({ name, a, b }) => (a === null || b === null ? [] : [{ name, a, b }])));
  // A release creates its Services together, and the shortest name is the release's own.
  const nameAt = (i: number): string => {
    const together = kept
      .slice(Math.max(0, i - 20), i + 20)
      .filter(
        ({ a, b }) => Math.abs(a - kept[i].a) < LEAST_DIFFERENCE_MS && Math.abs(b - kept[i].b) < LEAST_DIFFERENCE_MS,
      );
    return largest(together, 1, ({ name }) => -name.length)[0].name;
  };
  return kept
    .map(({ a, b }, i) => {
      const from = i > 0 ? kept[i - 1] : { a: 0, b: 0 };
      return { after: i > 0 ? nameAt(i - 1) : null, before: nameAt(i), startMs: from.a, a: a - from.a, b: b - from.b };
    })
    .filter(({ a, b }) => Math.abs(a - b) >= LEAST_DIFFERENCE_MS)
    .sort(descendingBy(({ a, b }) => Math.abs(a - b)));
}

/** Sorted by kind of change. Within a kind, the harms keep the order of their report. */
function harmChanges(ours: Side, theirs: Side): HarmChange[] {
  const prints = new Set([...theirs.harms, ...ours.harms].map(({ fingerprint }) => fingerprint));
  return Array.from(prints, (print): HarmChange[] => {
    const [a, b] = [ours, theirs].map(({ harms }) => harms.find(({ fingerprint }) => fingerprint === print) ?? null);
    if (!matters(a) && !matters(b)) return [];
    const { name, afterMs } = (b ?? a) as SideHarm;
    const isBeyond = (a && b) === null && afterMs !== null && afterMs > ((a ? theirs : ours).run.lengthMs ?? Infinity);
    const change = !a
      ? 'new'
      : !b
        ? isBeyond
          ? 'unknown'
          : 'gone'
        : isWorse(b, a)
          ? 'worse'
          : isWorse(a, b)
            ? 'better'
            : 'same';
    return [{ change, name, isBeyondOther: isBeyond, a, b }];
  })
    .flat()
    .sort((x, y) => CHANGES.indexOf(x.change) - CHANGES.indexOf(y.change));
}

function stallFigures({ stalls }: Analysis): [string, number][] {
  return groupBy(stalls.all, (stall) => stalls.cause[stall]).flatMap((group): [string, number][] => {
    const cause = CAUSE_NAMES[stalls.cause[group[0]]];
    return [
      [`${cause}: stalls`, group.length],
      [`${cause}: calls held up`, group.reduce((sum, stall) => sum + stalls.size[stall], 0)],
      [
        `${cause}: worst call (ms)`,
        Math.round(group.reduce((worst, stall) => Math.max(worst, stalls.worstMs(stall)), 0)),
      ],
    ];
  });
}

function findingFigures(all: readonly Finding[]): [string, number][] {
  const nameOf = ({ code, about }: Finding): string => (about ? `${code}: ${about}` : code);
  const findings = all.filter(({ code }) => code !== 'slow-call');
  return groupBy(findings, nameOf).map((group) => [nameOf(group[0]), group.reduce((sum, { count }) => sum + count, 0)]);
}

/** The figures of one incident. They outlast its analysis. */
export interface Side {
  run: Comparison['runs'][number];
  harms: SideHarm[];
  traffic: ClientLoads;
  phases: [string, number][];
  services: [string, number][];
  stalls: [string, number][];
  findings: [string, number][];
}

export function sideOfComparison(
  analysis: Analysis,
  findings: readonly (Finding & Omit<HarmSummary, 'ongoing'> & { name: string })[],
): Side {
  const { incident } = analysis;
  const run = mainRunOf(analysis);
  const traffic = trafficOf(analysis);
  return {
    run: {
      file: incident.sourceOf(run?.first ?? 0).name,
      name: run ? nameOfRun(run) : 'audit events',
      boot: run ? bootOf(run) : '',
      basis: traffic.basis,
      lengthMs: run?.hasStart ? Math.round(analysis.span[1] - run.start) : null,
    },
    harms: harmsOf(
      findings.map((finding) => {
        const { name, fingerprint, severity, end, count, worstMs, message } = finding;
        const first = Math.min(...findings.filter((own) => own.fingerprint === fingerprint).map(startOf));
        return {
          name,
          fingerprint,
          severity,
          ongoing: !end,
          count,
          worstMs,
          message,
          afterMs: run?.hasStart && first > 0 ? Math.round(first - run.start) : null,
        };
      }),
    ),
    traffic,
    phases: run?.phases.map((phase) => [run.nameOf(phase), phase.end - phase.start]) ?? [],
    services: run
      ? servicesOf(incident, run).map((record) => [
          incident.subjectOf(record),
          incident.records.time[record] - run.start,
        ])
      : [],
    stalls: stallFigures(analysis),
    findings: findingFigures(findings),
  };
}

export function compare(ours: Side, theirs: Side): Comparison {
  const services = paired(ours.services, theirs.services);
  const [waits, clients] = [divergencesOf(services), loadChanges(ours.traffic, theirs.traffic)];
  const divergences = waits.slice(0, MAX_DIVERGENCES);
  const mostlyAfter = ({ a, b }: Pair): string | null =>
    a === null || b === null
      ? null
      : (divergences.find(
          (wait) =>
            wait.startMs < a - 1000 && (wait.b - wait.a) / (b - a) >= 0.5 && Math.abs(b - a) >= LEAST_DIFFERENCE_MS,
        )?.after ?? null);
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
