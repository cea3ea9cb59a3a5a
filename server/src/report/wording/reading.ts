// What the reader could not read or had to assume.

import { baseName, capitalized, clip, counted, figure } from '../../base/words';
import { MAX_FINDINGS } from '../../diagnosis/diagnosis';
import type { Skip, SkipReason } from '../../records/skipped';
import type { Wording } from './words';

const SKIPS: Record<SkipReason, (count: number) => string> = {
  foreignLines: (count) => `${counted(count, 'line is', 'lines are')} in no known format, and left as plain text`,
  orphanLines: (count) =>
    `${counted(count, 'Trace line has', 'Trace lines have')} no header, as in a block that was cut off`,
  brokenJson: (count) => `${counted(count, 'JSON record')} could not be read, being cut short or without a time`,
  cutRecords: (count) =>
    `${counted(count, 'line or record', 'lines or records')} ran past 4 MiB, and only that much was read`,
  cutLines: () => 'Long lines were cut off or wrapped between words, so some messages are not recognised',
  untimedTraces: (count) => `${counted(count, 'Trace block')} ended before giving a total time`,
};

export function skipMessage({ reason, count }: Skip): string {
  return SKIPS[reason](count);
}

export const skippedTextWords: Wording<'skippedText'> = ({ incident }, _, { skip }) => ({
  message: `${incident.sources.length > 1 ? `In ${clip(incident.labelOf(skip.source))}, ` : ''}${skipMessage(skip)}. See line ${figure(skip.source.index.positions.positionOf(skip.offset).line + 1)}.`,
});

export const skippedFileWords: Wording<'skippedFile'> = (_analysis, _finding, { file: { name, problem } }) => ({
  message: `${clip(baseName(name))}: ${capitalized(problem)}.`,
});

export const repeatedWords: Wording<'repeated'> = ({ incident }, { record }) => ({
  message: `Records occur twice from ${incident.clockOf(incident.records.time[record])}, so some counts are too high.`,
  nextStep: 'Files that overlap, or text that was pasted twice.',
});

export const zoneAssumedWords: Wording<'zoneAssumed'> = () => ({
  message: 'klog has local time and no zone. It was taken to be UTC, to line it up with the other files.',
  nextStep: 'If it is not, give --utc-offset or set klogLens.utcOffset.',
});

export const cutWords: Wording<'cut'> = (_, { count }) => ({
  message: `Only the ${MAX_FINDINGS} weightiest findings are listed; at least ${counted(count, 'lesser one is', 'lesser ones are')} not.`,
});

export const unlabelledWords: Wording<'unlabelled'> = () => ({
  message:
    'logcli left out the labels of some lines, so they are told as a process of their own, which may mix several.',
  nextStep: 'Query again with "logcli query --include-common-labels".',
});
