import { MarkupKind, type Hover, type Position } from 'vscode-languageserver';
import { usesOf } from '../../analysis/calls/related';
import { MARKDOWN, PLAIN_TEXT, type Markup } from '../../base/text';
import type { Bytes } from '../../input/source';
import { auditIdsIn } from '../../records/audit-id';
import { messageStartOf } from '../../records/klog/header';
import { isJson, isRequest, Kind } from '../../records/records';
import {
  findingOf,
  headerLines,
  KIND_NAMES,
  messageLines,
  requestLines,
  sourceLine,
  timedLines,
} from '../../report/explanation';
import { originalLineOf, placeAt, type Doc } from '../doc';
import { ViewDoc } from '../view-doc';
import { problemsOf, underlineOf } from './diagnostics';

const MAX_USES = 8;

function auditIdLines({ analysis, incident, context }: Doc, record: number, id: Bytes, markup: Markup): string[] {
  const kindOf = (other: number): Kind => incident.records.kind[other];
  const others = [...new Set(usesOf(incident, id).map((use) => use.record))].filter((other) => other !== record);
  const placeOf = (other: number): string =>
    `- ${KIND_NAMES[kindOf(other)]}, ${markup.text(originalLineOf(context, other))}`;
  const places = others.slice(0, MAX_USES).map(placeOf);
  const described = [record, ...others].find((other) => kindOf(other) !== Kind.Message) ?? record;
  return [
    ...requestLines(analysis, described, markup),
    others.length > 0
      ? `This audit-id is also in:\n${places.join('\n')}${others.length > MAX_USES ? '\n- and more' : ''}`
      : 'No other record of this log has this audit-id. "Find All References" also searches the folder, and "Go to Related Call" finds its neighbours.',
  ];
}

function originLines(doc: Doc, record: number, markup: Markup): string[] {
  return [
    ...headerLines(doc.analysis, record, markup),
    doc instanceof ViewDoc ? `From ${markup.text(originalLineOf(doc.context, record))}.` : '',
    sourceLine(doc.analysis, record, markup),
  ];
}

/** An editor that `showsProblems` puts the diagnostics of that place above the hover, so their words are left out. */
export function hover(doc: Doc, position: Position, kind: MarkupKind, showsProblems: boolean): Hover | null {
  const placed = placeAt(doc, position);
  if (!placed) return null;
  const { analysis } = doc;
  const { records } = analysis.incident;
  const { record, text, index } = placed;
  const markup = kind === MarkupKind.Markdown ? MARKDOWN : PLAIN_TEXT;
  const answer = (lines: string[], from: number, to: number): Hover | null => {
    const value = lines.filter(Boolean).join('\n\n');
    return value ? { contents: { kind, value }, range: placed.rangeOf(from, to) } : null;
  };
  const id = auditIdsIn(text).find(({ from, to }) => from <= index && index <= to);
  if (id) return answer(auditIdLines(doc, record, id.id, markup), id.from, id.to);
  const message = messageStartOf(text);
  const hasHeader = !isJson(records.format[record]);
  if (index < message && hasHeader) return answer(originLines(doc, record, markup), 0, message - 1);
  const word = /\S*$/.exec(text.slice(Math.max(message, index - 100), index))?.[0].length ?? 0;
  const [from, to] = [index - word, index + (/^\S*/.exec(text.slice(index, index + 100))?.[0].length ?? 0)];
  const shown = (showsProblems ? problemsOf(doc).kept : []).filter((problem) => {
    if (problem.record !== record) return false;
    const { start, end } = underlineOf(doc, problem);
    return position.line === start.line && position.character >= start.character && position.character <= end.character;
  });
  const finding = findingOf(doc.result.verdict.findings, record);
  const isUnderlined = !finding || shown.some((problem) => problem.finding === finding);
  const ofFinding = isUnderlined ? [] : [`${markup.strong(`Finding ${finding.id}:`)} ${markup.text(finding.headline)}`];
  const site = finding?.kind === 'site' ? finding : undefined;
  const ofSite = site && [
    markup.text(site.means ?? ''),
    site.check ? `Check: ${markup.marked(site.check)}` : '',
    ...ofFinding,
  ];
  const isIntroduced = shown.some(({ about }) => typeof about === 'number');
  if (isRequest(records.kind[record]))
    return answer([...timedLines(analysis, record, markup, index, isIntroduced), ...(ofSite ?? [])], from, to);
  const lines = ofSite ?? [...messageLines(analysis, record, markup), ...ofFinding];
  return answer(hasHeader ? lines : [...lines, ...originLines(doc, record, markup)], from, to);
}
