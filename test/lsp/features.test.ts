import { afterAll, afterEach, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { access, audit, bringUp, error, flatten, line, log, service, trace } from '../support/logs';
import { recording, sample } from '../support/read';
import { startServer, temporaryFolder } from '../support/server';
import { ENDINGS, PAYLOADS, PREFIXES } from '../support/wrappers';

const server = await startServer();
const files = temporaryFolder();
afterEach(() => expect(server.errors).toEqual([]));
afterAll(() => [server.stop(), files.remove()]);

const hoverAt = async (doc, needle) => (await doc.ask('hover', { position: doc.at(needle) }))?.contents.value;
const namesOf = (symbols) =>
  symbols.map(({ name, children }) => (children.length > 0 ? { [name]: namesOf(children) } : name));
const formatted = async (doc) => TextDocument.applyEdits(doc.document, await doc.ask('formatting', { options: {} }));

const STORY = log(
  bringUp(),
  line(4, 'naïve 😀'),
  trace(10, 1500, { verb: 'Update', id: 'id-é' }),
  access(10, '1.5s', { id: 'id-é' }),
  trace(20, 600),
);
const FORMS = {
  plain: STORY,
  flattened: flatten(STORY),
  crlf: ENDINGS.crlf(STORY.trimEnd().split('\n')),
  journald: ENDINGS.plain(PREFIXES.journald(STORY.trimEnd().split('\n'))),
  docker: ENDINGS.plain(PAYLOADS.docker(STORY.trimEnd().split('\n'))),
};

test.each(Object.keys(FORMS))('features work at the right columns in a %s log', async (form) => {
  const doc = await server.open(FORMS[form]);
  expect(
    doc.diagnostics.map(({ range, severity, code }) => [doc.textIn(range).replace(/\d|\\/g, ''), severity, code]),
  ).toEqual([
    ['I ::.', 2, 'slow-call'],
    ['Trace[]: "Update"', 2, 'slow-call'],
    ['Trace[]: "Get"', 3, 'slow-call'],
  ]);
  expect(doc.diagnostics.map(({ message }) => message.slice(0, 13))).toEqual([
    'etcd stalled ',
    '1.5 s: Update',
    '600 ms: Get p',
  ]);
  expect(doc.diagnostics.filter(({ relatedInformation }) => relatedInformation)).toEqual([]);
  // The editor puts the diagnostic above this hover.
  expect(await hoverAt(doc, 'Trace[')).not.toMatch(/in total|shop\/cart/);
  expect(await hoverAt(doc, 'Txn call')).toMatch(/^\*\*1\.5 s\*\* in total, waiting for etcd[^]*the etcd write/);
  const uses = await doc.ask('documentHighlight', { position: doc.at('id-é') });
  expect(uses.map(({ range }) => doc.textIn(range))).toEqual(['id-é', 'id-é', 'id-é']);
  const view = await server.openView({ sources: [doc.uri] });
  expect(view.text).toBe(STORY);
  expect(view.diagnostics).toEqual([]);
  const original = await server.ask('original', { uri: view.uri, position: view.at('Txn call', 0) });
  expect(original).toMatchObject({ uri: doc.uri, range: { start: doc.at('Txn call', 0) } });
  await Promise.all([view.close(), doc.close()]);
});

test('hovers explain headers, known messages and audit-ids', async () => {
  const doc = await server.open(STORY);
  expect(await hoverAt(doc, 'W0102')).toBe(
    '**Warning** at 10:00:01.000, in "API installation" of kube-apiserver v1.28.13\n\n1 s after the run began. 500 ms after the record before.\n\n' +
      '[Search GitHub for x.go](https://github.com/search?type=code&q=repo%3Akubernetes%2Fkubernetes%20path%3A%2a%2a%2Fx.go%20%22Skipping%20API%22)',
  );
  expect(await hoverAt(doc, 'Skipping')).toContain('**Harmless.**');
  expect(await hoverAt(doc, 'id-é')).toMatch(/Update pods shop\/cart[^]*also in:\n- access line, line 13 of/);
});

test('log text stays text in a hover', async () => {
  const hostile = '[x](command:evil)<img src=x>```';
  const doc = await server.open(trace(5, 600, { agent: '![a](b)', url: `/${hostile}`, steps: [[hostile, 600]] }));
  const [prose, , fenced] = (await hoverAt(doc, 'Trace[')).split(/^(`{4})/m);
  expect(prose).not.toMatch(/(?<!\\)[[<`]/);
  expect(fenced).toContain(hostile);
});

test('traces, nested traces, repeats and phases fold, and a hint gives the total', async () => {
  const doc = await server.open(
    log(
      line(0, 'a'),
      line(1, 'b', 'I', 'r.go:1'),
      line(1, 'b', 'I', 'r.go:1'),
      line(1, 'b', 'I', 'r.go:1'),
      trace(10, 1500, { verb: 'Update' }),
    ),
  );
  expect((await doc.ask('foldingRange')).map(({ startLine, endLine, kind }) => [startLine, endLine, kind])).toEqual([
    [0, 7, undefined],
    [4, 7, 'region'],
    [1, 3, undefined],
    [5, 6, undefined],
  ]);
  expect(await doc.ask('inlayHint', { range: { start: doc.at('a'), end: doc.at('END') } })).toMatchObject([
    { label: '1.5 s · etcd · Update pods shop/cart · kubectl', position: { line: 4, character: 22 } },
  ]);
});

test('semantic tokens mark noise, and the durations of a call over its target', async () => {
  const doc = await server.open(STORY);
  const { data } = await doc.ask('semanticTokens/full');
  const tokens = [];
  for (let i = 0, row = 0, column = 0; i < data.length; i += 5) {
    [row, column] = [row + data[i], (data[i] === 0 ? column : 0) + data[i + 1]];
    tokens.push(STORY.split('\n')[row].slice(column, column + Math.min(data[i + 2], 6)));
  }
  expect(tokens).toEqual(['W0102 ', '1500ms', '1500ms', '1500ms', '1500ms', '1.5s']);
});

test("a stall's row does not make a warning of a call that is within its target", async () => {
  const doc = await server.open(
    log(bringUp(), trace(10, 700, { verb: 'Update' }), trace(20, 1500, { verb: 'Update' })),
  );
  const [quick, ...rest] = doc.diagnostics;
  expect([quick.severity, quick.message.slice(0, 6)]).toEqual([3, '700 ms']);
  expect(rest.map(({ message }) => message.slice(0, 5))).toEqual(['etcd ', '1.5 s']);
  await doc.close();
});

test('the outline shows bring-up, arrivals and stalls', async () => {
  const doc = await server.open(
    log(
      bringUp(),
      service(60, 'shop/a'),
      service(61, 'shop/b'),
      service(200, 'db/c'),
      trace(300, 600),
      trace(300, 700),
    ),
  );
  const [run] = namesOf(await doc.ask('documentSymbol'));
  expect(run['kube-apiserver v1.28.13, existing cluster'].at(-1)).toEqual({
    Running: ['3 Services: shop/a, shop/b and db/c', 'etcd stall: 700 ms, 2 calls'],
  });
  expect((await doc.ask('codeLens')).map(({ range, command }) => [range.start.line, command.title])).toEqual([
    [0, 'healthy: no failure is logged'],
    [10, 'etcd stall: 700 ms, 2 calls'],
  ]);
});

test('formatting restores a flattened log, and leaves any other alone', async () => {
  expect(await formatted(await server.open(flatten(STORY)))).toBe(STORY.trimEnd());
  expect(await formatted(await server.open(flatten(FORMS.journald)))).toBe(FORMS.journald.trimEnd());
  for (const text of [
    ...['plain', 'crlf', 'journald', 'docker'].map((form) => FORMS[form]),
    recording('v1.29-mixed-v3'),
  ]) {
    expect(await (await server.open(text)).ask('formatting', { options: {} })).toEqual([]);
  }
});

test('an audit-id leads into open logs and unopened files, and an empty one nowhere', async () => {
  const text = log(trace(5, 600, { id: 'shared' }), trace(9, 600, { id: '' }));
  files.write('audit.log', log(audit(1, 1), audit(5, 600, { id: 'shared' })));
  files.write('older.txt', log(error(0, 'timeout or abort while handling: method=GET URI="/a" audit-ID="shared"')));
  files.write('notes.txt', 'shared');
  await server.open(access(5, '1ms', { id: 'shared' }));
  const doc = await server.open(text, files.write('api.log', text));
  const names = (found) => found.map(({ uri, range }) => `${uri.replace(/.*\/|-\d+/g, '')}:${range.start.line}`).sort();
  expect(names(await doc.ask('references', { position: doc.at('shared'), context: {} }))).toEqual([
    'api.log:0',
    'audit.log:1',
    'older.txt:0',
    'untitled:Untitled:0',
  ]);
  expect(names([await doc.ask('definition', { position: doc.at('shared') })])).toEqual(['audit.log:1']);
  expect(await hoverAt(doc, 'Trace[')).toContain('as ops, status 200');
  expect(await doc.ask('references', { position: doc.at('audit-id:,', 9), context: {} })).toEqual([]);
});

test('related calls share a stall, an object or a client', async () => {
  const other = { agent: 'other/v1', url: '/api/v1/nodes/n' };
  const doc = await server.open(
    log(
      trace(5, 600),
      trace(5, 700, other),
      trace(50, 600, { agent: 'third/v1' }),
      trace(90, 600, { url: '/a' }),
      trace(120, 600, other),
    ),
  );
  const related = await server.ask('related', { uri: doc.uri, position: doc.at('Trace[') });
  expect(related.map(({ record, relation }) => [record, relation.split(' (')[0]])).toEqual([
    [1, 'Same stall'],
    [2, 'Same object'],
    [3, 'Same client'],
  ]);
});

test('past the cap the worst problems stay, and the cut is said', async () => {
  const doc = await server.open(log(...Array.from({ length: 1200 }, (_, i) => trace(i * 3, i < 1190 ? 600 : 2000))));
  expect(doc.diagnostics).toHaveLength(1000);
  expect(doc.diagnostics[0]).toMatchObject({ code: 'more-problems', message: expect.stringContaining('999 of 1,201') });
  expect(doc.diagnostics.filter(({ code, severity }) => code === 'slow-call' && severity === 2)).toHaveLength(1 + 10);
});

test('the timeline merges what would share its pixels', async () => {
  const { uri } = await server.open(sample('apiserver'));
  const [from, to] = (await server.ask('summary', { uri })).span;
  const barsAt = async (pixels) =>
    (await server.ask('timeline', { uri, from, to, pixels })).lanes.flatMap(({ bars }) => bars);
  const [narrow, wide] = [await barsAt(3), await barsAt(8000)];
  expect(narrow.length).toBeLessThan(wide.length);
  for (const bars of [narrow, wide]) expect(bars.reduce((sum, bar) => sum + bar.count, 0)).toBe(38);
});

test('the timeline has a lane of stalls only if the log has one', async () => {
  const lanesOf = async (text) => {
    const { uri } = await server.open(text);
    return /aria-label="Timeline: ([^"]*)"/.exec(await server.ask('report', { uri, format: 'html' }))[1].split('; ');
  };
  expect(await lanesOf(log(bringUp(), trace(10, 1500)))).toContain('Stalls');
  expect(await lanesOf(log(bringUp()))).not.toContain('Stalls');
});

test('a slow call leads with its time, and an audit event with its gist', async () => {
  const doc = await server.open(log(trace(5, 1500, { verb: 'Update' })));
  expect(doc.diagnostics[0].message).toBe('1.5 s: Update pods shop/cart for kubectl, waiting for etcd.');
  const events = await server.open(log(audit(1, 12), audit(5, 2000, { code: 504 })));
  const range = { start: { line: 0, character: 0 }, end: { line: 2, character: 0 } };
  expect((await events.ask('inlayHint', { range })).map(({ position, label }) => [position.character, label])).toEqual([
    [0, '10:00:01.000 · 200 · 12 ms · Get pods shop/cart · ops'],
    [0, '10:00:05.000 · failed 504 · 2 s · Get pods shop/cart · ops'],
  ]);
});

test.each(['v1.18-mixed', 'v1.23-mixed', 'v1.29-restart', 'v1.29-mixed-v3', 'v1.34-healthy', 'v1.34-mixed-v2'])(
  'in the outline of %s each run that served has its cache sync, and siblings never cross',
  async (name) => {
    const doc = await server.open(recording(name));
    const runs = await doc.ask('documentSymbol');
    for (const { children } of runs)
      expect(children.map((phase) => phase.name)).toContain('Controllers and cache sync');
    const check = (siblings) => {
      const offsets = siblings.flatMap(({ range }) => [range.start, range.end].map((at) => doc.document.offsetAt(at)));
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      for (const { children } of siblings) check(children);
    };
    check(runs);
  },
);

test('a milestone splits a burst of arrivals', async () => {
  const doc = await server.open(
    log(
      bringUp(),
      service(60, 'shop/a'),
      service(61, 'shop/b'),
      line(62, 'initial CRD sync complete...'),
      service(63, 'shop/c'),
    ),
  );
  expect(namesOf(await doc.ask('documentSymbol'))[0]['kube-apiserver v1.28.13, existing cluster'].at(-1)).toEqual({
    Running: ['2 Services: shop/a and shop/b', 'CRDs synced', 'Service shop/c'],
  });
});

test.each([
  ['10:00', 0],
  ['10:00:20', 1],
  ['10:00:20.001', 2],
  ['2026-01-02T10:00:20Z', 1],
  ['2026-01-02 12:00:20+02:00', 1],
  ['I0102 10:00:20.000000', 1],
  [line(20, 'b'), 1],
  ['09:00', '01-02 09:00:00 is before this log, which runs from 01-02 10:00:10 to 01-02 10:00:30.'],
  ['10:01', '01-02 10:01:00 is after this log, which runs from 01-02 10:00:10 to 01-02 10:00:30.'],
  ['01-03T10:00:20', '01-03 10:00:20 is after this log, which runs from 01-02 10:00:10 to 01-02 10:00:30.'],
  ['noon', 'Write a time as 01:15, 01:15:23.5, 04-23T01:15:23 or "Apr 23 01:15:23", or paste a stamp from the log.'],
])('going to %s gives %s', async (time, expected) => {
  const { uri } = await server.open(log(line(10, 'a'), line(20, 'b'), line(30, 'c')));
  const found = await server.ask('atTime', { uri, time });
  expect(found.problem ?? found).toBe(expected);
});

test("a stamp from the audit log is moved to the log's own clock", async () => {
  const scratch = temporaryFolder();
  const text = log(line(1, 'a'), trace(5, 600, { id: 'both' }), line(20, 'b'));
  scratch.write('audit.log', log(audit(5, 600, { id: 'both', hoursBehind: 2 })));
  const { uri } = await server.open(text, scratch.write('api.log', text));
  const record = await server.ask('atTime', { uri, time: '2026-01-02T08:00:19.000000Z' });
  expect((await server.ask('locate', { uri, record })).range.start.line).toBe(4);
  scratch.remove();
});
