// The report as one page for a postmortem. It loads nothing and runs nothing.
import { scaleLinear } from 'd3-scale';
import type { WindowContent } from '../analysis/timeline-types';
import { isAddress, withCommands } from '../base/text';
import { clip, printable } from '../base/words';
import type { Report } from '../report/report-types';
import { draw, gutterOf, RIGHT_MARGIN } from './chart';
import { STYLE } from './html-style';
import { type Box, type Colour, Painter } from './painter';
import { background, gateLine, isAlarm, partsOf, shown, type ShownFinding, type ShownReport } from './report-parts';

const WIDTH = 1000;
export const PICTURE_PIXELS = WIDTH - gutterOf(WIDTH);
/** A picture cannot measure its text, so each letter is given more room than most take. */
const LETTER_WIDTH = 6.1;

/** Text that is markup already. */
class Html {
  constructor(readonly markup: string) {}
}

type Content = string | number | Html | null | false | Content[];

function markupOf(content: Content): string {
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content instanceof Html) return content.markup;
  const text = typeof content === 'number' ? String(Math.round(content * 100) / 100) : content || '';
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** All that is put into the template is escaped, unless it came from one. */
function h(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.reduce((all, part, i) => all + markupOf(contents[i - 1]) + part));
}

class SvgPainter extends Painter {
  readonly shapes: Html[] = [];

  fill({ x, y, width, height }: Box, colour: Colour, opacity = 1): void {
    if (height > 0)
      this.shapes.push(
        h`<rect x="${x}" y="${y}" width="${Math.max(0, width)}" height="${height}" class="${colour}"${opacity < 1 && h` opacity="${opacity}"`}/>`,
      );
  }

  outline({ x, y, width, height }: Box, colour: Colour, lineWidth = 1): void {
    this.stroke(markupOf(h`M${x + 0.5} ${y + 0.5}h${width - 1}v${height - 1}h${1 - width}z`), colour, lineWidth);
  }

  text(text: string, x: number, y: number, colour: Colour, align: 'left' | 'center' | 'right' = 'left'): void {
    this.shapes.push(
      h`<text x="${x}" y="${y + 4}" class="${colour}" text-anchor="${{ left: 'start', center: 'middle', right: 'end' }[align]}">${text}</text>`,
    );
  }

  widthOf(text: string): number {
    return text.length * LETTER_WIDTH;
  }

  protected stroke(path: string, colour: Colour, lineWidth: number): void {
    this.shapes.push(h`<path d="${path}" class="${colour}" stroke-width="${lineWidth}"/>`);
  }
}

function picture(content: WindowContent): Html {
  const x = scaleLinear([content.from, content.to], [gutterOf(WIDTH), WIDTH - RIGHT_MARGIN]);
  const view = { content, x, top: 0 };
  const { painter, description } = draw((height) => new SvgPainter(WIDTH, height), view);
  const kinds = [...new Set(content.lanes.flatMap(({ bars }) => bars.map(({ cause }) => cause))), 'warning', 'error'];
  return h`<figure><svg viewBox="0 0 ${WIDTH} ${painter.height}" role="img" aria-label="${description}">${painter.shapes}</svg>
<figcaption>${kinds.map((kind) => h`<span><i class="${kind}"></i>${kind}</span> `)}${content.lanes.length > 0 && 'A bar is a slow call in the colour of its cause, pale where that is inferred. A cross is a failure.'}</figcaption></figure>`;
}

function checkOf(check: string): Content {
  return isAddress(check)
    ? h`<a href="${check}" rel="noreferrer">${check}</a>`
    : withCommands<Content>(check, String, (command) => h`<code>${command}</code>`);
}

function quoteOf(text: string, place: string): Html {
  return h`<blockquote><samp>${text}</samp> <cite class="faint">${place}</cite></blockquote>`;
}

function articleOf(finding: ShownFinding, { placeOf }: ShownReport): Html {
  const { id, depth, severity, code, title, extent, quote, place, evidence } = finding;
  const parts = partsOf(finding, true).filter(([label]) => depth === 0 || (label !== 'then' && label !== 'check'));
  return h`<article id="finding-${id}" style="margin-left:${Math.min(depth, 3) * 1.5}rem" class="of-${severity}">
<h3><b class="${severity}">${severity}</b> ${title}</h3>
<p class="faint">${[extent, !quote && place].filter(Boolean).join(' · ')}</p>
${quote && quoteOf(quote.text, place)}
<dl>${parts.map(([label, text]) => h`<dt>${label}</dt><dd>${label === 'check' ? checkOf(text) : text}</dd>`)}</dl>
<details><summary class="faint">The lines of finding ${id}, ${code}</summary>
${evidence.map((line) => h`<pre><span class="faint">${placeOf(line)}, ${line.role}</span>${'\n'}${line.text}</pre>`)}</details></article>
`;
}

export function reportHtml(data: Report, timeline: WindowContent): string {
  const report = shown(data);
  const { status, verdict, headline, ordered, doubts, state, events, sources, placeOf } = report;
  const [alarms, remarks] = [true, false].map((is) => ordered.filter((finding) => isAlarm(finding) === is));
  const list = (items: Content[]): Html => h`<ul>${items.map((item) => h`<li>${item}</li>`)}</ul>`;
  const section = (title: string, body: Content): Html | false => Boolean(body) && h`<h2>${title}</h2>${body}`;
  return h`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${clip(verdict, 80)}</title><style>${new Html(STYLE)}</style></head><body>
<p class="faint">Klog Lens report · <b class="${status}">${status}</b></p>
<h1>${status === 'healthy' ? verdict : headline}</h1>
${[gateLine(report, undefined), ...sources].filter(Boolean).map((line) => h`<p class="faint">${line}</p>`)}
${section('Findings', alarms.length > 0 && alarms.map((finding) => articleOf(finding, report)))}
${section('Doubts', doubts.length > 0 && doubts.map((doubt) => h`<p>${doubt.text}</p>${doubt.quote ? quoteOf(doubt.quote, doubt.place) : h`<p class="faint">${doubt.place}</p>`}`))}
${section('At the end', state.length > 0 && list(state.map(({ isWell, text }) => h`<b class="${isWell ? 'healthy' : 'error'}">${isWell ? '✓' : '✗'}</b> ${text}`)))}
${section('Timeline', [picture(timeline), list(events.map(([time, text]) => h`<time>${time}</time> ${text}`))])}
${section('Remarks', remarks.length > 0 && list(remarks.map((remark) => h`${remark.message} <span class="faint">${placeOf(remark)}</span>`)))}
${section('Background', report.runs.length > 0 && list(background(report, 20)))}
</body></html>
`.markup;
}
