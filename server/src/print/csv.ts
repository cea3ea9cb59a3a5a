import { stringify } from 'csv-stringify/sync';
import { printable } from '../base/words';

/** A cell that a spreadsheet would run gets a quote before it. */
export function csv(rows: unknown[][]): string {
  return stringify(rows, { escape_formulas: true, cast: { string: printable, boolean: String } });
}
