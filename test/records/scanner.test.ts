import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndexedSource } from '../../server/src/incident/indexed-source';
import { assemble } from '../../server/src/incident/assemble';
import { TextSource } from '../../server/src/disk/sources';
import { checkAnyBytes, mutations } from '../fuzz/properties';
import { flatten, line, log } from '../support/logs';
import { analysisOfParts, drain, partOf, recording, recordsOf, report, reportFrom, sample } from '../support/read';
import { ENDINGS, PAYLOADS, PREFIXES } from '../support/wrappers';

const forms = readdirSync('test/samples/forms').filter((name) => name.endsWith('.log') && !name.includes('utf16'));

test('any bytes never throw', () => {
  fc.assert(fc.property(mutations, checkAnyBytes), { numRuns: 400 });
});

test('any chunking gives the same result', () => {
  const texts = [
    ...forms.map((name) => readFileSync(`test/samples/forms/${name}`)),
    sample('apiserver'),
    ENDINGS.crlf(sample('apiserver').split('\n')),
  ];
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.integer({ min: 1, max: 3000 }), (text, chunkBytes) => {
      const [whole, chunked] = [partOf(text), partOf(text, 'a.log', chunkBytes)];
      expect(recordsOf(chunked)).toEqual(recordsOf(whole));
      expect(reportFrom(analysisOfParts([chunked]))).toEqual(reportFrom(analysisOfParts([whole])));
    }),
    { numRuns: 80 },
  );
});

test('lines that continue a record give the same one by one as in a stretch', () => {
  const lines = [
    line(1, '"Failed" stack=<'),
    line(2, 'Trace[7]: "Get" url:/a (total time: 600ms):'),
    line(3, 'plain'),
    'Trace[7]: ---"step" 600ms',
    'Trace[8]: ---"step" 600ms',
    'Trace[7]: [600ms] [600ms] END',
    '\tmain.go:1',
    `\t${line(4, 'quoted')}`,
    ' >',
  ];
  const ending = fc.constantFrom('\n', '\n', '\n', '\n', ' \n', '\r\n', '\x1b[0m\n');
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...lines), ending), { minLength: 8, maxLength: 30 }), (rows) => {
      const text = `${lines[0]}\n${rows.flat().join('')}`;
      const [whole, chunked] = [partOf(text), partOf(text, 'a.log', 1)];
      expect(recordsOf(whole)).toEqual(recordsOf(chunked));
      expect(whole.index.positions.positionOf(text.length - 1)).toEqual(
        chunked.index.positions.positionOf(text.length - 1),
      );
    }),
    { numRuns: 500 },
  );
});

test('appending equals reading again', () => {
  const long = recording('v1.34-mixed-v2');
  const lines = long.trimEnd().split('\n');
  const texts = [
    long,
    recording('v1.29-mixed-v3'),
    ENDINGS.plain(PREFIXES.criInParts(lines)),
    ENDINGS.plain(PAYLOADS.docker(lines)),
    flatten(long),
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...texts),
      fc.array(fc.integer({ min: 0, max: 1e6 }), { minLength: 1, maxLength: 12 }),
      (text, shares) => {
        const cuts = [
          ...shares.map((share) => 70_000 + Math.floor(((text.length - 70_000) * share) / 1e6)).sort((a, b) => a - b),
          text.length,
        ];
        const source = new TextSource(text.slice(0, cuts[0]));
        const part = new IndexedSource('a.log', source);
        while (part.step());
        let analysis = analysisOfParts([part]);
        cuts.slice(1).forEach((cut, i) => {
          expect(part.canResume).toBe(true);
          source.append(text.slice(cuts[i], cut));
          while (part.step());
          const grown = drain(assemble([part], [], undefined));
          analysis = grown.continues(analysis.incident) ? drain(analysis.update()) : analysisOfParts([part]);
        });
        expect(reportFrom(analysis)).toEqual(report(text));
      },
    ),
    { numRuns: 25 },
  );
});

test('a flattened log has the records of the intact one', () => {
  for (const text of [sample('apiserver'), recording('v1.18-mixed'), recording('v1.29-restart')]) {
    const squeezed = (record) => record.replace(/(?<!Trace\[\d+\]: *) +/g, ' ').trimEnd();
    expect(recordsOf(partOf(flatten(text))).map(squeezed)).toEqual(recordsOf(partOf(text)).map(squeezed));
  }
});

test('a record costs at most 56 bytes', () => {
  const { records, pieces } = partOf(line(0, 'a')).index;
  expect(records.bytesPerRow + pieces.bytesPerRow).toBeLessThanOrEqual(56);
});

test('a line past the limit is cut, and said to be', () => {
  const { records, skipped } = report(log(line(0, 'x'.repeat(9 * 2 ** 20)), line(1, 'after')));
  expect(records.total).toBe(2);
  expect(skipped.filter(({ reason }) => reason === 'cutRecords')).toMatchObject([{ count: 1 }]);
});

const at = (stamp, message = 'a') => `I${stamp}.000000       1 x.go:1] ${message}`;

test('no year is invented, and New Year is crossed', () => {
  const { start, end } = report(log(at('1231 23:59:59'), at('0101 00:00:01')));
  expect([start, end]).toEqual(['--12-31T23:59:59.000', '--01-01T00:00:01.000']);
  expect(report(log(at('0229 10:00:00'))).start).toBe('--02-29T10:00:00.000');
});

test("a Trace's year dates the records before it", () => {
  const block = 'Trace[1]: "Get" url:/a (01-Jan-2027 00:00:00.400) (total time: 600ms):';
  expect(report(log(at('1231 23:59:59'), at('0101 00:00:01', block))).start).toBe('2026-12-31T23:59:59.000');
});
