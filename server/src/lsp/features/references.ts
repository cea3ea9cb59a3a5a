import type { DocumentHighlight, Location, Position } from 'vscode-languageserver';
import { usesOf } from '../../analysis/calls/related';
import { Incident } from '../../incident/incident';
import type { Bytes } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { Kind } from '../../records/records';
import { type Doc, placeAt, SourceDoc } from '../doc';
import type { Input } from '../inputs';
import { normalized } from '../library';
import { neighboursOf } from '../neighbours';
import { ViewDoc } from '../view-doc';
import type { Workspace } from '../workspace';

interface Use {
  location: Location;
  kind: Kind;
  isOfCursor: boolean;
}

/** What defines a request best: its audit event, then its Trace, then its access line. */
const DEFINING = [Kind.Audit, Kind.Trace, Kind.Access, Kind.Message];

function idAt(doc: Doc, position: Position): { id: Bytes; record: number } | undefined {
  const placed = placeAt(doc, position);
  const use = placed && auditIdsIn(placed.text).find(({ from, to }) => from <= placed.index && placed.index <= to);
  return use && { id: use.id, record: placed.record };
}

/** In this log, in the other open ones, and in the files beside its own, until `isEnough` holds for a use. */
async function usesAround(
  workspace: Workspace,
  doc: Doc,
  id: Bytes,
  cursor: number,
  signal: AbortSignal,
  isEnough: (use: Use) => boolean = (): boolean => false,
): Promise<Use[]> {
  const { library } = workspace;
  const uses: Use[] = [];
  const collect = async (home: Doc): Promise<void> => {
    const { incident } = home.analysis;
    for (const { record, from, to } of usesOf(incident, id)) {
      uses.push({
        location: await workspace.locate(home, record, from, to),
        kind: incident.records.kind[record],
        isOfCursor: home === doc && record === cursor,
      });
    }
  };
  await collect(doc);
  const searched = new Set(doc.result.inputs.map(({ uri }) => normalized(uri)));
  const others: Input[] = [...library.buffers.values(), ...(await neighboursOf(library, doc.result.inputs[0].uri))];
  for (const input of others) {
    if (uses.some(isEnough)) break;
    if (searched.has(normalized(input.uri))) continue;
    searched.add(normalized(input.uri));
    const part = await library.holding([input], signal, () => input.part()).catch(() => undefined);
    signal.throwIfAborted();
    if (part && usesOf(new Incident([part]), id).length > 0)
      await collect(new SourceDoc(await library.read([input], signal), input));
  }
  return uses;
}

export async function references(
  workspace: Workspace,
  doc: Doc,
  position: Position,
  signal: AbortSignal,
): Promise<Location[]> {
  const found = idAt(doc, position);
  return found
    ? (await usesAround(workspace, doc, found.id, found.record, signal)).map(({ location }) => location)
    : [];
}

/** Where the text under the cursor of a view stands in its source. */
export function original(doc: Doc, position: Position): Location | null {
  const record = doc.recordNear(position);
  if (record === undefined || !(doc instanceof ViewDoc)) return null;
  const index = placeAt(doc, position)?.index ?? 0;
  const source = new SourceDoc(doc.result, doc.result.inputOf(record));
  return { uri: source.uri, range: source.place(record).rangeOf(index, index) };
}

export async function definition(
  workspace: Workspace,
  doc: Doc,
  position: Position,
  signal: AbortSignal,
): Promise<Location | null> {
  const found = idAt(doc, position);
  if (!found) return doc.result.inputs.some((input) => workspace.needsSlices(input)) ? null : original(doc, position);
  const isBest = ({ kind, isOfCursor }: Use): boolean => kind === Kind.Audit && !isOfCursor;
  const uses = await usesAround(workspace, doc, found.id, found.record, signal, isBest);
  const rankOf = ({ kind, isOfCursor }: Use): number => (isOfCursor ? DEFINING.length : DEFINING.indexOf(kind));
  // Of a request's audit events, the last has its outcome.
  const best = uses.reduce((known, use) =>
    rankOf(use) < rankOf(known) || (use.kind === Kind.Audit && rankOf(use) === rankOf(known)) ? use : known,
  );
  return best.location;
}

export function highlights(doc: Doc, position: Position): DocumentHighlight[] {
  const found = idAt(doc, position);
  const uses = found ? usesOf(doc.analysis.incident, found.id).filter(({ record }) => doc.has(record)) : [];
  return uses.map(({ record, from, to }) => ({ range: doc.place(record).rangeOf(from, to) }));
}
