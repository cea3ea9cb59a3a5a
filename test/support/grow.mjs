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
