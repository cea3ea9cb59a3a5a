// What the reader could not read or had to assume, and what the logs could not have shown.

import type { Analysis } from '../analysis/analysis';
import type { Run } from '../analysis/runs/run';
import { Harm } from '../components/failures/terms';
import { type Incident, isLoss } from '../incident/incident';
import { firstRepeatIn } from '../incident/repetition';
import { type Code, type Outcome, type SkippedText, type Topic, behind, Breadth } from './outcome';

const FIRST_QUIET_MINOR = 31;

export function skippedIn(incident: Incident): SkippedText[] {
  const own = new Set(incident.streams.map(({ source }) => incident.sources[source]));
  return [...own].flatMap((source) =>
    source.index.skipped.all.toSorted((a, b) => a.offset - b.offset).map((skip) => ({ source, ...skip })),
  );
}

function hasTracesOff(run: Run): boolean {
  return run.servesApi && run.minor >= FIRST_QUIET_MINOR && !run.isVerbose && !run.hasTraces && !run.hasFailedToStart;
}

/** `omitted` is how many findings are not listed. */
export function notesOf({ incident, runs }: Analysis, omitted: number): Outcome[] {
  const note = (code: Code, topic: Topic, record = 0, count = 1): Outcome => ({
    ...behind(incident, [record]),
    code,
    topic,
    count,
    breadth: Breadth.None,
    harm: Harm.None,
    spells: [],
    end: { by: 'silence' },
  });
  const repeat = firstRepeatIn(incident);
  const quiet = runs.all.filter(hasTracesOff);
  return [
    ...quiet.slice(0, 1).map((run) => note('traces-off', { kind: 'tracesOff', run }, run.first, quiet.length)),
    // Other programs' lines between the records are no damage.
    ...skippedIn(incident)
      .filter(({ reason }) => reason !== 'foreignLines')
      .flatMap((skip) => {
        const { index } = skip.source;
        const local = index.recordsBetween(skip.offset, Infinity, 1).at(0) ?? index.records.length - 1;
        const record = incident.recordOf(skip.source, local);
        return record === undefined ? [] : note('input-skipped', { kind: 'skippedText', skip }, record, skip.count);
      }),
    ...incident.skippedFiles.filter(isLoss).map((file) => note('input-skipped', { kind: 'skippedFile', file })),
    ...(incident.streams.some(({ lacksLabels }) => lacksLabels) ? [note('input-skipped', { kind: 'unlabelled' })] : []),
    ...(repeat === undefined ? [] : [note('input-repeated', { kind: 'repeated' }, repeat)]),
    ...(incident.isZoneAssumed ? [note('clock-assumed', { kind: 'zoneAssumed' })] : []),
    ...(omitted > 0 ? [note('more-problems', { kind: 'cut' }, 0, omitted)] : []),
  ];
}
