// Makes a large log from a small one: its bring-up once, then the rest again and again, later and with new ids.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const CHANGING =
  /(?<=^[IWEF])\d{4} [\d:]{8}|(?<=\()\d\d-\w{3}-\d{4} [\d:]{8}|(?<=\()[\d:]{8}(?=\.)|(?<=Trace\[)\d+|[\da-f]{8}(?=-[\da-f]{4}-)/m;

const timeOf = (text) => Date.parse(`2025-03-01T${text.slice(-8)}Z`);

/** What a changing part of the text becomes in a later copy. */
function changerOf(part, periodMs, isTraceId) {
  if (!part.includes(':')) {
    const radix = isTraceId ? 10 : 16;
    return (copy) =>
      ((parseInt(part, radix) + copy * 7919) % 2 ** 31).toString(radix).padStart(radix === 16 ? 8 : 0, '0');
  }
  const time = timeOf(part);
  return (copy) => {
    const iso = new Date(time + copy * periodMs).toISOString();
    const [year, month, day, clock] = [iso.slice(0, 4), iso.slice(5, 7), iso.slice(8, 10), iso.slice(11, 19)];
    return part.length === 8
      ? clock
      : part.includes('-')
        ? `${day}-${MONTHS[month - 1]}-${year} ${clock}`
        : `${month}${day} ${clock}`;
  };
}

export function grow(sample, file, bytes, { keep = () => true, wrap = (text) => text } = {}) {
  const records = readFileSync(sample, 'utf8').split(/(?<=\n)(?=[IWEF]\d{4} )/);
  const cut = records.findIndex((record) => record.includes('all system priority classes')) + 1;
  const [first, last] = [records[0], records.at(-1)].map((record) => timeOf(record.slice(0, 14)));
  const compile = (text) => {
    const parts = text
      .split(new RegExp(`(${CHANGING.source})`, 'm'))
      .map((part, i, all) =>
        i % 2 ? changerOf(part, last - first + 5000, all[i - 1].endsWith('Trace[')) : () => part,
      );
    return (copy) => parts.map((part) => part(copy)).join('');
  };
  const body = compile(records.slice(cut).filter(keep).join(''));
  const out = openSync(file, 'w');
  writeSync(out, wrap(compile(records.slice(0, cut).join(''))(0)));
  for (let copy = 0, size = 0; size < bytes; copy++) {
    const text = body(copy);
    size += text.length;
    writeSync(out, wrap(text));
  }
  closeSync(out);
  return file;
}

const HOUR_MS = 3_600_000;

function writeCopies(file, bytes, textOf) {
  const out = openSync(file, 'w');
  for (let copy = 0, size = 0; size < bytes; copy++) size += writeSync(out, textOf(copy));
  closeSync(out);
  return file;
}

/** For logs with RFC 3339 stamps, as audit logs are: each copy is an hour later and has new ids. */
export function growStamped(sample, file, bytes) {
  const parts = readFileSync(sample, 'utf8').split(/(\d{4}-\d\d-\d\dT\d\d|(?<="auditID":")[\da-f]{8})/);
  const later = (part, copy) =>
    part.includes('T')
      ? new Date(Date.parse(`${part}:00Z`) + copy * HOUR_MS).toISOString().slice(0, 13)
      : changerOf(part)(copy);
  return writeCopies(file, bytes, (copy) => parts.map((part, i) => (i % 2 ? later(part, copy) : part)).join(''));
}

/** Lines that `lineAt(number, time)` makes, 20 ms apart. */
export function generate(file, bytes, lineAt) {
  const start = Date.parse('2025-03-01T10:00:00Z');
  const numbers = (copy) => Array.from({ length: 1000 }, (_, i) => copy * 1000 + i);
  return writeCopies(file, bytes, (copy) =>
    numbers(copy)
      .map((n) => `${lineAt(n, new Date(start + 20 * n).toISOString())}\n`)
      .join(''),
  );
}
