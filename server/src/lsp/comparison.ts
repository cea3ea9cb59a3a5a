// A read-only document that compares two logs. It is made again when one of them changes.
import { URI } from 'vscode-uri';
import type { TaskOptions } from '../base/tasks';
import { comparisonText } from '../print/comparison';
import { api } from '../service/api';
import { COMPARISON_SCHEME } from './protocol';
import { viewUri } from './selection';
import type { Workspace } from './workspace';

/** This many fit beside the Explorer and the minimap in a window 1,440 pixels wide. */
const COLUMNS = 96;

/** The URIs of the two sides, if this is that of a comparison. */
export function comparedAt(uri: string): string[] | undefined {
  const { scheme, query } = URI.parse(uri);
  if (scheme !== COMPARISON_SCHEME) return undefined;
  const { a, b } = JSON.parse(query) as { a: string; b: string };
  return [a, b].map((source) => viewUri({ sources: [source], alone: true }));
}

export async function comparisonOf([a, b]: string[], workspace: Workspace, options: TaskOptions): Promise<string> {
  const notes = new Set<string>();
  const sideOf = (uri: string): ReturnType<typeof api.side> =>
    workspace.readAfresh(uri, options, ({ result, context: { changesOnDisk } }) => {
      if (changesOnDisk.gone) notes.add(`${changesOnDisk.gone}. This tells of what was read before.\n\n`);
      return api.side({}, result);
    });
  const text = comparisonText(await api.compare({}, await sideOf(a), await sideOf(b)), COLUMNS);
  return [...notes, text].join('');
}
