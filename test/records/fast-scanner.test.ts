import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { PendingQueue } from '../../server/src/records/pending-queue';
import { FastScanner } from '../../server/src/records/fast/fast-scanner';
import { Kind } from '../../server/src/records/records';
import { checkShortcuts, damagedStretches, FORMS, RECORDINGS } from '../fuzz/shortcut';
import { access, line, log, trace } from '../support/logs';
import { analysisOfParts, partOf, recording, recordsOf, reportFrom, sample, sentences } from '../support/read';

const linesOf = (text) => text.trimEnd().split('\n');

const texts = {
  ...Object.fromEntries(RECORDINGS.map((name) => [name, recording(name)])),
  crlf: FORMS.crlf(linesOf(sample('apiserver'))),
  cri: FORMS.cri(linesOf(sample('apiserver'))),
};

function meaningsOf(text) {
  const part = partOf(text);
  return [recordsOf(part), reportFrom(analysisOfParts([part])), sentences(text)];
}

afterEach(() => vi.restoreAllMocks());

test.each(Object.keys(texts))('the shortcut is taken in %s, and changes no report or sentence', (name) => {
  const run = vi.spyOn(FastScanner.prototype, 'run');
  const taken = meaningsOf(texts[name]);
  expect(run).toHaveBeenCalled();
  run.mockClear();
  vi.spyOn(FastScanner.prototype, 'begin').mockReturnValue(false);
  expect(meaningsOf(texts[name])).toEqual(taken);
  expect(run).not.toHaveBeenCalled();
});

test.each(RECORDINGS)('the shortcuts change nothing in any form of %s', (name) => {
  for (const form of Object.values(FORMS)) checkShortcuts(form(linesOf(recording(name))));
});

test('the shortcuts change nothing in damaged text', () => {
  fc.assert(
    fc.property(damagedStretches, (text) => checkShortcuts(text)),
    { numRuns: 400 },
  );
});

test('the shortcuts change nothing past the number of meanings that are remembered', () => {
  const calls = Array.from({ length: 9000 }, (_, i) => trace(i / 10, 600, { agent: `client-${i % 4500}` }));
  checkShortcuts(log(...calls));
});

test.each(['plain', 'crlf', 'flattened', 'cri'])('nearly all of a %s log takes the shortcut', (form) => {
  const general = vi.spyOn(PendingQueue.prototype, 'open');
  const text = FORMS[form](linesOf((sample('apiserver') + recording('v1.29-mixed-v3')).repeat(8)));
  const { length } = partOf(text).index.records;
  expect(general.mock.calls.length / length).toBeLessThan(0.05);
});

test("a runtime's stamps may lose their trailing zeros, and a client may be on IPv6", () => {
  const general = vi.spyOn(PendingQueue.prototype, 'open');
  const lines = Array.from({ length: 50 }, (_, i) => access(i, '1ms').replace(/srcIP="[^"]*"/, 'srcIP="[::1]:4711"'));
  const text = log(...lines.map((own, i) => `2026-12-25T16:24:21.${'123456789'.slice(i % 9)}Z stderr F ${own}`));
  expect(recordsOf(partOf(text))).toEqual(lines);
  expect(general).toHaveBeenCalledTimes(2);
  checkShortcuts(text);
});

test('an access line keeps its own status when a damaged line follows it', () => {
  const damaged = access(2, '1ms', { status: 404 }).replace(/^I\d+ /, 'I01 ');
  const { index } = partOf(log(access(0, '1ms'), access(1, '1ms'), damaged, line(3, 'end')));
  expect([...index.records.status.subarray(0, index.records.length)]).toEqual([200, 200, 0]);
});

test('a message that only begins like an access line is none', () => {
  const { index } = partOf(log(line(0, '"HEAP" size=12'), access(1, '1ms'), line(2, 'end')));
  expect([...index.records.kind.subarray(0, 3)]).toEqual([Kind.Message, Kind.Access, Kind.Message]);
});
