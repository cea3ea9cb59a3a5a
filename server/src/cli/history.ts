import { historyOf, objectNameOf } from '../analysis/history/history';
import type { Settings } from '../analysis/settings';
import { runToEnd } from '../base/tasks';
import { listed } from '../base/words';
import { historyEntryOf, historyText } from '../report/history';
import { SCHEMA_VERSION } from '../report/report';
import { analyse } from './inputs';
import { json, print } from './output';

export interface HistoryOptions {
  namespace?: string;
  format: 'text' | 'json';
}

export async function printHistory(
  typed: string,
  paths: string[],
  settings: Settings,
  { namespace, format }: HistoryOptions,
): Promise<void> {
  const object = objectNameOf(typed, namespace);
  if (!object)
    throw new Error(`"${typed}" is no object: write RESOURCE/NAME, as in pods/cart, and its namespace after -n`);
  const { analysis } = await analyse(paths, settings);
  const history = runToEnd(historyOf(analysis, object));
  const { namespaces, rows, reads } = history;
  if (namespaces.length > 1)
    throw new Error(`${typed} is in the namespaces ${listed(namespaces, 10)}: choose one with -n`);
  if (format === 'text') return print([historyText(analysis, history)]);
  const entries = rows.map((row) => historyEntryOf(analysis, object, row));
  const found = { ...history.object, namespace: history.object.namespace ?? null };
  await print([json({ schemaVersion: SCHEMA_VERSION, ...found, reads, history: entries }, 2), '\n']);
}
