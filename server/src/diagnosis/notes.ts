// What the reader could not read or had to assume, and what the logs could not have shown.

import type { Analysis } from '../analysis/analysis';
import type { Run } from '../analysis/runs/run';
import { nameOfRun } from '../analysis/runs/summary';
import { baseName, clip, counted, formatCount } from '../base/words';
import { type Incident, isLoss } from '../incident/incident';
import type { IndexedSource } from '../incident/indexed-source';
import { firstRepeatIn } from '../incident/repetition';
import { Harm } from '../knowledge/rule';
import { Format } from '../records/records';
import type { Skip, SkipReason } from '../records/skipped';
import { Breadth, type Episode, type EpisodeKind, newEpisode } from './episode';

const FIRST_QUIET_MINOR = 31;

const SKIPS: Record<SkipReason, (count: number) => string> = {
  foreignLines: (count) => `${counted(count, 'line is', 'lines are')} in no known format, and left as plain text`,
  orphanLines: (count) =>
    `${counted(count, 'Trace line has', 'Trace lines have')} no header, as in a block that was cut off`,
  brokenJson: (count) => `${counted(count, 'JSON record')} could not be read, being cut short or without a time`,
  cutRecords: (count) =>
    `${counted(count, 'line or record', 'lines or records')} ran past 4 MiB, and only that much was read`,
  cutLines: () => 'long lines were cut off or wrapped between words, so some messages are not recognised',
  untimedTraces: (count) => `${counted(count, 'Trace block')} ended before giving a total time`,
};

export function skippedIn(incident: Incident): (Skip & { source: IndexedSource; message: string })[] {
  const sources = new Set(incident.streams.map(({ source }) => incident.sources[source]));
  return [...sources].flatMap((source) =>
    source.index.skipped.all
      .toSorted((a, b) => a.offset - b.offset)
      .map((skip) => ({ source, ...skip, message: SKIPS[skip.reason](skip.count) })),
  );
}

function hasTracesOff(run: Run): boolean {
  return run.servesApi && run.minor >= FIRST_QUIET_MINOR && !run.isVerbose && !run.hasTraces && !run.hasFailedToStart;
}

type NoteDetails = { check?: string; record?: number; count?: number };

/** `omitted` is how many findings are not listed. */
export function notesOf({ incident, runs, settings }: Analysis, omitted: number): Episode[] {
  const notes: Episode[] = [];
  const add = (kind: EpisodeKind, headline: string, { check, record = 0, count = 1 }: NoteDetails = {}): void => {
    const facts = { breadth: Breadth.None, harm: Harm.None, intervals: [], count, note: { headline, check } };
    notes.push(newEpisode(incident, kind, [record], { ...facts, end: { by: 'silence' } }));
  };
  const quiet = runs.all.filter(hasTracesOff);
  const hasAudit = incident.streams.some(({ stream }) => stream.format === Format.Audit);
  if (settings.upgradeTo && !hasAudit)
    add('unaudited', `what ${settings.upgradeTo} would break cannot be known without an audit log`, {
      check: '`kubectl get --raw /metrics`, for apiserver_requested_deprecated_apis',
    });
  if (quiet.length > 0) {
    const latency = hasAudit ? 'comes from the audit log alone' : 'is unknown';
    const headline = `${nameOfRun(quiet[0])} logs no traces below -v=2, so latency ${latency}`;
    const check = `Start it with -v=2${hasAudit ? '' : ', or read this log together with its audit log'}`;
    add('tracesOff', headline, { check, record: quiet[0].first, count: quiet.length });
  }
  for (const { source, offset, reason, count, message } of skippedIn(incident)) {
    // Other programs' lines between the records are no damage.
    if (reason === 'foreignLines') continue;
    const { index } = source;
    const next = index.recordsBetween(offset, Infinity, 1).at(0);
    const record = incident.recordOf(source, next ?? index.records.length - 1);
    const headline = `${message}, at line ${formatCount(index.positions.positionOf(offset).line + 1)}`;
    if (record !== undefined) add('skippedText', headline, { record, count });
  }
  for (const { name, problem } of incident.skippedFiles.filter(isLoss))
    add('skippedFile', `${clip(baseName(name))}: ${problem}`);
  if (incident.streams.some(({ lacksLabels }) => lacksLabels))
    add('unlabelled', 'logcli left out the labels of some lines, so several processes may be mixed', {
      check: 'Query again with `logcli query --include-common-labels`, which needs logcli 3.4',
    });
  const repeat = firstRepeatIn(incident);
  if (repeat !== undefined)
    add('repeated', 'some records occur twice, as after a double paste, and count once', { record: repeat });
  const zone = incident.clock.zone.fixedOffsetMs === 0 ? 'UTC' : 'that of the lines with a zone';
  if (incident.isZoneAssumed)
    add('zoneAssumed', `klog's local time was taken to be ${zone}, to line it up with the others`, {
      check: 'If it is not, give `--utc-offset` or set klogLens.utcOffset',
    });
  if (omitted > 0)
    add('cut', `at least ${counted(omitted, 'lesser finding is', 'lesser findings are')} not listed`, {
      count: omitted,
    });
  return notes;
}
