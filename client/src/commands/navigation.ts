import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { Position } from 'vscode-languageclient';
import { currentUri, shown } from '../current';
import { cursorOf, show } from '../places';
import { ask } from '../server';
import { showRecord } from '../views';
import { say, withoutIcons } from '../workbench';

/** The calls related to the one where stepping began. They are kept until another editor gets the focus. */
let ring: number[] = [];
window.onDidChangeActiveTextEditor(() => (ring = []));

async function stepRelated(direction: 1 | -1): Promise<void> {
  const at = cursorOf();
  const cursor = await ask('cursor', at);
  if (!cursor?.isCall) return say('Put the cursor on a slow or failed call.');
  if (!ring.includes(cursor.record))
    ring = [cursor.record, ...(await ask('related', at)).map(({ record }) => record)].sort((a, b) => a - b);
  if (ring.length === 1) return say('No call is related to this one.');
  const record = ring[(ring.indexOf(cursor.record) + direction + ring.length) % ring.length];
  await showRecord({ uri: at.uri, record });
}

async function stepStall(direction: 1 | -1): Promise<void> {
  const at = cursorOf();
  const record = await ask('adjacentStall', { ...at, direction });
  if (record === null) say('This log has no stall.');
  else await showRecord({ uri: at.uri, record });
}

export const navigationCommands = {
  // The record is of the trees' document, which lags a moment behind a new tab.
  revealInIncident: (record: number) => showRecord({ uri: shown.uri ?? currentUri(), record, inSource: true }),
  nextRelatedCall: () => stepRelated(1),
  previousRelatedCall: () => stepRelated(-1),
  nextStall: () => stepStall(1),
  previousStall: () => stepStall(-1),

  async goToRelatedCall(from?: Position): Promise<void> {
    const at = cursorOf();
    const related = await ask('related', { ...at, position: from && 'line' in from ? from : at.position });
    if (related.length === 0) return say('No related call. Put the cursor on a slow or failed call.');
    const relations = [...new Set(related.map(({ relation }) => relation))].sort().reverse();
    const items = relations.flatMap((relation): (QuickPickItem & { record?: number })[] => [
      { label: withoutIcons(relation), kind: QuickPickItemKind.Separator },
      ...related
        .filter((call) => call.relation === relation)
        .map(({ label, when, detail, record }) => ({
          label: withoutIcons(label),
          description: when,
          detail: withoutIcons(detail),
          record,
        })),
    ]);
    const options = { title: 'Related calls', matchOnDescription: true, matchOnDetail: true };
    const picked = await window.showQuickPick(items, options);
    if (picked?.record !== undefined) await showRecord({ uri: at.uri, record: picked.record });
  },

  async goToOriginal(): Promise<void> {
    const location = await ask('original', cursorOf());
    if (location) await show(location);
  },

  async goToTime(given?: string): Promise<void> {
    const { uri } = cursorOf();
    const validateInput = async (time: string): Promise<string | undefined> => {
      const found = await ask('atTime', { uri, time });
      return typeof found === 'number' || time === '' ? undefined : found.problem;
    };
    const prompt = "On the log's own clock, or a stamp pasted from a log";
    const input = { title: 'Go to time', placeHolder: '01:15:23', prompt, validateInput };
    const time = typeof given === 'string' ? given : await window.showInputBox(input);
    const found = time ? await ask('atTime', { uri, time }) : undefined;
    if (typeof found === 'number') await showRecord({ uri, record: found });
    else if (found) throw new Error(found.problem);
  },
};
