import fc from 'fast-check';
import { expect, test } from 'vitest';
import { error, flatten, line, log, trace } from '../support/logs';
import { analysisOfParts, meaningOf, partOf, recording, recordsOf, report, reportFrom, sample } from '../support/read';
import { ENDINGS, PAYLOADS, PREFIXES } from '../support/wrappers';

const WRAPPERS = { ...PREFIXES, ...PAYLOADS };
const RECORDED = [sample('apiserver'), recording('v1.18-mixed'), recording('v1.23-mixed')];
const linesOf = (text) => text.trimEnd().split('\n');

test('any stack of wrappers leaves the records and their meaning unchanged', () => {
  const bare = RECORDED.map((text) => ({ records: recordsOf(partOf(text)), meaning: meaningOf(report(text)) }));
  const stacks = fc.uniqueArray(fc.constantFrom(...Object.keys(WRAPPERS)), { maxLength: 3 });
  fc.assert(
    fc.property(
      fc.nat(RECORDED.length - 1),
      stacks,
      fc.constantFrom(...Object.keys(ENDINGS)),
      (which, stack, ending) => {
        const part = partOf(
          ENDINGS[ending](stack.reduce((lines, name) => WRAPPERS[name](lines), linesOf(RECORDED[which]))),
        );
        expect(recordsOf(part)).toEqual(bare[which].records);
        expect(meaningOf(reportFrom(analysisOfParts([part])))).toEqual(bare[which].meaning);
      },
    ),
    { numRuns: 120 },
  );
});

const DAMAGE = {
  flattened: flatten,
  'trailing spaces': (text) => text.replaceAll('\n', '   \n'),
  'no-break spaces': (text) => text.replace(/ {2,}/g, (spaces) => '\u00a0'.repeat(spaces.length)),
  'a byte order mark': (text) => `\ufeff${text}`,
  'empty lines between all lines': (text) => text.replaceAll('\n', '\n\n'),
  'hard wrapping': (text) => text.replace(/.{120}(?=.)/g, '$&\n'),
  'syslog escapes': (text) => text.replace(/\n(?=Trace)/g, '#012'),
  'prose around it': (text) => `Here is my log:\n\n\`\`\`\n${text}\`\`\`\n\nAny ideas?\n`,
  'a flattened journal': (text) => flatten(PREFIXES.journald(linesOf(text)).join('\n')),
  'newest line first': (text) => ENDINGS.csv(linesOf(text).reverse()),
  'newest record first': (text) =>
    ENDINGS.csv(
      text
        .trimEnd()
        .split(/\n(?=[IWE]\d)/)
        .reverse(),
    ),
  'reversed lines': (text) => ENDINGS.plain(linesOf(text).reverse()),
};

test.each(Object.keys(DAMAGE))('%s changes nothing', (name) => {
  const text = sample('apiserver');
  expect(meaningOf(report(DAMAGE[name](text)))).toEqual(meaningOf(report(text)));
});

test('a prefix that names a pod separates interleaved streams', () => {
  const [a, b] = [trace(1, 600), trace(1, 700)].map(linesOf);
  const text = log(...a.flatMap((own, i) => [`[pod/a] ${own}`, `[pod/b] ${b[i]}`]));
  expect(recordsOf(partOf(text))).toEqual([a.join('\n'), b.join('\n')]);
  expect(report(text).runs.map((run) => run.stream)).toEqual(['pod/a', 'pod/b']);
});

test('invalid UTF-8 costs one character, not the record', () => {
  const bytes = Buffer.concat([Buffer.from(line(0, 'a')), Buffer.of(0xff), Buffer.from(`b\n${line(1, 'é')}\n`)]);
  expect(recordsOf(partOf(bytes))).toEqual([line(0, 'a\ufffdb'), line(1, 'é')]);
});

test('a record that quotes another log stays one record', () => {
  const text = log(
    error(0, `"failed" output=<\n\t${line(0, 'inner')}\n >`),
    error(1, `"failed" err="${line(0, 'inner')}"`),
  );
  expect(report(text).records.total).toBe(2);
});

test('what cannot be read is named', () => {
  const text = log('Trace[1]: ---"orphan" 5ms (10:00:00.000)', line(1, 'Trace[2]: "Get" url:/cut'), '$ kubectl logs');
  expect(report(text).skipped.map(({ reason, line: at }) => [reason, at])).toEqual([
    ['orphanLines', 1],
    ['untimedTraces', 2],
    ['foreignLines', 3],
  ]);
});
