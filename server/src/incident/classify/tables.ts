import { MAX_SITES, Names } from '../../records/names';
import type { Gatherer, Renumbering } from '../../records/table';
import { ClassifiedRecords, Evidence, Failures, Requests, type Withdrawal } from './columns';

export const ROW_TABLES = ['evidence', 'failures', 'requests'] as const;
export const NAME_TABLES = ['sites', 'subjects', 'clients', 'signatures', 'requestNames'] as const;
type NameTable = (typeof NAME_TABLES)[number];

/** The number that each of a source's names has in the merged tables. */
export type NameIds = Record<NameTable, number[]>;

/** The columns that hold the numbers of names. */
const NAME_COLUMNS: Record<NameTable, string[]> = {
  sites: ['site'],
  subjects: ['subject', 'webhook', 'lease'],
  clients: ['client'],
  signatures: ['signature'],
  requestNames: ['user', 'verb', 'resource', 'namespace'],
};

/** Below this many names, one more chunk cannot overflow a 16-bit column. */
const MOST_NARROW_NAMES = 30_000;

/** The records of a source or an incident, the rows that some of them have, and the names that their columns refer to. */
export class Tables {
  readonly records: ClassifiedRecords;
  readonly evidence: Evidence;
  readonly failures: Failures;
  readonly requests: Requests;
  readonly withdrawals: Withdrawal[];
  readonly sites: Names;
  readonly subjects: Names;
  readonly clients: Names;
  readonly signatures: Names;
  readonly requestNames: Names;

  /** Whatever is not shared starts empty. */
  constructor(rows?: Partial<Tables>, names = rows) {
    this.records = rows?.records ?? new ClassifiedRecords();
    this.evidence = rows?.evidence ?? new Evidence();
    this.failures = rows?.failures ?? new Failures();
    this.requests = rows?.requests ?? new Requests();
    this.withdrawals = rows?.withdrawals ?? [];
    this.sites = names?.sites ?? new Names(MAX_SITES);
    this.subjects = names?.subjects ?? new Names();
    this.clients = names?.clients ?? new Names();
    this.signatures = names?.signatures ?? new Names(Infinity, Infinity);
    this.requestNames = names?.requestNames ?? new Names();
  }

  /** Gives the name columns 32 bits if the names are many. Call it before adding records. */
  widen(): void {
    if (Math.max(this.subjects.size, this.clients.size, this.requestNames.size) < MOST_NARROW_NAMES) return;
    this.records.widen('subject', 'client');
    this.evidence.widen('webhook', 'lease');
    this.requests.widen('user', 'verb', 'resource', 'namespace');
  }

  /** Takes back the rows of the records from this one on, which must still have their times. */
  withdraw(record: number): void {
    const { records, evidence } = this;
    const first = evidence.rowFrom(record);
    let start = Infinity;
    for (let row = first; row < evidence.length; row++)
      start = Math.min(start, records.time[evidence.record[row]] - evidence.ms[row]);
    this.withdrawals.push({ record, row: first, start });
    for (const name of ROW_TABLES) this[name].truncate(this[name].rowFrom(record));
  }

  /** Copies records from the sources, with their rows. `ids` is by source, and absent if they share these names. */
  gatherer(sources: readonly Tables[], ids?: readonly NameIds[]): Gatherer {
    const renumbering: Renumbering = (column) => {
      const names = NAME_TABLES.find((table) => NAME_COLUMNS[table].includes(column));
      return names && ids?.map((ofSource) => ofSource[names]);
    };
    this.widen();
    const records = sources.map((source) => source.records);
    const gatherRecords = this.records.gatherer(records, renumbering);
    const gatherRows = ROW_TABLES.flatMap((name) => {
      const tables = sources.map((source) => source[name]);
      return tables.some(({ length }) => length > 0) ? [this[name].gathererByRecord(tables, renumbering)] : [];
    });
    return (owners, records) => {
      for (const gather of gatherRows) gather(owners, records, this.records.length);
      gatherRecords(owners, records);
    };
  }
}
