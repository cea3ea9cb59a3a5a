// The report in a terminal. Each finding is laid out like a compiler's diagnostic, and the whole fits one screen.
import { type Style, withCommands, wrapped } from '../base/text';
import { clip, counted, formatCount, listed, printable } from '../base/words';
import type { Report } from '../report/report-types';
import { type Lines, linesOf, page } from './lines';
import {
  background,
  type FailOn,
  gateLine,
  isAlarm,
  longestWaits,
  overview,
  partsOf,
  shown,
  type ShownFinding,
  type ShownReport,
  siteLines,
  skippedFiles,
} from './report-parts';

export interface Screen {
  columns: number;
  /** Details are left out to fit. Infinity shows every finding whole. */
  rows: number;
  paint: (style: Style, text: string) => string;
}

/** How much of a finding is shown. */
enum Detail {
  Headline,
  Quote,
  Whole,
}

const MARGIN = 'warning  '.length;
const DETAILED_ROOTS = 3;
const MAX_DOUBTS = 4;
const MAX_IGNORES = 3;
const MAX_REMARKS = 2;
const STATUS_STYLES: Record<Report['status'], Style> = {
  failing: 'error',
  unclear: 'warning',
  recovered: 'good',
  healthy: 'good',
};

interface RowOptions {
  style?: Style;
  /** Follows in faint letters on the last line, or else on its own. */
  aside?: string;
  indent?: number;
}

class Layout {
  /** Nothing is left out to fit. */
  readonly isFull: boolean;
  private readonly width: number;
  readonly paint: Screen['paint'];

  constructor(
    private readonly report: ShownReport,
    { columns, rows, paint }: Screen,
  ) {
    this.isFull = !Number.isFinite(rows);
    this.width = Math.max(50, Math.min(columns, 120));
    this.paint = paint;
  }

  plain(text: string, style: Style): string[] {
    return wrapped(text, this.width).map((line) => this.paint(style, line));
  }

  /** A label in the margin and text beside it. */
  row(label: string, labelStyle: Style, text: string, { style, aside, indent = 0 }: RowOptions = {}): string[] {
    const { paint } = this;
    const room = this.width - MARGIN - indent;
    const lines = wrapped(text, room);
    const fits = aside && lines[lines.length - 1].length + 2 + aside.length <= room;
    const painted = lines.map((line) => (style ? paint(style, line) : line));
    if (fits) painted.push(`${painted.pop()}  ${paint('faint', aside)}`);
    else if (aside) painted.push(...wrapped(aside, room).map((line) => paint('faint', line)));
    const margin = ' '.repeat(MARGIN + indent);
    return painted.map((line, i) => (i > 0 ? margin : paint(labelStyle, label) + margin.slice(label.length)) + line);
  }

  quote(text: string, place: string, indent = 0): string[] {
    return this.row('', 'faint', `“${text}”`, { aside: place, indent });
  }

  finding(finding: ShownFinding, detail: Detail): string[] {
    const { id, severity, extent, quote, place, then, evidence } = finding;
    const { isFull, report } = this;
    const depth = isFull ? finding.depth : 0;
    const indent = 2 * Math.min(depth, 4);
    const title = `${depth > 0 ? '↳ ' : ''}${finding.title}`;
    if (detail === Detail.Headline) return this.row(severity, severity, clip(title, this.width - MARGIN));
    const aside = [extent, !quote && evidence.length > 0 && place, isFull && `finding:${id}`]
      .filter(Boolean)
      .join('  ');
    const options: RowOptions = { style: isAlarm(finding) ? 'strong' : undefined, indent: Math.max(0, indent - 2) };
    const whole = this.row(severity, severity, title, { ...options, aside });
    // The log's words come straight after the headline, and an extent that does not fit beside it after them.
    const head = quote && whole.length > 1 ? this.row(severity, severity, title, options) : whole;
    // What a consequence says may be the words that people search for.
    const further = isFull ? undefined : then.slice(0, 3).find((row) => row.quote)?.quote;
    const isShown = (label: string): boolean =>
      detail === Detail.Whole || label === 'new' || label === 'worse' || (isFull && label === 'means');
    const rows = partsOf(finding, isFull).filter(([label]) => isShown(label));
    return linesOf(
      head,
      quote && this.quote(quote.text, place, indent),
      head !== whole && aside !== '' && this.row('', 'faint', aside, { style: 'faint', indent }),
      rows.map(([label, text]) => [
        label === 'check' ? this.check(text, indent) : this.row(`  ${label}`, 'faint', text, { indent }),
        label === 'then' && further && this.quote(further.text, report.placeOf({ ...further, column: 1 })),
      ]),
    );
  }

  doubts(limit: number): string[] {
    const { doubts } = this.report;
    const rowsOf = ({ text, quote, place }: (typeof doubts)[number]): Lines =>
      quote
        ? [this.row('doubt', 'warning', text), this.quote(quote, place)]
        : this.row('doubt', 'warning', text, { aside: place });
    return linesOf(
      doubts.slice(0, limit).map(rowsOf),
      doubts.length > limit && this.row('', 'faint', `and ${counted(doubts.length - limit, 'more doubt')}`),
    );
  }

  state(): string[] {
    const { paint, report } = this;
    const rows = (isWell: boolean, mark: string): string[] => {
      const texts = report.state.filter((line) => line.isWell === isWell).map(({ text }) => this.standing(text));
      const lines = texts.length > 0 ? wrapped(texts.join('; '), this.width - 13) : [];
      return lines.map((line, i) => `${i > 0 ? ' ' : mark} ${line}`);
    };
    return [...rows(false, paint('error', '✗')), ...rows(true, paint('good', '✓'))].map(
      (line, i) => (i > 0 ? ' '.repeat(11) : paint('strong', 'At the end ')) + line,
    );
  }

  /** Points to a fault above in place of repeating its headline, where that is unambiguous. */
  private standing(text: string): string {
    const { ordered } = this.report;
    if (!ordered.some(({ headline }) => headline === text)) return text;
    const alarms = ordered.filter(isAlarm);
    const roots = new Set(alarms.filter(({ ongoing }) => ongoing).map(({ root }) => root));
    const all = alarms.filter(({ depth }) => depth === 0);
    if (roots.size > 1)
      return `${roots.size < all.length ? `${formatCount(roots.size)} of ` : ''}the faults above go on`;
    return roots.has(all[0]?.root) ? `the ${all.length > 1 ? 'first ' : ''}fault above goes on` : text;
  }

  /** With colour, commands are painted in place of their backticks. A command may run over a line's end. */
  private check(text: string, indent: number): string[] {
    const { paint } = this;
    const lines = this.row('  check', 'faint', text, { indent });
    const painted = withCommands(lines.join('\0'), String, (command) => paint('command', command));
    return paint('command', 'x') === 'x' ? lines : painted.join('').split('\0');
  }
}

/** The remarks that fit a screen: those about the input, and with an all-clear the errors that it passed over. */
function remarksOf({ findings, status }: ShownReport): ShownFinding[] {
  const passed = findings.filter(
    ({ rule, quote }) => status === 'healthy' && quote && ['brief', 'unplaced', 'passed'].includes(rule),
  );
  const ofInput = findings.filter(({ code }) => code.startsWith('input-'));
  return [...passed.slice(0, MAX_REMARKS), ...ofInput.slice(0, 3)];
}

/** Gives up details from the last finding upward until all fit: first what follows a quote, then the quotes. */
function fitted(layout: Layout, findings: readonly ShownFinding[], room: number): Lines {
  const faults = findings.filter(isAlarm).length;
  // Among many faults, the quotes of the later ones are worth more than the advice on a lesser one.
  const isDetailed = ({ severity }: ShownFinding, i: number): boolean =>
    i < Math.min(faults, DETAILED_ROOTS) && (i === 0 || faults <= DETAILED_ROOTS || severity === 'error');
  const details = findings.map((finding, i) => (isDetailed(finding, i) ? Detail.Whole : Detail.Quote));
  const rowsOf = (finding: ShownFinding, i: number): string[] =>
    linesOf(details[i - 1] === Detail.Whole && '', layout.finding(finding, details[i]));
  const first = (count: number): string[] => findings.slice(0, count).flatMap(rowsOf);
  const backwards = [...findings.keys()].slice(1).reverse();
  const steps = [Detail.Quote, Detail.Headline].flatMap((detail) => backwards.map((i) => [i, detail]));
  const count = Math.min(findings.length, room);
  for (const [i, detail] of [...steps, [0, Detail.Quote]])
    if (details[i] > detail && (i >= count || first(count).length > room)) details[i] = detail;
  const over = first(count).length + findings.length - count - room;
  if (over <= 0) return first(count);
  const kept = Math.max(1, findings.length - over - 1);
  return [first(kept), layout.row('', 'faint', `and ${formatCount(findings.length - kept)} more`)];
}

/** What `--all` would add to the findings that are shown. */
function leftOut({ findings }: ShownReport, chosen: readonly ShownFinding[]): Lines {
  const rest = findings.filter((finding) => !chosen.includes(finding));
  const alarms = rest.filter(isAlarm).length;
  const counts = linesOf(
    alarms > 0 && counted(alarms, 'consequence'),
    rest.length > alarms && counted(rest.length - alarms, 'remark'),
  );
  return rest.length > 0 && `--all adds ${listed(counts)}.`;
}

export function reportText(data: Report, screen: Screen, failOn?: FailOn): string {
  const report = shown(data);
  const layout = new Layout(report, screen);
  const { status, headline, findings, ordered, events, runs, clusters } = report;
  const { isFull, paint } = layout;
  // Against a baseline, a consequence that is new or worse may be what fails the gate.
  const isRootOrNew = ({ baseline, causedBy }: ShownFinding): boolean =>
    causedBy === null || (findings[causedBy - 1].baseline === 'known' && baseline !== 'known');
  const roots = ordered.filter(isAlarm).filter(isRootOrNew);
  const others = roots.length > 1 ? ` (and ${counted(roots.length - 1, 'more fault')})` : '';
  const harm = roots.length > 0 ? headline + others : 'no harm is established, but it cannot be ruled out';
  const [opening, ...rest] = layout.plain(`${status}: ${status === 'healthy' ? report.verdict : harm}`, 'strong');
  const head = linesOf(
    report.hasBaseline && layout.plain(gateLine(report, failOn), 'strong'),
    opening.replace(status, paint(STATUS_STYLES[status], status)),
    rest,
  );
  const doubts = layout.doubts(isFull ? Infinity : roots.length > 0 ? 2 : MAX_DOUBTS);
  const chosen = [...roots, ...remarksOf(report)];
  const isCaveat = ({ code }: ShownFinding): boolean =>
    code === 'clock-assumed' || (code === 'traces-off' && status !== 'healthy');
  const notes = linesOf(
    clusters > 1 && `These logs are of ${counted(clusters, 'cluster')}, which "klog-lens survey" sets side by side.`,
    siteLines(report, isFull ? Infinity : MAX_IGNORES),
    isFull ? background(report, Infinity) : runs.length === 1 && longestWaits(report, 2),
    overview(report),
    !isFull && findings.filter(isCaveat).map((finding) => `${finding.headline}.`),
    skippedFiles(report, isFull),
    !isFull && leftOut(report, chosen),
  );
  const foot = linesOf(
    (isFull || status !== 'healthy') && layout.state(),
    isFull && events.length > 1 && [paint('strong', 'Timeline'), events.map((row) => `  ${printable(row.join(' '))}`)],
    notes.map((note) => layout.plain(note, 'faint')),
  );
  const body = isFull
    ? ordered.map((finding, i) => [
        i > 0 && finding.depth === 0 && isAlarm(ordered[i - 1]) && '',
        layout.finding(finding, isAlarm(finding) ? Detail.Whole : Detail.Quote),
      ])
    : fitted(layout, chosen, Math.max(6, screen.rows - head.length - doubts.length - foot.length - 3));
  return roots.length > 0 ? page(head, body, doubts, foot) : page(head, doubts, body, foot);
}
