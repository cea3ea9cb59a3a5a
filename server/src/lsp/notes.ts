// What a view says about its files, on lines of its own between the records.
import { baseName, clip, listed } from '../base/words';
import { restartsOf, type DocContext } from './doc';
import type { ViewSpec } from './protocol';
import { isTail, type Selection } from './selection';

export interface Note {
  /** The index of the record that it stands before, or the count of records for the end. */
  at: number;
  text: string;
}

function fileName(path: string): string {
  return clip(baseName(path), 80);
}

export function goneNoteOf({ goneInputs }: DocContext): string | undefined {
  const names = goneInputs.map(({ name }) => fileName(name));
  return names.length > 0 ? `${listed(names)} ${names.length > 1 ? 'are' : 'is'} gone from disk` : undefined;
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
  const gone = goneNoteOf(selection.context);
  const notes = restartNotes(selection, records, isLast);
  if (gone) notes.push({ at: spec.follow ? records.length : 0, text: `${gone}. This is what was read before.` });
  if (isTail(spec) && !isLast)
    notes.push({ at: records.length, text: 'More has come. Go to the end to follow again.' });
  return notes.sort((a, b) => a.at - b.at);
}
