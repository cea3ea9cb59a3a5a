// What the reader could not read or had to assume.
import { capitalized, clip, counted, figure } from '../../base/words';
import { isLoss, type Incident } from '../../incident/incident';
import type { IndexedSource } from '../../incident/indexed-source';
import { firstRepeatIn } from '../../incident/repetition';
import type { SkipReason } from '../../records/skipped';
import { Rank, type Finding } from './finding';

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

export interface SkippedText {
  source: IndexedSource;
  reason: SkipReason;
  count: number;
  offset: number;
  message: string;
}

export function skippedIn(incident: Incident): SkippedText[] {
  return incident.sources.flatMap((source) =>
    source.index.skipped.all
      .toSorted((a, b) => a.offset - b.offset)
      .map((skip) => ({ source, ...skip, message: SKIPS[skip.reason](skip.count) })),
  );
}

export function readingFindings(incident: Incident): Finding[] {
  const remark = { severity: 'info', rank: Rank.Remark, weight: 0 } as const;
  // Other programs' lines between the records are no damage.
  const findings = skippedIn(incident)
    .filter(({ reason }) => reason !== 'foreignLines')
    .map(({ source, offset, count, message }): Finding => {
      const { index } = source;
      const local = index.recordsBetween(offset, Infinity, 1).at(0) ?? index.records.length - 1;
      const where = `${incident.sources.length > 1 ? `In ${clip(incident.labelOf(source))}, ` : ''}${message}. See line ${figure(index.positions.positionOf(offset).line + 1)}.`;
      return {
        ...remark,
        code: 'input-skipped',
        count,
        record: incident.origins?.merged[incident.sources.indexOf(source)][local] ?? local,
        message: where,
      };
    });
  for (const { name, problem } of incident.skippedFiles.filter(isLoss)) {
    const message = `${clip(name.replace(/^.*[\\/]/, ''))}: ${capitalized(problem)}.`;
    findings.push({ ...remark, code: 'input-skipped', count: 1, record: 0, message });
  }
  const repeat = firstRepeatIn(incident);
  if (repeat !== undefined) {
    const message = `Records occur twice from ${incident.clockOf(incident.records.time[repeat])}, so some counts are too high.`;
    const nextStep = 'Files that overlap, or text that was pasted twice.';
    findings.push({ ...remark, code: 'input-repeated', count: 1, record: repeat, message, nextStep });
  }
  if (incident.isZoneAssumed) {
    const message = 'klog has local time and no zone. It was taken to be UTC, to line it up with the other files.';
    findings.push({
      ...remark,
      code: 'clock-assumed',
      count: 1,
      record: 0,
      message,
      nextStep: 'If it is not, give --utc-offset or set klogLens.utcOffset.',
    });
  }
  return findings;
}
