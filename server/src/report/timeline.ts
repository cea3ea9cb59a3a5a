// What lies in a window of time, merged to the width at which it is drawn.
import type { Analysis } from '../analysis/analysis';
import { detailsOf } from '../analysis/calls/details';
import type { Run } from '../analysis/runs/run';
import { processNameOf, servicesOf } from '../analysis/runs/summary';
import { burstsOf } from '../analysis/repeats';
import type { Bar, Lane, Mark, RunRow, TimeWindow, WindowContent } from '../analysis/timeline-types';
import { evenSample, groupBy, largest } from '../base/lists';
import { counted, duration } from '../base/words';
import { CallFailure, CAUSE_NAMES, Phase, type Component } from '../components/terms';
import { Kind, Severity } from '../records/records';
import { stallTitle } from './calls';
import type { ReportedFinding } from './findings';

const MAX_LANES = 16;
const MAX_RUN_ROWS = 10;
const ROLE_WEIGHTS: Record<Component['role'], number> = {
  'control plane': 20,
  node: 10,
  workload: 2,
  tool: 0,
  host: 0,
};
const MAX_MARKS = 300;
/** A window with no more bars than this names each one's request. */
const MAX_NAMED_BARS = 200;
const BAR_PIXELS = 3;
const BIN_PIXELS = 4;

export interface Lanes {
  names: string[];
  /** By call. */
  laneOf: Uint8Array;
}

/** The clients that lost most time get a lane each, the same at every zoom. */
export function laneNames({ calls, clients }: Analysis): Lanes {
  const lost = new Map<string, number>();
  const names = Array.from({ length: calls.length }, (_, call) => clients.ofCall(call) || 'no client named');
  names.forEach((name, call) => lost.set(name, (lost.get(name) ?? 0) + (calls.isStream(call) ? 0 : calls.ms[call])));
  const named = largest([...lost], lost.size > MAX_LANES ? MAX_LANES - 1 : MAX_LANES, ([, ms]) => ms).map(
    ([name]) => name,
  );
  const lanes = new Map(named.map((name, lane) => [name, lane]));
  return {
    names: lost.size > named.length ? [...named, counted(lost.size - named.length, 'other client')] : named,
    laneOf: Uint8Array.from(names, (name) => lanes.get(name) ?? named.length),
  };
}

function lanesIn(analysis: Analysis, { names, laneOf }: Lanes, { from, to, pixels }: TimeWindow): Lane[] {
  const { calls } = analysis;
  const slotMs = ((to - from) / pixels) * BAR_PIXELS;
  const slots = names.map(() => new Map<number, Omit<Bar, 'record' | 'label'> & { call: number }>());
  let count = 0;
  for (let call = 0; call < calls.length; call++) {
    const failed = calls.failure[call] !== CallFailure.None;
    const end = calls.end(call);
    const start = calls.isStream(call) ? end : calls.start[call];
    if (end < from || start > to || (calls.isStream(call) && !failed)) continue;
    const slot = Math.floor((Math.max(start, from) - from) / slotMs) * CAUSE_NAMES.length + calls.cause[call];
    let bar = slots[laneOf[call]].get(slot);
    if (!bar) {
      const [cause, inferred] = [CAUSE_NAMES[calls.cause[call]], calls.isInferred[call] === 1];
      slots[laneOf[call]].set(slot, (bar = { start, end, cause, count: 0, failed, inferred, call }));
      count++;
    }
    bar.count++;
    bar.start = Math.min(bar.start, start);
    bar.end = Math.max(bar.end, end);
    bar.failed ||= failed;
    if (calls.ms[call] > calls.ms[bar.call]) bar.call = call;
  }
  return names.map((name, lane) => ({
    name,
    bars: Array.from(slots[lane].values(), ({ call, ...bar }) => {
      const request = bar.count === 1 && count <= MAX_NAMED_BARS ? `${detailsOf(analysis, call).title},` : '';
      const title = bar.count > 1 ? `${counted(bar.count, 'call')}, the worst` : request;
      return { ...bar, record: calls.record[call], label: `${title} ${duration(calls.ms[call])}`.trim() };
    }),
  }));
}

/** For each bin: how many records of info, of warning, and of error or worse. */
function histogramIn({ incident }: Analysis, { from, to, pixels }: TimeWindow): number[][] {
  const { time, severity, kind, length } = incident.records;
  const bins = Array.from({ length: Math.ceil(pixels / BIN_PIXELS) }, () => [0, 0, 0]);
  const hasKlog = kind.subarray(0, length).some((each) => each !== Kind.Audit);
  for (let record = 0; record < length; record++) {
    if (time[record] < from || time[record] >= to || (hasKlog && kind[record] === Kind.Audit)) continue;
    const bin = Math.min(bins.length - 1, Math.floor(((time[record] - from) / (to - from)) * bins.length));
    bins[bin][Math.min(severity[record], Severity.Error)]++;
  }
  return bins;
}

/** One row for each process, with its runs in order. Past the limit, the control plane and the most often crashed are kept. */
function runRowsIn({ incident, runs }: Analysis, { from, to }: TimeWindow): RunRow[] {
  const { lives } = runs;
  const weightOf = (lives: Run[]): number =>
    Math.min(lives.length, 10) +
    10 * lives.filter(({ crash }) => crash >= 0).length +
    ROLE_WEIGHTS[lives[0].component.role];
  const kept = new Set(largest(lives, MAX_RUN_ROWS, weightOf));
  return lives
    .filter((lives) => kept.has(lives))
    .map((lives) => {
      const visible = thinned(lives.filter(({ start, end }) => end >= from && start <= to));
      return {
        name: processNameOf(lives[0]) || lives[0].process.file,
        phases: visible.flatMap((run) =>
          run.phases.map((phase) => ({
            start: phase.start,
            end: phase.end,
            label: `${run.nameOf(phase)}, ${duration(phase.end - phase.start)}`,
            record: phase.first,
            isRunning: phase.phase === Phase.Running,
          })),
        ),
        deaths: visible.filter(({ crash }) => crash >= 0).map(({ crash }) => incident.records.time[crash]),
      };
    });
}

/** An even sample of at most `MAX_MARKS`. Zooming in shows the rest. */
function thinned<T>(all: T[]): T[] {
  return evenSample(all, MAX_MARKS);
}

/** Worst first. Past the limit, each stretch of the window keeps its worst stall, so that no stretch looks quiet. */
function stallsIn({ stalls }: Analysis, { from, to }: TimeWindow): number[] {
  const visible = stalls.where((stall) => stalls.end[stall] >= from && stalls.start[stall] <= to);
  const stretchOf = (stall: number): number =>
    Math.floor((Math.max(0, stalls.start[stall] - from) / (to - from)) * MAX_MARKS);
  const kept =
    visible.length > MAX_MARKS
      ? groupBy(visible, stretchOf).flatMap((near) => largest(near, 1, stalls.weightOf))
      : visible;
  return largest(kept, kept.length, stalls.weightOf);
}

export function windowOf(
  analysis: Analysis,
  findings: ReportedFinding[],
  lanes: Lanes,
  window: TimeWindow,
): Omit<WindowContent, 'load'> {
  const { incident, calls, runs, stalls } = analysis;
  const { time } = incident.records;
  const isVisible = (record: number): boolean => time[record] >= window.from && time[record] <= window.to;
  const markAt = (record: number, label: string, kind: Mark['kind']): Mark => ({
    start: time[record],
    end: time[record],
    record,
    label,
    kind,
  });
  const everyService = runs.all.flatMap((run) => servicesOf(incident, run));
  const services = everyService.filter(isVisible);
  const problems = findings.filter(({ code, severity }) => code !== 'slow-call' && severity !== 'info');
  return {
    ...window,
    runs: runRowsIn(analysis, window),
    hasServices: everyService.length > 0,
    hasProblems: problems.length > 0,
    hasStalls: stalls.length > 0,
    services: thinned(services).map((record) =>
      markAt(record, incident.subjectOf(record).replace(/^.*\//, ''), 'service'),
    ),
    histogram: histogramIn(analysis, window),
    stalls: stallsIn(analysis, window).map((stall) => ({
      start: stalls.start[stall],
      end: stalls.end[stall],
      record: calls.record[stalls.worstCall[stall]],
      label: stallTitle(analysis, stall),
      kind: CAUSE_NAMES[stalls.cause[stall]],
    })),
    problems: problems.flatMap(({ records, cause, headline, severity }) => {
      const starts = burstsOf(incident, records, 60_000).map(([first]) => first);
      const [label, kind] = [`${cause ? '↳ ' : ''}${headline}`, severity === 'error' ? 'error' : 'warning'] as const;
      return thinned(starts.filter(isVisible)).map((record) => markAt(record, label, kind));
    }),
    lanes: lanesIn(analysis, lanes, window),
  };
}
