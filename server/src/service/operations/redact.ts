// A copy of an incident's logs that can go into a public bug report.
import { credentialsIn, masked } from '../../base/credentials';
import { merged, type Span, withSpansMasked } from '../../base/masking/spans';
import { firstWhere } from '../../base/search';
import { secretValuesIn } from '../../base/secret-bodies';
import type { SkippedFile } from '../../incident/incident';
import type { IndexedSource } from '../../incident/indexed-source';
import { MAX_RECORD_BYTES } from '../../input/limits';
import { type Bytes, type Source, toBytes, toText } from '../../input/source';
import { Kind } from '../../records/records';
import { withStrings } from '../masked-answer';
import type { AnalysisResult } from '../result';
import { StandIns } from '../stand-ins';

export interface Redaction {
  /** Each text is made as it is taken. */
  files: { name: string; text(): Iterable<Bytes> }[];
  leftOut: readonly SkippedFile[];
  /** A path with the stand-ins that the texts have. */
  renamed: (path: string) => string;
  /**
   * Another answer about the same logs, as it would read in the copy. Stand-ins are numbered as they are first used, so take
   * the texts first. `paths` gives each file's path in the copy.
   */
  answer: <T>(data: T, paths: ReadonlyMap<string, string>) => T;
  /** What has been replaced so far. `distinct` is null for credentials, since their values are not kept. */
  counts: () => { kind: string; count: number; distinct: number | null }[];
}

const PIECE_BYTES = 2 ** 18;
/** These hold our own fixed words, which a host or a user may have for a name. */
const FIXED_WORDS = new Set(['status', 'severity', 'code', 'kind', 'cause', 'ending', 'baseline']);

/** Pieces end before a line that is not indented, and never inside a key, so that no credential is cut in two. */
function* piecesOf(bytes: Source): Generator<Bytes> {
  for (let from = 0, length = PIECE_BYTES; from < bytes.size;) {
    const text = bytes.read(from, from + length);
    const key = text.lastIndexOf('-----BEGIN ');
    const endsInKey = key > text.lastIndexOf('-----END ') && key > text.length - PIECE_BYTES / 4;
    let end = text.lastIndexOf('\n', endsInKey ? key : Infinity);
    const lastLine = end;
    while (end > text.length / 2 && /[\s-]|^$/.test(text.charAt(end + 1))) end = text.lastIndexOf('\n', end - 1);
    const isWhole = from + length >= bytes.size || length > 4 * MAX_RECORD_BYTES;
    const piece = isWhole ? text : text.slice(0, (end > text.length / 2 ? end : lastLine) + 1);
    [from, length] = piece ? [from + piece.length, PIECE_BYTES] : [from, length * 2];
    if (piece) yield piece;
  }
}

/**
 * The credentials that only a whole record shows: the values in a Secret's audit event, and those that a wrapper has
 * escaped, or whose name is on an earlier line behind a prefix.
 */
function credentialsOfRecords({ index, requests, requestNames }: IndexedSource): Span[] {
  const { records, pieces } = index;
  const spans: Span[] = [];
  for (let record = 0; record < records.length; record++) {
    const row = records.kind[record] === Kind.Audit ? requests.rowOf(record) : -1;
    const isOfSecret = row >= 0 && requestNames.bytesOf(requests.resource[row]) === 'secrets';
    const isWrapped = index.isEscaped(record) || pieces.next[records.firstPiece[record]] > 0;
    if (!isOfSecret && !isWrapped) continue;
    const whole = index.textOf(record);
    const ofSecret = isOfSecret ? secretValuesIn(whole.text) : [];
    for (const span of isWrapped ? [...ofSecret, ...credentialsIn(whole.text, true)] : ofSecret)
      whole.cover(span.from, span.to, 0, (from, to) => void (to > from && spans.push({ ...span, from, to })));
  }
  return merged(spans);
}

export function* redact({ incident }: AnalysisResult): Generator<number, Redaction> {
  const { sources, streams, skippedFiles } = incident;
  const standIns = new StandIns();
  for (const { process } of streams) standIns.addHost(process.node);
  for (const { index } of sources) for (const node of index.state.nodes) standIns.addHost(node);
  for (const { name } of [...sources, ...skippedFiles]) standIns.learn(toBytes(name));
  for (const [i, { bytes }] of sources.entries())
    for (const piece of piecesOf(bytes)) {
      standIns.learn(piece);
      yield i / sources.length;
    }
  const credentials = new Map<string, number>();
  const count = (kind: string): void => void credentials.set(kind, (credentials.get(kind) ?? 0) + 1);
  function* copyOf(source: IndexedSource): Generator<Bytes> {
    const spans = credentialsOfRecords(source);
    let offset = 0;
    for (const piece of piecesOf(source.bytes)) {
      const first = firstWhere(spans.length, (i) => spans[i].to > offset);
      const end = firstWhere(spans.length, (i) => spans[i].from >= offset + piece.length);
      const inPiece = spans
        .slice(first, end)
        .map((span) => ({ ...span, from: Math.max(0, span.from - offset), to: span.to - offset }));
      yield standIns.replace(withSpansMasked(piece, [...inPiece, ...credentialsIn(piece, true)], count));
      offset += piece.length;
    }
  }
  const sentenceOf = (text: string): string =>
    standIns.replaceInSentence(withSpansMasked(text, credentialsIn(text, true)));
  return {
    files: sources.map((source) => ({ name: source.name, text: () => copyOf(source) })),
    leftOut: skippedFiles,
    renamed: (path) => toText(standIns.replace(masked(toBytes(`/${path}`)))).slice(1),
    answer: (data, paths) => withStrings(data, (text) => paths.get(text) ?? sentenceOf(text), FIXED_WORDS),
    counts: () => [
      ...Array.from(credentials, ([kind, total]) => ({ kind, count: total, distinct: null })),
      ...Array.from(standIns.replaced, ([kind, uses]) => ({ kind, count: uses.count, distinct: uses.numbers.size })),
    ],
  };
}
