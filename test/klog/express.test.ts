import { readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { Express } from '../../server/src/klog/express';
import { analysisOfParts, partOf, recording, recordsOf, reportFrom, sample, sentences } from '../support/read';
import { ENDINGS, PREFIXES } from '../support/wrappers';

// The shortcut takes klog's text format alone.
const names = readdirSync('test/samples/recordings').filter((name) => /(?<!json)\.log$/.test(name));
const lines = sample('apiserver').trimEnd().split('\n');
const texts = {
  ...Object.fromEntries(names.map((name) => [name, recording(name.slice(0, -'.log'.length))])),
  crlf: ENDINGS.crlf(lines),
  cri: ENDINGS.plain(PREFIXES.cri(lines)),
};

function everythingOf(text) {
  const part = partOf(text);
  return [recordsOf(part), reportFrom(analysisOfParts([part])), sentences(text)];
}

afterEach(() => vi.restoreAllMocks());

test.each(Object.keys(texts))('the shortcut changes nothing in %s', (name) => {
  const run = vi.spyOn(Express.prototype, 'run');
  const taken = everythingOf(texts[name]);
  expect(run).toHaveBeenCalled();
  run.mockClear();
  vi.spyOn(Express.prototype, 'begin').mockReturnValue(false);
  expect(everythingOf(texts[name])).toEqual(taken);
  expect(run).not.toHaveBeenCalled();
});
