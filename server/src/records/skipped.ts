import { type Bytes, detached } from '../input/source';
import { isMarkedAsError } from './foreign';

export type SkipReason = 'foreignLines' | 'orphanLines' | 'brokenJson' | 'cutRecords' | 'cutLines' | 'untimedTraces';

const MAX_KEPT_BYTES = 4000;
/** A line without one may be a setting, or part of a Secret. */
const HAS_TIME = /\d:\d\d:\d\d|"(?:ts|time)": ?\d/;

export interface Skip {
  reason: SkipReason;
  count: number;
  /** The offset of the first. */
  offset: number;
  /** The last of them that has a time and is marked as an error. */
  error?: { offset: number; text: Bytes };
}

/** What could not be read, so that nothing is dropped in silence. */
export class Skipped {
  /** Replaced and never changed, so that keeping the list keeps the state. */
  all: readonly Skip[] = [];

  note(reason: SkipReason, offset: number, text: Bytes = ''): void {
    const known = this.all.find((skip) => skip.reason === reason) ?? { reason, count: 0, offset };
    const error =
      isMarkedAsError(text) && HAS_TIME.test(text)
        ? { offset, text: detached(text.slice(0, MAX_KEPT_BYTES)) }
        : known.error;
    this.all = [...this.all.filter((skip) => skip !== known), { ...known, count: known.count + 1, error }];
  }
}
