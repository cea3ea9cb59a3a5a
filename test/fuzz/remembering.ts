// What a scan remembers of earlier lines, and its taking them in batches, must change nothing, whatever has happened to the text.
import { Batch } from '../../server/src/records/batch';
import { deepStrictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { HashCache } from '../../server/src/records/bindings/hash-cache';
import { JsonShapes } from '../../server/src/records/lines/json-shapes';
import { Template } from '../../server/src/records/lines/templates';
import { flatten } from '../support/logs';
import { partOf, recording, recordsOf, sample } from '../support/read';
import { ENDINGS, PAYLOADS, PREFIXES } from '../support/wrappers';

export const RECORDINGS = readdirSync('test/samples/recordings')
  .filter((name) => /(?<!json)\.log$/.test(name))
  .map((name) => name.slice(0, -'.log'.length));

export const FORMS = {
  plain: ENDINGS.plain,
  crlf: ENDINGS.crlf,
  flattened: (lines) => flatten(ENDINGS.plain(lines)),
  cri: (lines) => ENDINGS.plain(PREFIXES.cri(lines)),
  journald: (lines) => ENDINGS.plain(PREFIXES.journald(lines)),
  grep: (lines) => ENDINGS.plain(PREFIXES.grep(lines)),
  docker: (lines) => ENDINGS.plain(PAYLOADS.docker(lines)),
  journal: (lines) => ENDINGS.plain(PAYLOADS.journal(lines)),
};

const NAMED = {
  site: 'sites',
  client: 'clients',
  subject: 'subjects',
  webhook: 'subjects',
  lease: 'subjects',
  signature: 'signatures',
};

/** Every cell that a scan fills, with names in place of their numbers, and times to the microsecond. */
function everythingIn(content) {
  const part = partOf(content);
  const { index, evidence, failures, requests } = part;
  const rowsOf = (table) =>
    Array.from({ length: table.length }, (_, row) =>
      Object.entries(table)
        .filter(([name, column]) => ArrayBuffer.isView(column) && name !== 'firstPiece')
        .map(
          ([name, column]) =>
            `${name} ${(part[NAMED[name]] ?? index[NAMED[name]])?.bytesOf(column[row]) ?? column[row].toFixed(3)}`,
        )
        .join(),
    );
  const places = Array.from({ length: index.records.length }, (_, record) =>
    index.positions.positionOf(index.startOf(record)),
  );
  return [
    recordsOf(part),
    places,
    index.streams.all,
    [index.records, evidence, failures, requests].map(rowsOf),
    index.skipped.all,
  ];
}

function withoutMemory(work) {
  const [{ get }, { endIn }, { of }, { read }] = [
    HashCache.prototype,
    Template.prototype,
    JsonShapes.prototype,
    Batch.prototype,
  ];
  Batch.prototype.read = () => false;
  HashCache.prototype.get = JsonShapes.prototype.of = () => undefined;
  Template.prototype.endIn = () => 0;
  try {
    return work();
  } finally {
    [HashCache.prototype.get, Template.prototype.endIn, JsonShapes.prototype.of] = [get, endIn, of];
    Batch.prototype.read = read;
  }
}

export function checkRemembering(content) {
  deepStrictEqual(
    everythingIn(content),
    withoutMemory(() => everythingIn(content)),
  );
}

const SCRAPS = [
  ...'\n\r\t "[]():,.-09s\\µ',
  ...['', '\x1b[0m', '#012', 'Trace[7]: ', '] END', '=<\n', '\n >', '[::1]:80', ' panic: ', ' {"level":"', 'err:x'],
  ...['audit-id:', ',UID:', '1m', ' I0102 10:00:00.000001 1 a.go:1] '],
];
const samples = [...RECORDINGS.map(recording), sample('audit')].map((text) => text.trimEnd().split('\n'));

/** A stretch of a recording, twice so that the second meets what was remembered of the first, with some damage. */
export const damagedStretches = fc
  .record({
    lines: fc.constantFrom(...samples),
    start: fc.nat(),
    form: fc.constantFrom(...Object.values(FORMS)),
    damage: fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(3), fc.constantFrom(...SCRAPS)), { maxLength: 6 }),
  })
  .map(({ lines, start, form, damage }) => {
    const stretch = lines.slice(start % lines.length).slice(0, 30);
    return damage.reduce(
      (text, [place, length, scrap]) =>
        text.slice(0, place % text.length) + scrap + text.slice((place % text.length) + length),
      form([...stretch, ...stretch]),
    );
  });
