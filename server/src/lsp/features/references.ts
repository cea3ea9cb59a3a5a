import { isDeepStrictEqual } from 'node:util';
import type { DocumentHighlight, Location, Position } from 'vscode-languageserver';
import { usesOf } from '../../analysis/calls/related';
import { UnreadableInputError } from '../../base/errors';
import type { TaskOptions } from '../../base/tasks';
import { isPlainFile, statOf } from '../../disk/file-input';
import type { Bytes } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { Kind } from '../../records/records';
import { originalOf, placeAt, SourceDoc, type Doc } from '../doc';
import { nameOfUri, normalized } from '../inputs';
import { isAuditName, neighboursOf } from '../neighbours';
import type { At } from '../protocol';
import { mayHold, rangesIn } from '../search';
import { ViewDoc } from '../view-doc';
import type { Workspace } from '../workspace';

export type Search<R> = (workspace: Workspace, at: At, options: TaskOptions) => Promise<R>;

interface Use {
  location: Location;
  kind: Kind;
  isOfCursor?: boolean;
}

/** The kinds of record that Go to Definition prefers, the best first. */
const DEFINING = [Kind.Audit, Kind.Trace, Kind.Access, Kind.Message];

/**
 * Neighbours that have the id are indexed, so that a large one can be shown in slices: always the first, and others up
 * to this total. The rest are only searched as text.
 */
const MAX_INDEXED_BYTES = 64 * 2 ** 20;

function idAt(doc: Doc, position: Position): { id: Bytes; record: number } | undefined {
  const placed = placeAt(doc, position);
  const use = placed && auditIdsIn(placed.text).find(({ from, to }) => from <= placed.index && placed.index <= to);
  return use && { id: use.id, record: placed.record };
}

/**
 * The uses of the id at the position: in its incident, in the other open logs, and in the files beside its own,
 * until `isEnough` holds for one. Undefined if there is no id.
 */
async function usesAround(
  workspace: Workspace,
  { uri, position }: At,
  options: TaskOptions,
  isEnough?: (use: Use) => boolean,
): Promise<Use[] | undefined> {
  const { inputs } = workspace;
  const searched = new Set<string>();
  const search = async (doc: Doc, id: Bytes, cursor?: number): Promise<Use[]> => {
    for (const source of doc.incident.sources.keys()) searched.add(normalized(doc.context.inputUriOf(source)));
    const found: Use[] = [];
    for (const { record, from, to } of usesOf(doc.incident, id)) {
      const location = await workspace.locate(doc, record, from, to);
      found.push({ location, kind: doc.incident.records.kind[record], isOfCursor: record === cursor });
    }
    return found;
  };
  const here = await workspace.read(uri, options, async (doc) => {
    const [at, root] = [idAt(doc, position), doc.context.scope.sources[0]];
    return at && { id: at.id, uses: await search(doc, at.id, at.record), root };
  });
  if (!here) return undefined;
  const { id, uses, root } = here;
  // An audit log defines an id best, so it is indexed first.
  const beside = (await neighboursOf(root)).sort((a, b) => Number(isAuditName(b)) - Number(isAuditName(a)));
  const others = [...new Set([...inputs.buffers.keys(), ...beside])];
  let room = MAX_INDEXED_BYTES;
  const usesInOther = async (other: string, share: TaskOptions): Promise<Use[]> => {
    const [path, isKnown] = [nameOfUri(other), inputs.has(other)];
    if (!(await mayHold(inputs, other, id, share))) return [];
    const size = isKnown ? 0 : (statOf(path)?.size ?? 0);
    if (size > room && room < MAX_INDEXED_BYTES && isPlainFile(path))
      return (await rangesIn(path, id, share)).map((range) => ({
        location: { uri: other, range },
        kind: Kind.Message,
      }));
    room -= size;
    return workspace.read(other, share, (doc) => search(doc, id));
  };
  for (const [i, other] of others.entries()) {
    if (isEnough && uses.some(isEnough)) break;
    if (searched.has(other)) continue;
    const onProgress = (done: number): void => options.onProgress?.((i + done) / others.length);
    // A neighbour that cannot be read is skipped.
    const more = await usesInOther(other, { ...options, onProgress }).catch(() => []);
    options.signal?.throwIfAborted();
    uses.push(...more.filter((use) => !uses.some((known) => isDeepStrictEqual(known.location, use.location))));
  }
  return uses;
}

export async function references(workspace: Workspace, at: At, options: TaskOptions): Promise<Location[]> {
  return ((await usesAround(workspace, at, options)) ?? []).map(({ location }) => location);
}

/** Where the text under the cursor of a view stands in its source. Null where no editor could show that. */
export async function original(workspace: Workspace, doc: Doc, position: Position): Promise<Location | null> {
  const record = doc.recordNear(position);
  if (record === undefined || !(doc instanceof ViewDoc)) return null;
  const index = placeAt(doc, position)?.index ?? 0;
  const source = SourceDoc.of(doc.context, record);
  const isLarge = workspace.needsSlices(source);
  // The editor shows a large file without our features, so a filtered or merged view leads to the file's slice.
  if ((doc.spec.query || doc.selection.sources.size > 1) && isLarge)
    return workspace.locateInSource(doc.context, record, index);
  if (doc.result.provenance[source.sourceIndex].isPacked && isLarge)
    throw new UnreadableInputError(source.source.name, 'it is packed and too large for the editor to show its lines');
  const location = originalOf(doc.context, record, index);
  if (!location)
    throw new UnreadableInputError(source.source.name, 'it has started over since this record was written');
  return location;
}

export async function definition(workspace: Workspace, at: At, options: TaskOptions): Promise<Location | null> {
  const isBest = ({ kind, isOfCursor }: Use): boolean => kind === Kind.Audit && !isOfCursor;
  const uses = await usesAround(workspace, at, options, isBest);
  if (!uses)
    return workspace.read(at.uri, options, (doc) => {
      const source = SourceDoc.of(doc.context, doc.recordNear(at.position) ?? 0);
      const isItsSlice = doc instanceof ViewDoc && !doc.spec.query && doc.selection.sources.size === 1;
      return isItsSlice && workspace.needsSlices(source) ? null : original(workspace, doc, at.position);
    });
  const rankOf = ({ kind, isOfCursor }: Use): number => (isOfCursor ? DEFINING.length : DEFINING.indexOf(kind));
  const best = uses.reduce((least, use) => Math.min(least, rankOf(use)), Infinity);
  const candidates = uses.filter((use) => rankOf(use) === best);
  // Of a request's audit events, the last has its outcome.
  return (candidates.findLast(({ kind }) => kind === Kind.Audit) ?? candidates.at(0))?.location ?? null;
}

export function highlights(doc: Doc, position: Position): DocumentHighlight[] {
  const found = idAt(doc, position);
  const uses = found ? usesOf(doc.incident, found.id).filter(({ record }) => doc.has(record)) : [];
  return uses.map(({ record, from, to }) => ({ range: doc.place(record).rangeOf(from, to) }));
}
