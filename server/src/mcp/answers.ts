// Fits answers into what an assistant can take in, and says what was left out and how to get it.
import { clip, formatCount } from '../base/words';
import { type Lines, page } from '../print/lines';
import { findingText, isAlarm, type ShownFinding, type ShownReport } from '../print/report-parts';

export const MAX_ANSWER = 20_000;
/** Room for what is said before and after the items. */
const MARGIN = 1500;

/** As many items as fit, and how to get the rest. `items` begins at `offset` in a list of `total`. */
export function paged(
  head: string,
  items: Iterable<string>,
  { offset, limit, total }: { offset: number; limit: number; total: number },
  narrow: string,
): string {
  let [text, shown] = [head, 0];
  for (const item of items) {
    if (shown === limit || (shown > 0 && text.length + item.length > MAX_ANSWER - MARGIN)) break;
    text += item;
    shown++;
  }
  const left = total - offset - shown;
  if (offset > 0 && shown === 0) return `${text}There are only ${formatCount(total)}: give a smaller offset.`;
  return left > 0
    ? `${text}\nNot shown: ${formatCount(left)} more of ${formatCount(total)}. Call again with offset ${offset + shown}, or ${narrow}.`
    : text;
}

/** The last guard, for an answer that is no list. It is cut at a line's end. */
export function fitted(text: string): string {
  if (text.length <= MAX_ANSWER) return text;
  const kept = text.slice(0, MAX_ANSWER - 200).replace(/\n[^\n]{0,2000}$/, '');
  return `${kept}\nNot shown: the last ${formatCount(text.length - kept.length)} characters. Ask about fewer paths, or give since and until.`;
}

/** A record's reason is at its end, so a long one loses its middle, unless what was searched for stands there. */
export function shortened(text: string, length: number, searched: readonly string[]): string {
  if (text.length <= length) return text;
  const gap = (from: number, to: number): string => (to > from ? ` […${formatCount(to - from)} characters…] ` : '');
  const [head, tail] = [Math.round(length * 0.4), Math.round(length * 0.6)];
  const found = searched.map((words) => text.toLowerCase().lastIndexOf(words.toLowerCase())).find((at) => at > head);
  const from = Math.max(
    head,
    Math.min(text.length - tail, found === undefined ? Infinity : found - Math.round(tail / 3)),
  );
  return text.slice(0, head) + gap(head, from) + text.slice(from, from + tail) + gap(from + tail, text.length);
}

/** All of a report that stands above its findings. */
export function reportHead(report: ShownReport, repeating: string[], around: string[]): string {
  const { status, verdict, findings, events, sources, placeOf } = report;
  const section = (title: string, lines: string[]): Lines =>
    lines.length > 0 && [`${title}:`, lines.map((line) => `- ${clip(line, 400)}`)];
  const doubts = report.doubts.map(({ text, quote, place }) => `${text}${quote ? `: “${quote}”` : ''} (${place})`);
  const state = report.state.map((line) => `${line.isWell ? '✓' : '✗'} ${line.text} (${placeOf(line)})`);
  const timeline = events.map((event) => event.join(' '));
  return page(
    `Status: ${status}. ${verdict}`,
    section('Doubts', doubts),
    section('Still repeating at the end, known or not', repeating),
    section('Around the leading quote', around),
    section('At the end', state),
    section('Timeline', timeline),
    section('Read', sources),
    findings.length > 0 ? 'Findings, by impact:' : 'There is no finding.',
  );
}

/** A warning or an error comes with its cause and the lines that it rests on. */
export function findingBlock(finding: ShownFinding, { placeOf }: ShownReport): string {
  const { id, severity, causedBy, evidence } = finding;
  if (!isAlarm(finding)) return `finding:${id} (${severity}) ${findingText(finding, false)}\n`;
  const cause = causedBy === null ? '' : `, caused by finding:${causedBy}`;
  const lines = evidence.map((line) => `${line.role} ${placeOf(line)}`).join(', ');
  return `finding:${id} (${severity}${cause}) ${findingText(finding, true)}\n  lines: ${lines}\n`;
}
