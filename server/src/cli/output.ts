import { once } from 'node:events';
import { styleText } from 'node:util';
import type { Style } from '../base/text';
import { clip, printable } from '../base/words';
import { jsonDocument, jsonWithList } from '../print/json';
import type { Screen } from '../print/report-text';

const STYLES: Record<Style, Parameters<typeof styleText>[0]> = {
  error: 'red',
  warning: 'yellow',
  info: 'cyan',
  good: 'green',
  command: 'cyan',
  strong: 'bold',
  faint: 'dim',
};
const BATCH_CHARACTERS = 64 * 1024;
const QUIET_MS = 700;

export function screen(showsAll = false): Screen {
  const { isTTY, columns, rows } = process.stdout;
  const hasColours = isTTY ? process.stdout.hasColors() : Number(process.env.FORCE_COLOR) > 0;
  return {
    columns: (isTTY && columns) || 120,
    rows: showsAll ? Infinity : Math.min((isTTY && rows) || 40, 40),
    paint: (style, text) => (hasColours ? styleText(STYLES[style], text) : text),
  };
}

/** Writes in batches, and no faster than the reader takes them. */
export async function print(texts: string | Iterable<string>): Promise<void> {
  let batch = '';
  for (const text of typeof texts === 'string' ? [texts] : texts) {
    if ((batch += text).length < BATCH_CHARACTERS) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  if (batch) process.stdout.write(batch);
}

/** A terminal gets it indented. Elsewhere a long `list`, the document's last member, is written as it is made. */
export function printJson(answer: object, list?: [name: string, items: Iterable<object>]): Promise<void> {
  if (process.stdout.isTTY) return print(jsonDocument({ ...answer, ...(list && { [list[0]]: [...list[1]] }) }, 2));
  return print(list ? jsonWithList(answer, ...list) : jsonDocument(answer));
}

/** A remark beside the answer, on standard error. */
export function printNote(text: string | undefined): void {
  if (text) process.stderr.write(`${printable(text)}\n`);
}

/** One line on a terminal's standard error, for work that lasts. */
export function progressLine(name: string): { show: (done: number) => void; clear: () => void } {
  let [dueAt, isShown] = [performance.now() + QUIET_MS, false];
  return {
    show(done): void {
      if (performance.now() < dueAt || !process.stderr.isTTY) return;
      [dueAt, isShown] = [performance.now() + 100, true];
      process.stderr.write(`\r\x1b[KReading ${clip(name, 60)}: ${Math.floor(done * 100)}%`);
    },
    clear(): void {
      if (isShown) process.stderr.write('\r\x1b[K');
    },
  };
}
