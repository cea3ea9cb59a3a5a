// A copy of an incident's logs that can go into a public bug report.
import { masked } from '../../base/credentials';
import { firstWhere } from '../../base/search';
import { secretValuesIn, withoutValues } from '../../base/secret-bodies';
import type { SkippedFile } from '../../incident/incident';
import type { IndexedSource } from '../../incident/indexed-source';
import { MAX_RECORD_BYTES } from '../../input/limits';
import { type Bytes, type Source, toBytes, toText } from '../../input/source';
import type { AnalysisResult } from '../result';
import { StandIns } from '../stand-ins';

export interface Redaction {
  /** Each text is made as it is taken. */
  files: { name: string; text(): Iterable<Bytes> }[];
  leftOut: readonly SkippedFile[];
  /** A path with the stand-ins that the texts have. */
  renamed: (path: string) => string;
  /** What has been replaced so far. `distinct` is null for credentials, since their values are not kept. */
  counts: () => { kind: string; count: number; distinct: number | null }[];
}

const PIECE_BYTES = 2 ** 18;

/** Pieces end before a line that is not indented, and never inside a key, so that no credential is cut in two. */
function* piecesOf(bytes: Source): Generator<Bytes> {
  for (let from = 0, length = PIECE_BYTES; from < bytes.size;) {
    const text = bytes.read(from, from + length);
    const key = text.lastIndexOf('-----BEGIN ');
    let end = text.lastIndexOf(
      '\n',
      key > text.lastIndexOf('-----END ') && key > text.length - PIECE_BYTES / 4 ? key : Infinity,
    );
    const lastLine = end;
    while (end > text.length / 2 && /[\s-]|^$/.test(text.charAt(end + 1))) end = text.lastIndexOf('\n', end - 1);
    const piece =
      from + length >= bytes.size || length > 4 * MAX_RECORD_BYTES
        ? text
        : text.slice(0, (end > text.length / 2 ? end : lastLine) + 1);
    [from, length] = piece ? [from + piece.length, PIECE_BYTES] : [from, length * 2];
    if (piece) yield piece;
  }
}

/** Where the values of Secrets' audit events stand in the source, however it wraps or indents them. */
function secretValuesOf({ index, requests, requestNames }: IndexedSource): [from: number, to: number][] {
  return requests
    .where((row) => requestNames.bytesOf(requests.resource[row]) === 'secrets')
    .flatMap((row) => {
      const event = index.textOf(requests.record[row]);
      return secretValuesIn(event.text).map(([from, to]): [number, number] => [
        event.toSource(from, false),
        event.toSource(to, true),
      ]);
    })
    .sort((a, b) => a[0] - b[0]);
}

export function* redact({ incident }: AnalysisResult): Generator<number, Redaction> {
  const { sources, streams, skippedFiles } = incident;
  const standIns = new StandIns();
  for (const node of [
    ...streams.map(({ process }) => process.node),
    ...sources.flatMap(({ index }) => [...index.state.nodes]),
  ])
    standIns.addHost(node);
  for (const [i, { bytes }] of sources.entries())
    for (const piece of piecesOf(bytes)) {
      standIns.learn(piece);
      yield i / sources.length;
    }
  const credentials = new Map<string, number>();
  const count = (kind: string): void => void credentials.set(kind, (credentials.get(kind) ?? 0) + 1);
  return {
    files: sources.map((source) => ({
      name: source.name,
      *text(): Generator<Bytes> {
        const values = secretValuesOf(source);
        let offset = 0;
        for (const piece of piecesOf(source.bytes)) {
          const own = values.slice(
            firstWhere(values.length, (i) => values[i][1] > offset),
            firstWhere(values.length, (i) => values[i][0] >= offset + piece.length),
          );
          own.forEach(() => count('Secret data'));
          yield standIns.replace(masked(withoutValues(piece, own, offset), count));
          offset += piece.length;
        }
      },
    })),
    leftOut: skippedFiles,
    renamed: (path) => toText(standIns.replace(masked(toBytes(`/${path}`)))).slice(1),
    counts: () => [
      ...Array.from(credentials, ([kind, own]) => ({ kind, count: own, distinct: null })),
      ...Array.from(standIns.replaced, ([kind, own]) => ({ kind, count: own.count, distinct: own.numbers.size })),
    ],
  };
}
