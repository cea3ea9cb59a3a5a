// The report as Markdown, for a bug report or a chat.
import { escapeMarkdown, fenceFor, MARKDOWN } from '../base/text';
import { printable } from '../base/words';
import type { Report } from '../report/report-types';
import { type Lines, linesOf, page } from './lines';
import { background, type FailOn, gateLine, isAlarm, partsOf, shown, type ShownFinding } from './report-parts';

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return text.includes('`') ? `${fence} ${text} ${fence}` : fence + text + fence;
}

export function section(title: string, lines: readonly Lines[]): Lines {
  return lines.length > 0 && [`### ${title}\n`, lines];
}

export function bullet(text: string): string {
  return `- ${escapeMarkdown(text)}`;
}

function itemOf(finding: ShownFinding): string[] {
  const { severity, title, extent, quote, depth } = finding;
  const place = escapeMarkdown(finding.place);
  const parts = partsOf(finding, depth === 0).filter(
    ([label]) => isAlarm(finding) && (depth === 0 || label === 'means' || label === 'worse'),
  );
  return linesOf(
    `- **${severity}** ${escapeMarkdown(title + (extent ? ` (${extent})` : ''))}${quote ? '' : `, ${place}`}`,
    quote && `  - ${code(quote.text)} ${place}`,
    parts.map(([label, text]) => `  - *${label}:* ${label === 'check' ? MARKDOWN.marked(text) : escapeMarkdown(text)}`),
  ).map((line) => '  '.repeat(depth) + line);
}

export function reportMarkdown(report: Report, failOn?: FailOn): string {
  const { status, verdict, ordered, doubts, state, events, sources } = shown(report);
  const isDoubt = ({ headline, extent }: ShownFinding): boolean =>
    doubts.some(({ text }) => text === `${headline} (${extent})`);
  const doubtItems = doubts.map(
    ({ text, quote, place }) => `${bullet(text)}${quote ? `: ${code(quote)}` : ''} ${escapeMarkdown(place)}`,
  );
  return printable(
    page(
      '## Klog Lens report',
      escapeMarkdown(gateLine(report, failOn)),
      `**${status}: ${escapeMarkdown(verdict)}**`,
      section('Findings', ordered.filter(({ root }) => isAlarm(root)).map(itemOf)),
      section('Doubts', doubtItems),
      section('At the end', state.map(({ isWell, text }) => `${isWell ? '✓' : '✗'} ${text}`).map(bullet)),
      section('Timeline', events.map((event) => event.join(' ')).map(bullet)),
      section('Remarks', ordered.filter((finding) => !isAlarm(finding.root) && !isDoubt(finding)).map(itemOf)),
      section('What was read', [...sources, ...background(report, 20)].map(bullet)),
    ),
  );
}
