// What must hold for any input. The tests run these briefly, and `npm run fuzz` for as long as it is told.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { DEFAULT_SETTINGS } from '../../server/src/base/settings';
import { UnreadableInputError } from '../../server/src/base/errors';
import { PipeInput } from '../../server/src/disk/pipe-input';
import { Service } from '../../server/src/service/service';
import { tarOf, XZ_LOG, zipOf, ZSTD_LOG } from '../support/archives';
import { NODE_LIST, OTHER_FORMATS } from '../support/formats';
import { PASTES } from '../support/pastes';
import fc from 'fast-check';
import { Analysis } from '../../server/src/analysis/analysis';
import { readRules } from '../../server/src/service/operations/rules';
import { parseQuery, QUERY_KEYS } from '../../server/src/analysis/query/query';
import { QueryError } from '../../server/src/base/errors';
import { windowOf } from '../../server/src/report/timeline';
import { SourceDoc } from '../../server/src/lsp/doc';
import { diagnosticsOf } from '../../server/src/lsp/features/diagnostics';
import { foldingRanges } from '../../server/src/lsp/features/folding';
import { restoringEdits } from '../../server/src/lsp/features/formatting';
import { inlayHints } from '../../server/src/lsp/features/hints';
import { hover } from '../../server/src/lsp/features/hover';
import { codeLenses } from '../../server/src/lsp/features/lenses';
import { breadcrumbSymbols } from '../../server/src/lsp/features/breadcrumbs';
import { outline } from '../../server/src/lsp/features/outline';
import { headingsOf } from '../../server/src/lsp/features/phases';
import { processesOf } from '../../server/src/lsp/features/processes';
import { semanticTokens } from '../../server/src/lsp/features/tokens';
import { AnalysisResult } from '../../server/src/service/result';
import { reportMarkdown } from '../../server/src/print/report-markdown';
import { analysisOf, analysisOfParts, drain, partOf, reportFrom, sample } from '../support/read';

const seeds = [
  ...readdirSync('test/samples/forms')
    .filter((name) => name.endsWith('.log'))
    .map((name) => readFileSync(`test/samples/forms/${name}`)),
  ...Object.values(OTHER_FORMATS).map(([text]) => Buffer.from(`${text}\n${text}\n`)),
  ...[NODE_LIST, ...Object.values(PASTES)].map((text) => Buffer.from(text)),
  Buffer.from(sample('apiserver').slice(18_000, 34_000)),
  Buffer.from(sample('audit').slice(-5000)),
];
const splinters = fc.oneof(
  fc.uint8Array({ maxLength: 6 }),
  fc
    .constantFrom(
      '\n',
      '\r',
      '\t',
      '"',
      '\\',
      '\\u',
      '[',
      ']',
      '{',
      '}',
      ' ',
      ',',
      '9',
      '99999999999999999999',
      '-',
      'Trace[1]: ',
      'Trace[1]: "',
      '] END',
      'h',
      '#012',
      '\x1b[',
      '=<\n',
    )
    .map((text) => Buffer.from(text)),
);

/** One of the originals with pieces cut out, put in and repeated. */
const damaged = (originals, maxLength) =>
  fc
    .tuple(
      fc.nat(originals.length - 1),
      fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(2), fc.nat(400)), splinters, fc.boolean()), {
        maxLength,
        size: 'max',
      }),
    )
    .map(([seed, edits]) =>
      edits.reduce((bytes, [where, length, splinter, repeats]) => {
        const at = where % (bytes.length + 1);
        return Buffer.concat([
          bytes.subarray(0, at),
          splinter,
          bytes.subarray(repeats ? Math.max(0, at - length) : at + length),
        ]);
      }, originals[seed]),
    );

/** One of the originals with a number made empty, zero or vast. Random places seldom hit the one that matters. */
const renumbered = fc
  .tuple(fc.nat(seeds.length - 1), fc.nat(), fc.constantFrom('', '0', '9'.repeat(11), '9'.repeat(20), '9'.repeat(400)))
  .map(([seed, which, digits]) => {
    const parts = seeds[seed].toString('latin1').split(/(\d+)/);
    parts[1 + 2 * (which % (parts.length >> 1))] = digits;
    return Buffer.from(parts.join(''), 'latin1');
  });

export const mutations = fc.oneof({ arbitrary: damaged(seeds, 25), weight: 3 }, { arbitrary: renumbered, weight: 1 });

const members = { 'a/apiserver.log': sample('apiserver').slice(0, 9000), 'b.log.gz': gzipSync(sample('scheduler')) };
export const damagedArchives = damaged([tarOf(members), gzipSync(tarOf(members)), zipOf(members), XZ_LOG, ZSTD_LOG], 3);

/** A packed file gives what it holds, or is refused by its cause. */
export async function checkAnyArchive(bytes) {
  const input = new PipeInput('a', Readable.from([bytes]));
  await new Service(DEFAULT_SETTINGS)
    .read({ name: 'a', inputs: [input], skipped: [] }, {}, ({ analysis }) => assert.ok(reportFrom(analysis).verdict))
    .catch((error) => assert.ok(error instanceof UnreadableInputError, error));
  input.reset();
}

export function checkAnyBytes(bytes) {
  const part = partOf(bytes);
  if (part.index.records.length === 0) return;
  const analysis = analysisOfParts([part]);
  assert.doesNotMatch(reportMarkdown(reportFrom(analysis)).replace(/: .*/g, ''), /\bNaN\b|undefined/);
  const reading = new AnalysisResult(analysis, []);
  const doc = new SourceDoc(
    { result: reading, scope: { sources: [] }, offeredAuditLogs: [], changesOnDisk: {}, uriOf: () => 'untitled:a' },
    0,
  );
  for (const { range } of diagnosticsOf(doc, { isElsewhere: () => false })) {
    assert.ok(range.start.line >= 0 && range.end.line >= range.start.line && range.start.character >= 0);
    hover(doc, range.start, 'markdown');
  }
  for (const record of doc.recordsIn()) hover(doc, doc.extentOf(record).end, 'markdown');
  for (const work of [foldingRanges, semanticTokens, restoringEdits]) drain(work(doc));
  for (const feature of [outline, breadcrumbSymbols, headingsOf, codeLenses]) feature(doc);
  processesOf(analysis);
  inlayHints(doc, { start: { line: 0, character: 0 }, end: { line: 1000, character: 0 } });
  windowOf(analysis, reading.verdict.findings, reading.lanes, {
    from: analysis.span[0] - 1,
    to: analysis.span[1] + 1,
    pixels: 500,
  });
}

const words = [
  ...QUERY_KEYS,
  ':',
  ',',
  '-',
  '/',
  '"',
  '\\',
  ' ',
  '>=',
  '<',
  '1s',
  '1.2.3ms',
  '01:15',
  '99-99T',
  'error',
  'noise',
  '(a+)+$',
  '[',
  '{9999}',
  '(?i)',
  'é',
];
export const queries = fc
  .array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'binary', maxLength: 2 })), {
    maxLength: 14,
    size: 'max',
  })
  .map((parts) => parts.join(''));

const queried = analysisOf(sample('apiserver').slice(18_000, 26_000));

/** A query either runs or is refused with a message that points into it. */
export function checkAnyQuery(query) {
  try {
    const passes = parseQuery(query)(queried);
    for (let record = 0; record < queried.incident.records.length; record++)
      assert.equal(typeof passes(record), 'boolean');
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    assert.ok(query.startsWith(error.term.text, error.term.at));
  }
}

const RULES = `version: 1
rules:
  - id: stall
    match: 'took>=1s /Txn|etcd/'
    severity: error
    headline: It {who} [is|was] slow
    check: https://wiki.example.com/a
    resolvedBy: '"Caches are synced"'
    examples: [Txn call completed]
ignore:
  - { match: webhook:policy, reason: It is a test., until: 2027-06-01 }
`;
export const damagedRules = damaged([Buffer.from(RULES)], 4);

/** A file of rules either gives a report, or has mistakes that are on its lines. */
export function checkAnyRules(bytes) {
  const text = bytes.toString();
  const { site, mistakes } = readRules({ name: 'a.yaml', text, today: '2027-01-01' }, true);
  assert.equal(site === undefined, mistakes.length > 0);
  for (const { line } of mistakes) assert.ok(line >= 1 && line <= text.split(/\r\n?|\n/).length + 1);
  if (site)
    assert.ok(reportFrom(drain(new Analysis(queried.incident, { ...DEFAULT_SETTINGS, site }).update())).verdict);
}
