// The tree of findings: every root's headline, the doubts, and then the state at the end.
import { groupBy } from '../../base/lists';
import { isAddress } from '../../base/text';
import { clip, listed } from '../../base/words';
import { siteLines } from '../../print/report-parts';
import type { IncidentVerdict } from '../../report/clusters';
import { type ReportedFinding, withQuote } from '../../report/findings';
import { shortened } from '../../report/quote';
import { forEditor } from '../advice';
import type { Doc } from '../doc';
import type { TreeRow } from '../protocol';

/** A row of a tree does not wrap, and has about this much room in a window 1,280 pixels wide. */
const ROW_CHARACTERS = 120;
const MIN_QUOTE = 40;
const MAX_VICTIMS = 6;
const AT_THE_END = 'At the end: ';
const EVENT_ICONS = { start: 'play', stop: 'debug-stop', fault: 'flame', recovery: 'check' };

/** The quote shortened to `room` around its reason. Empty if too little would be left. */
function fitted({ incident }: Doc, text: string, record: number | undefined, room: number): string {
  const reason = record === undefined ? undefined : incident.failureOf(record).reason?.pattern;
  return room >= Math.min(MIN_QUOTE, text.length) ? `“${shortened(text, reason, room)}”` : '';
}

/** A text that is too long for a row gets one for each sentence. */
function sentenceRows(icon: string, text: string | undefined, rest: Partial<TreeRow>): TreeRow[] {
  const labels = text ? (text.length > ROW_CHARACTERS ? text.split(/(?<=[.;]) /) : [text]) : [];
  return labels.map((label) => ({ label, tooltip: text, icon, ...rest }));
}

/** How many of the texts fit in one row beside its other words. At least one. */
function countFitting(texts: string[], otherWords: string): number {
  let length = otherWords.length - 2;
  return texts.filter((text) => (length += text.length + 2) <= ROW_CHARACTERS).length || 1;
}

/** One row that names as many consequences as fit. Those that are findings are its children. */
function consequenceRows(doc: Doc, { id, record, then }: ReportedFinding): TreeRow[] {
  const { findings } = doc.result.verdict;
  const children = findings.filter(({ causedBy }) => causedBy === id).map((effect) => findingRow(doc, effect));
  const texts = then.map(({ text }) => text);
  if (texts.length === 0) return children;
  const count = countFitting(texts, 'Then: ; and 10 more');
  const named = [...texts.slice(0, count), ...(texts.length > count ? [`and ${texts.length - count} more`] : [])];
  return [{ label: `Then: ${named.join('; ')}`, tooltip: texts.join('\n'), icon: 'arrow-right', record, children }];
}

function quoteRow(doc: Doc, { text, record }: { text: string; record?: number }): TreeRow {
  return { label: fitted(doc, text, record, ROW_CHARACTERS), tooltip: `“${text}”`, icon: 'quote', record };
}

function findingRow(doc: Doc, finding: ReportedFinding, isOpen = false): TreeRow {
  const { id, causedBy, severity, record, message, headline, cluster, extent = '', quote, means, hit, count } = finding;
  const label = cluster ? `${cluster} · ${headline}` : headline;
  const room = ROW_CHARACTERS - label.length;
  const beside = quote ? fitted(doc, quote.text, quote.record, room) : '';
  const areVictimsNamed = hit.every((name) => headline.includes(name) || means?.includes(name));
  const names = hit.slice(0, MAX_VICTIMS).map((name) => clip(name, 50));
  const victims = listed(names, countFitting(names, 'Hit: and 1,000 more'), hit.length);
  const check = (causedBy === null && finding.check) || '';
  const link = isAddress(check) ? check : undefined;
  const checkText = check && `Check: ${forEditor(check).replaceAll('`', '')}`;
  // Two findings can share a name.
  const { result } = doc;
  const name = result.lastingNameOf(finding);
  const namesakes = result.verdict.findings.filter((other) => other.id < id && result.lastingNameOf(other) === name);
  return {
    label,
    // An open row has its extent just below.
    description: beside || (isOpen ? '' : [extent, extent.split(/[,;] /)[0]].find(({ length }) => length <= room)),
    tooltip: message,
    icon: severity,
    severity,
    record,
    query: `finding:${id}`,
    id: `${name} ${namesakes.length}`,
    isOpen,
    children: [
      ...(quote && beside !== `“${quote.text}”` ? [quoteRow(doc, quote)] : []),
      ...sentenceRows('watch', extent, { record, leadsOf: count > 1 && finding.kind !== 'start' ? id - 1 : undefined }),
      ...sentenceRows('book', means, { record }),
      ...consequenceRows(doc, finding),
      ...sentenceRows('person', areVictimsNamed ? '' : `Hit: ${victims}`, { record }),
      ...sentenceRows(link ? 'link-external' : 'lightbulb', checkText, { record, link }),
    ],
  };
}

/** What fails and what works, each in as few rows as it takes. The headline of a lone fault is not repeated. */
function stateRows({ state }: IncidentVerdict, faults: ReportedFinding[]): TreeRow[] {
  const lines = state.map((line) =>
    faults.length === 1 && faults[0].headline === line.text ? { ...line, text: 'the fault above has not ended' } : line,
  );
  return groupBy(lines, ({ isWell }) => isWell).flatMap((alike) => {
    const look = alike[0].isWell ? { icon: 'pass' } : { icon: 'circle-slash', severity: 'error' as const };
    const texts = alike.map(({ text }) => text);
    const rows: TreeRow[] = [];
    while (texts.length > 0) {
      const { record } = alike[alike.length - texts.length];
      rows.push({ label: AT_THE_END + texts.splice(0, countFitting(texts, AT_THE_END)).join('; '), record, ...look });
    }
    return rows;
  });
}

function group(label: string, icon: string, children: TreeRow[]): TreeRow[] {
  return children.length > 0 ? [{ label, icon, id: label, children }] : [];
}

export function findingRows(doc: Doc): TreeRow[] {
  const { verdict, analysis } = doc.result;
  const roots = verdict.findings.filter(({ causedBy }) => causedBy === null);
  const faults = roots.filter(({ severity }) => severity !== 'info');
  const remarks = roots.filter(({ severity }) => severity === 'info').map((root) => findingRow(doc, root));
  const events = verdict.timeline.map(({ text, record, kind, time }) => ({
    label: `${analysis.incident.clockOf(time)} ${text}`,
    icon: EVENT_ICONS[kind],
    record,
  }));
  return [
    // Among several, an open root would push the others out of sight.
    ...faults.map((root) => findingRow(doc, root, faults.length === 1)),
    ...verdict.doubts.map(({ text, quote, at }): TreeRow => {
      const record = typeof at === 'number' ? at : undefined;
      return {
        label: text,
        description: quote ? fitted(doc, quote, record, ROW_CHARACTERS - text.length) : '',
        tooltip: withQuote(text, quote ? { text: quote } : undefined),
        icon: 'question',
        severity: 'warning',
        record,
      };
    }),
    ...stateRows(verdict, faults),
    ...siteLines(verdict).map((label) => ({ label, icon: 'mute' })),
    ...group('Timeline', 'history', events.length > 1 ? events : []),
    ...group('Remarks', 'info', remarks),
  ];
}

export function leadRows({ result }: Doc, finding: number): TreeRow[] {
  return (result.verdict.findings.at(finding)?.leads() ?? []).map((lead) => ({ ...lead, icon: 'arrow-small-right' }));
}
