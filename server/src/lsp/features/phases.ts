// The runs and phases that a document shows.
import type { Run, RunPhase } from '../../analysis/runs/run';
import { nameOfRun } from '../../analysis/runs/summary';
import { groupBy } from '../../base/lists';
import { Kind } from '../../records/records';
import type { Doc } from '../doc';
import type { Summary } from '../protocol';
import { labelPlaceOf } from './hints';

const MAX_HEADINGS = 2000;
const HEADING_COLUMNS = 70;

interface PhaseInDoc {
  run: Run;
  first: number;
  last: number;
  /** Whether records of other runs lie between `first` and `last`. */
  hasOthers: boolean;
}

export function runOf({ analysis: { runs, incident } }: Doc, record: number): Run | undefined {
  return incident.records.kind[record] === Kind.Audit ? undefined : runs.of(record);
}

/** What the document has of each phase. */
export function phasesIn(doc: Doc, records: readonly number[]): Map<RunPhase, PhaseInDoc> {
  const found = new Map<RunPhase, PhaseInDoc>();
  let previous = -1;
  for (const record of records) {
    const run = runOf(doc, record);
    const phase = run?.phaseAt(record);
    const known = phase && found.get(phase);
    if (known) {
      known.hasOthers ||= known.last !== previous;
      known.last = record;
    } else if (run && phase) found.set(phase, { run, first: record, last: record, hasOthers: false });
    previous = record;
  }
  return found;
}

/** A phase whose first record in the document is the run's crash is named after the crash. */
export function phaseLabelOf(run: Run, phase: RunPhase, first: number): string {
  return first === run.crash ? (run.hasFailedToStart ? 'Failed to start' : 'Crashed') : run.nameOf(phase);
}

/** Sticky scroll can show only lines of the text, so those that begin a run or a phase get its name. */
export function headingsOf(doc: Doc): Summary['headings'] {
  const phases = doc.isFlattened ? [] : [...phasesIn(doc, doc.recordsIn())];
  const runs = groupBy(phases.slice(0, MAX_HEADINGS), ([, { run }]) => run);
  return runs.flatMap((ofRun) =>
    ofRun.map(([phase, { run, first }], i) => ({
      position: labelPlaceOf(doc, first, HEADING_COLUMNS).position,
      // Sticky scroll keeps a run's first line through all of its phases, so that line names the run.
      label: i > 0 ? phaseLabelOf(run, phase, first) : nameOfRun(run),
    })),
  );
}
