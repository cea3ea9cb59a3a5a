// Some records of an incident as an incident of their own: one cluster's, or those of a window of time.
import { firstWhere } from '../base/search';
import { ROW_TABLES, Tables } from './classify/tables';
import { Incident, LEFT_OUT } from './incident';

/** `records` are in rising order. Their processes stay those that the whole incident showed. */
export function excerptOf(whole: Incident, records: Uint32Array): Incident {
  const { sources, skippedFiles, clock, origins } = whole;
  const tables = new Tables({}, whole);
  tables.gatherer([whole])(new Uint16Array(records.length), records);
  // Streams are renumbered, so that the excerpt has only those of its own records.
  const ids = new Map<number, number>();
  const { stream } = tables.records;
  for (let i = 0; i < records.length; i++) stream[i] = ids.get(stream[i]) ?? ids.set(stream[i], ids.size).size - 1;
  const streams = Array.from(ids.keys(), (id) => whole.streams[id]);
  const numberOf = (record: number): number => {
    const at = firstWhere(records.length, (i) => records[i] >= record);
    return records[at] === record ? at : LEFT_OUT;
  };
  let merged: Uint32Array[] | undefined;
  return new Incident(tables, sources, skippedFiles, streams, clock, {
    source: Uint16Array.from(records, (record) => origins?.source[record] ?? 0),
    record: records.map((record) => whole.localOf(record)),
    copies: origins?.copies ?? 0,
    // Made on first use, since it is as long as the whole incident and rarely needed.
    get merged(): Uint32Array[] {
      return (merged ??= origins?.merged.map((numbers) => numbers.map(numberOf)) ?? [
        new Uint32Array(whole.records.length).map((_, i) => numberOf(i)),
      ]);
    },
  });
}

/** The whole incident, with these records turned into ordinary info lines. */
export function mutedIn(whole: Incident, muted: ReadonlySet<number>): Incident {
  const { severity, rule, status } = whole.records;
  const changed = { severity: severity.slice(), rule: rule.slice(), status: status.slice() };
  for (const column of Object.values(changed)) for (const record of muted) column[record] = 0;
  const tables = new Tables({}, whole);
  tables.widen();
  Object.assign(tables.records, whole.records, changed);
  for (const name of ROW_TABLES) {
    const table = whole[name];
    const rows = Uint32Array.from(table.where((row) => !muted.has(table.record[row])));
    tables[name].gatherer([table])(new Uint16Array(rows.length), rows);
  }
  return new Incident(tables, whole.sources, whole.skippedFiles, whole.streams, whole.clock, whole.origins);
}
