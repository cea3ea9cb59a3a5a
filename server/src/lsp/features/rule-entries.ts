// The two quick fixes, each of which writes an entry of a site's rules from one record.
import { CodeActionKind, CodeActionTriggerKind, type CodeAction, type CodeActionParams } from 'vscode-languageserver';
import { quoted } from '../../analysis/query/syntax';
import { clip } from '../../base/words';
import { isRequest } from '../../records/records';
import { findingOf } from '../../report/explanation';
import { MAX_HEADLINE } from '../../report/parts/parts';
import { quoteOf } from '../../report/quote';
import type { Doc } from '../doc';
import type { RuleEntry } from '../protocol';
import { cursorAt } from './navigation';

/** Two or more plain words. Names, ids and figures differ from record to record. */
const PHRASE = /(?<![\w./=-])[A-Za-z']+(?: [A-Za-z']+(?![\w/=-]|\.\w))+/g;

/** What the message tried and why that failed: its first and its last phrase. */
function phrasesOf({ incident }: Doc, record: number): string[] {
  const { text } = incident.textOf(record);
  const phrases = (quoteOf(incident, record).match(PHRASE) ?? []).filter((phrase) => text.includes(phrase));
  return [...new Set([...phrases.slice(0, 1), ...phrases.slice(-1)])];
}

export function ruleActions(doc: Doc, { range, context }: CodeActionParams): CodeAction[] {
  const record = doc.recordNear(range.start);
  // A light bulb on every line would be in the way.
  const isWanted = context.diagnostics.length > 0 || context.triggerKind === CodeActionTriggerKind.Invoked;
  if (record === undefined || !isWanted) return [];
  const { incident } = doc;
  const { effect } = incident.ruleOf(record);
  const { client, object } = cursorAt(doc, range.start) ?? {};
  const isCall = isRequest(incident.records.kind[record]);
  const isOfWebhook = effect === 'failedOpen' || effect === 'failedClosed';
  const phrases = isCall || isOfWebhook ? [] : phrasesOf(doc, record);
  const terms = isCall ? [client, object] : phrases.map(quoted);
  const match = isOfWebhook ? `webhook:${quoted(incident.subjectOf(record))}` : terms.filter(Boolean).join(' ');
  if (!match) return [];

  const headline = findingOf(doc.result.verdict.findings, record)?.headline ?? phrases.at(0) ?? match;
  const words = (phrases.join(' ') || match).toLowerCase().match(/[a-z\d]+/g) ?? [];
  const action = (title: string, section: RuleEntry['section'], fields: RuleEntry['fields']): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: context.diagnostics,
    command: { title, command: 'klogLens.addRule', arguments: [{ section, fields }] },
  });
  return [
    action('Ignore at this site…', 'ignore', [
      { key: 'match', value: match },
      { key: 'reason', value: 'It is harmless here.', isDraft: true },
    ]),
    action('Write a rule for this…', 'rules', [
      { key: 'id', value: ['site', ...words.slice(0, 5)].join('-') },
      { key: 'match', value: match },
      { key: 'headline', value: clip(headline, MAX_HEADLINE), isDraft: true },
      { key: 'severity', value: 'error', isDraft: true },
      ...(phrases.length > 0 ? [{ key: 'examples', value: quoteOf(incident, record) }] : []),
    ]),
  ];
}
