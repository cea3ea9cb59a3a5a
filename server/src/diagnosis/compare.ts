// Two runs side by side.
import type { Analysis } from '../analysis/analysis';
import type { Basis } from '../analysis/requests/statistics';
import type { Run } from '../analysis/runs/run';
import { bootOf, nameOfRun, servicesOf } from '../analysis/runs/summary';
import { groupBy, largest } from '../base/lists';
import { CAUSE_NAMES } from '../components/terms';
import {
  harmChanges,
  harmsOf,
  loadChanges,
  trafficOf,
  type ClientLoads,
  type HarmChange,
  type HarmSummary,
  type LoadChange,
} from './harm';
import type { Finding } from './outcome';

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

export interface Comparison {
  runs: { file: string; name: string; boot: string; basis: Basis }[];
  /** What is new, worse, better or gone in B. */
  changes: HarmChange[];
  /** Those whose rate or latency changed most. */
  clients: LoadChange[];
  /** Durations, and for Services the time since the start, in milliseconds. `mostlyAfter` names the wait that explains most of a Service's difference. */
  phases: Pair[];
  services: (Pair & { mostlyAfter: string | null })[];
  /** The waits that differ most. */
  divergences: Wait[];
  stalls: Pair[];
  findings: Pair[];
}

const MAX_DIVERGENCES = 5;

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

/**
 * A Service that swaps places with others would show as two large and opposite differences,
 * so only waits that are a gap with no common Service in it in both runs are compared.
 */
function divergencesOf(services: Pair[]): Wait[] {
  const common = services.flatMap(({ name, a, b }) => (a === null || b === null ? [] : [{ name, a, b }]));
  const [inA, inB] = (['a', 'b'] as const).map((side) => common.toSorted((x, y) => x[side] - y[side]));
  const unmatched = new Set<string>();
  const waits: Wait[] = [];
  // A release creates its Services together, and the shortest name is the release's own.
  const nameAt = (i: number): string => {
    const together = inA.slice(Math.max(0, i - 20), i + 20).filter(({ a }) => Math.abs(a - inA[i].a) < 1000);
    return largest(together, 1, ({ name }) => -name.length)[0].name;
  };
  let previous = { name: null as string | null, a: 0, b: 0 };
  for (let i = 0, from = 0; i < common.length; i++) {
    for (const { name } of [inA[i], inB[i]]) if (!unmatched.delete(name)) unmatched.add(name);
    if (unmatched.size > 0) continue;
    // Both runs have now seen the same Services.
    waits.push({
      after: previous.name,
      before: nameAt(from),
      startMs: previous.a,
      a: inA[from].a - previous.a,
      b: inB[from].b - previous.b,
    });
    if (i > from)
      waits.push({
        after: nameAt(from),
        before: nameAt(i),
        startMs: inA[from].a,
        a: inA[i].a - inA[from].a,
        b: inB[i].b - inB[from].b,
      });
    previous = { name: nameAt(i), a: inA[i].a, b: inB[i].b };
    from = i + 1;
  }
  return largest(waits, MAX_DIVERGENCES, ({ a, b }) => Math.abs(a - b)).filter(({ a, b }) => Math.abs(a - b) >= 1000);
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
  harms: HarmSummary[];
  traffic: ClientLoads;
  phases: [string, number][];
  services: [string, number][];
  stalls: [string, number][];
  findings: [string, number][];
}

export function sideOfComparison(
  analysis: Analysis,
  { findings }: { findings: readonly (Finding & { message: string })[] },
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
    },
    harms: harmsOf(analysis, findings),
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
  const divergences = divergencesOf(services);
  const mostlyAfter = ({ a, b }: Pair): string | null =>
    a === null || b === null
      ? null
      : (divergences.find((wait) => wait.startMs < a - 1000 && (wait.b - wait.a) * (b - a) > 0)?.after ?? null);
  return {
    runs: [ours.run, theirs.run],
    changes: harmChanges(ours.harms, theirs.harms),
    clients: loadChanges(ours.traffic, theirs.traffic),
    phases: paired(ours.phases, theirs.phases),
    services: services.map((service) => ({ ...service, mostlyAfter: mostlyAfter(service) })),
    divergences,
    stalls: paired(ours.stalls, theirs.stalls),
    findings: paired(ours.findings, theirs.findings),
  };
}
