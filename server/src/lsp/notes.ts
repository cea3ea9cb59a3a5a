// What a view says about its files, on lines of its own between the records.
import { baseName, clip, digestOf, listed } from '../base/words';
import { isLoss } from '../incident/incident';
import type { Input } from '../service/input';
import type { AnalysisResult } from '../service/result';
import { restartsOf, type Doc, type DocContext } from './doc';
import { nameOfUri } from './inputs';
import { isTail, rangeText, type ViewSpec } from './protocol';
import type { Selection } from './selection';

export interface Note {
  /** The index of the record that it stands before, or the count of records for the end. */
  at: number;
  text: string;
}

/** How much of a first record is digested. The rest of it may not have been written yet. */
const BEGINNING_BYTES = 60;

function fileName(path: string): string {
  return clip(baseName(path), 80);
}

/** A digest of each source's first record, which changes when a followed file starts over. */
export function beginningsOf({ incident }: AnalysisResult): string[] {
  return incident.sources.map(({ index }) => digestOf(index.textOf(0).text.slice(0, BEGINNING_BYTES)).slice(-8));
}

function clause(files: readonly { name: string }[], singular: string, plural: string): string | undefined {
  const names = files.map(({ name }) => fileName(name));
  return names.length > 0 ? `${listed(names)} ${names.length > 1 ? plural : singular}` : undefined;
}

export function changesOnDisk(
  inputs: readonly Input[],
  result: AnalysisResult,
  began?: string[],
): DocContext['changesOnDisk'] {
  const now = began ? beginningsOf(result) : [];
  const isLost = began?.some((digest) => !now.includes(digest));
  const lost = result.incident.sources.filter((_, i) => isLost && !began?.includes(now[i]));
  const damaged = result.incident.skippedFiles.filter(isLoss);
  const gone = inputs.filter(({ isGone }) => isGone);
  const replaced = inputs.filter(({ wasReplaced, isGone }) => wasReplaced && !isGone);
  const lines = 'earlier lines are gone';
  return {
    damaged:
      damaged.length === 1
        ? `${fileName(damaged[0].name)}: ${clip(damaged[0].problem)}`
        : clause(damaged, '', 'could not be read to their end'),
    gone: clause(gone, 'is gone from disk', 'are gone from disk'),
    replaced: clause(replaced, 'was replaced on disk', 'were replaced on disk'),
    lost: clause(lost, `has started over, and its ${lines}`, `have started over, and their ${lines}`),
  };
}

/** For the status bar and the head of a page. */
export function changeNoteOf({ changesOnDisk: { gone, replaced, lost, damaged } }: DocContext): string | undefined {
  return [gone, replaced, lost, damaged].filter(Boolean).join('; ') || undefined;
}

function restartNotes({ result, sources }: Selection, records: readonly number[], isLast: boolean): Note[] {
  const { incident } = result;
  return [...sources].flatMap((number) => {
    const source = incident.sources[number];
    return restartsOf(result, number).flatMap(({ offset, kind }) => {
      const isAfter = (local: number): boolean => local >= 0 && source.index.startOf(local) >= offset;
      const at = records.findIndex(
        (record) => incident.sourceOf(record) === source && isAfter(incident.localOf(record)),
      );
      const isElsewhere = at < 0 ? !isLast : at === 0 && isAfter(incident.localOf(records[0]) - 1);
      return isElsewhere ? [] : { at: at < 0 ? records.length : at, text: `${fileName(source.name)} was ${kind}` };
    });
  });
}

/** `records` are those of one slice. The notes come in their order. */
export function notesOf(spec: ViewSpec, selection: Selection, records: readonly number[]): Note[] {
  const isLast = records.at(-1) === selection.records.at(-1);
  const { gone, replaced, lost, damaged } = selection.context.changesOnDisk;
  const notes = restartNotes(selection, records, isLast);
  if (gone) notes.push({ at: spec.follow ? records.length : 0, text: `${gone}. This is what was read before.` });
  if (replaced) notes.push({ at: 0, text: `${replaced}. This is the new content.` });
  for (const text of [lost, damaged]) if (text) notes.push({ at: 0, text: `${text}.` });
  if (isTail(spec) && !isLast)
    notes.push({ at: records.length, text: 'More has come. Go to the end to follow again.' });
  return notes.sort((a, b) => a.at - b.at);
}

/** A verdict on a range, or on what is left of a followed file, must not be mistaken for one on the whole log. */
export function withCaveats({ scope, changesOnDisk: { lost } }: DocContext, verdict: string): string {
  const range = rangeText(scope);
  return `${lost ? `${lost}. Since then: ` : ''}${range && `From ${range} only: `}${verdict}`;
}

/** Short enough to be read whole on line 1 and in the status bar. */
export function headlineOf({ context, result: { verdict } }: Doc): string {
  return withCaveats(context, `${verdict.status}: ${verdict.headline}`);
}

/** `a.log and b.log, 16:25:09 to 16:25:40`. */
export function scopeNameOf({ scope }: DocContext): string {
  return [listed(scope.sources.map((uri) => fileName(nameOfUri(uri)))), rangeText(scope)].filter(Boolean).join(', ');
}
