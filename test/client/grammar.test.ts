import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { error, flatten, line, trace } from '../support/logs';
import { sample } from '../support/read';
import { PAYLOADS, PREFIXES } from '../support/wrappers';

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync('syntaxes/klog.tmLanguage.json', 'utf8')),
}).loadGrammar('text.k8s-klog');

function scopesAt(text, needle) {
  const at = text.lastIndexOf(needle);
  return grammar
    .tokenizeLine(text, textmate.INITIAL)
    .tokens.find(({ endIndex }) => endIndex > at)
    .scopes.join(' ');
}

const [HEAD, STEP, END] = trace(5, 1500, { id: 'abc' }).split('\n');
const CASES = [
  [line(0, 'a'), 'I0102', 'log.info'],
  [line(0, 'a'), '10:00', 'time'],
  [line(0, 'a'), '1 x.go', 'pid'],
  [line(0, 'a'), 'x.go', 'source'],
  [line(0, '"Started" name="db"'), 'Started', 'string'],
  [line(0, '"Started" name="db"'), 'name=', 'key'],
  [line(0, 'odd', 'W'), 'odd', 'token.warn-token'],
  [error(0, 'bad'), 'bad', 'token.error-token'],
  [error(0, 'timeout audit-ID="abc"'), 'abc', 'audit-id'],
  [HEAD, 'Trace[', 'trace'],
  [HEAD, 'abc', 'audit-id'],
  [HEAD, '1500ms', 'duration'],
  [STEP, 'About', 'step'],
  [END, 'END', 'end'],
];

test.each(Object.entries({ plain: (lines) => lines, journald: PREFIXES.journald, cri: PREFIXES.cri, ...PAYLOADS }))(
  'colours %s lines',
  (_, wrap) => {
    for (const [text, needle, scope] of CASES)
      expect(scopesAt(wrap([text])[0], needle), `${needle} in ${text}`).toContain(scope);
  },
);

test("colours the level, time and caller of etcd's JSON, and the level of logfmt", () => {
  const zap = '{"level":"warn","ts":"2026-01-02T10:00:00.000Z","caller":"wal/wal.go:1","msg":"a"}';
  expect([
    ...['warn', '2026', 'wal.go'].map((needle) => scopesAt(zap, needle)),
    scopesAt('level=error msg=a', 'error'),
  ]).toEqual(['warn-token', 'time', 'source', 'error-token'].map((scope) => expect.stringContaining(scope)));
});

test('an error ends at the next record of a flattened line, which is coloured to its end', () => {
  const text = flatten(`${sample('apiserver').repeat(2)}${error(0, 'bad')} ${line(1, 'fine')}`);
  expect(text.length).toBeGreaterThan(100_000);
  expect([
    scopesAt(text, 'bad').includes('error'),
    scopesAt(text, 'fine').includes('error'),
    scopesAt(text, 'x.go').includes('source'),
  ]).toEqual([true, false, true]);
});
