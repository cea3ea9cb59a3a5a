export type SkipReason = 'foreignLines' | 'orphanLines' | 'brokenJson' | 'cutRecords' | 'cutLines' | 'untimedTraces';

export interface Skip {
  reason: SkipReason;
  count: number;
  /** The offset of the first. */
  offset: number;
}

/** What could not be read, so that nothing is dropped in silence. */
export class Skipped {
  /** Replaced and never changed, so that keeping the list keeps the state. */
  all: readonly Skip[] = [];

  note(reason: SkipReason, offset: number): void {
    const known = this.all.find((skip) => skip.reason === reason) ?? { reason, count: 0, offset };
    this.all = [...this.all.filter((skip) => skip !== known), { ...known, count: known.count + 1 }];
  }
}
