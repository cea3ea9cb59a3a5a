// The verdict on the logs of one cluster: its status, and in one line what matters most.

import type { Analysis } from '../analysis/analysis';
import { nameOfRun, processNameOf } from '../analysis/runs/summary';
import { groupBy, lastOf } from '../base/lists';
import { baseName, clip, counted, duration, joinParts, listed } from '../base/words';
import { APISERVER } from '../components/registry';
import type { Level } from '../components/terms';
import { diagnose, type Diagnosis, type DiagnosisOptions } from '../diagnosis/diagnosis';
import type { Doubt } from '../diagnosis/doubts';
import { Breadth, familyOf, isAlarm, worstOf } from '../diagnosis/episode';
import { isLoss } from '../incident/incident';
import { Harm } from '../knowledge/rule';
import { describeFindings, type ReportedFinding, withExtent, withQuote } from './findings';
import { MAX_QUOTE, type Quote, quoteOf, shortened } from './quote';
import { type StateLine, stateOf } from './state';
import { type Turn, turnsOf } from './turns';

const MAX_VERDICT = 320;
const MAX_DOUBTS = 20;

export interface ReportedDoubt {
  text: string;
  quote: string | null;
  /** Where it shows: at a record, or in a file that has none. */
  at: number | { file: string; line: number };
}

export interface Verdict extends Pick<Diagnosis, 'status' | 'errors'> {
  /** What matters most, without the log's words. */
  headline: string;
  text: string;
  /** The verdict after an opening, shortened so that both together fit. */
  textAfter: (opening: string) => string;
  /** The id of the finding that it is about. */
  leading: number | null;
  severity: Level;
  /** By impact, each root before its consequences. */
  findings: ReportedFinding[];
  doubts: ReportedDoubt[];
  state: StateLine[];
  timeline: Turn[];
}

function describeDoubt({ incident }: Analysis, doubt: Doubt, findings: readonly ReportedFinding[]): ReportedDoubt[] {
  if (doubt.kind === 'notUp') {
    const { run } = doubt;
    const phase = run.nameOf(lastOf(run.phases));
    const goal = run.component.role === 'tool' ? 'has finished' : `is up, in the phase "${phase}"`;
    const text = `the log ends before ${processNameOf(run)} ${goal}`;
    return [{ text, quote: quoteOf(incident, run.last) || null, at: run.last }];
  }
  if (doubt.kind === 'otherText') {
    const { file, line, text } = doubt;
    const quote = shortened(text, undefined, MAX_QUOTE);
    return [
      { text: `${clip(baseName(file), 50)} has an error near its end, in no known format`, quote, at: { file, line } },
    ];
  }
  if (doubt.kind === 'unread') {
    const { name, failure, reason } = doubt.file;
    const why = failure
      ? 'is in no known format, and tells of a failure'
      : reason === 'cutArchive'
        ? 'is cut short, so only part could be read'
        : 'could not be read';
    const quote = failure ? shortened(failure.text, undefined, MAX_QUOTE) : null;
    return [{ text: `${clip(baseName(name), 50)} ${why}`, quote, at: { file: name, line: failure?.line ?? 1 } }];
  }
  const finding = findings.find(({ episodes }) => episodes === doubt.finding.episodes);
  if (!finding) return [];
  const { headline, quote, records, record } = finding;
  const last = lastOf(records);
  if (doubt.kind === 'inStall') return [{ text: 'the log ends during a stall', quote: null, at: last }];
  const why = {
    atTheEnd: 'too little follows to tell whether it is over',
    unanswered: 'no success shows that it is over',
    untilStop: 'it failed until its process was stopped',
  }[doubt.kind];
  if (isAlarm(finding)) return [{ text: `${headline}: ${why}`, quote: null, at: last }];
  return [{ text: withExtent(finding), quote: quote?.text ?? null, at: quote?.record ?? record }];
}

/** An all-clear names what it rests on, and what the log could not have shown. */
function allClear(
  { runs, incident, settings }: Analysis,
  findings: readonly ReportedFinding[],
  state: readonly StateLine[],
  ignored: number,
): [headline: string, text: string] {
  const scope = findings.some(({ code }) => code === 'input-skipped') ? ' in what could be read' : '';
  const besides = ignored > 0 ? `, besides ${counted(ignored, 'ignored record')}` : '';
  const hadErrors = findings.some(({ harm, policy }) => harm > Harm.None && policy.name !== 'attempt');
  const headline = `${hadErrors ? 'no lasting harm shows' : 'no failure is logged'}${scope}${besides}`;
  const hasNodes = state.some(({ subject }) => subject === 'nodes');
  const served =
    runs.lives.length === 1 &&
    runs.all.findLast(({ servingAfterMs, servesApi }) => servesApi && servingAfterMs !== null);
  const grounds = state
    .filter(({ subject }) => !(hasNodes && subject === 'control plane'))
    .map(({ subject, text }) =>
      subject === 'control plane' && served
        ? `${nameOfRun(served)} was serving after ${duration(served.servingAfterMs ?? 0)}`
        : text,
    );
  if (settings.upgradeTo) grounds.push(`no client used an API that ${settings.upgradeTo} has removed`);
  const mayBeQuiet = runs.all.some(
    ({ component, version, hasTraces, isVerbose }) => component === APISERVER && !version && !hasTraces && !isVerbose,
  );
  const slow = findings.find(({ kind, conditions }) => kind === 'stall' && !conditions.includes('clientStall'));
  const latency = slow
    ? `within its latency target, ${slow.headline}`
    : (findings.find(({ code }) => code === 'traces-off')?.headline ??
      (mayBeQuiet && incident.requests.length === 0 && 'from 1.31 an apiserver logs slow calls only at -v=2'));
  const isDump = runs.all.some(({ process }) => process.isInSnapshot);
  const caveat = !isDump && latency && (served ? latency.replace(nameOfRun(served), 'it') : latency);
  return [headline, joinParts('; ', joinParts(': ', headline, listed(grounds, 5)), caveat)];
}

/** If a command failed because of the leading finding, the headline opens with that command. */
function headlineOf(findings: readonly ReportedFinding[], lead: ReportedFinding): string {
  const command = familyOf(findings, lead).find((finding) => finding !== lead && finding.breadth === Breadth.Command);
  if (!command) return lead.headline;
  const [tool] = command.headline.split(' ');
  const cause = lead.headline.replace(/^\S+(?= could| can)/, (who) => (who === tool ? 'it' : who));
  return `${command.headline.split(':')[0]}: ${cause}`;
}

/** Files that could not be read might have changed the verdict. */
function lossOf({ incident }: Analysis): string {
  const lost = incident.skippedFiles.filter(isLoss);
  if (lost.length === 0) return '';
  const what = lost.length > 1 ? `${counted(lost.length, 'file')} are` : `${clip(baseName(lost[0].name), 40)} is`;
  return `; only part could be read, since ${what} cut short or damaged`;
}

export function* judge(analysis: Analysis, options: DiagnosisOptions = {}): Generator<number, Verdict> {
  const diagnosis = yield* diagnose(analysis, options);
  const { status, course, errors } = diagnosis;
  const findings = yield* describeFindings(diagnosis);
  const all = diagnosis.doubts.flatMap((doubt) => describeDoubt(analysis, doubt, findings));
  const doubts = groupBy(all, ({ text, quote }) => text + quote)
    .map(([first]) => first)
    .slice(0, MAX_DOUBTS);
  const state = stateOf(course, findings);
  const ignored = options.site?.ignored.reduce((sum, { records }) => sum + records, 0) ?? 0;
  const lead = findings.find(isAlarm);
  const doubt = lead ? undefined : doubts.at(0);
  const [headline, words] = lead
    ? [headlineOf(findings, lead), lead.quote ? lead.headline : withExtent(lead)]
    : doubt
      ? [doubt.text, doubt.text]
      : allClear(analysis, findings, state, ignored);
  const next = lead?.then.at(0);
  const quote: Partial<Quote> = lead?.quote ?? next?.quote ?? { text: doubt?.quote ?? undefined };
  const then = next ? `; then ${next.text}` : '';
  const textAfter = (opening: string): string => {
    const loss = doubt && typeof doubt.at !== 'number' ? '' : lossOf(analysis);
    const start = clip(opening + words + (lead?.quote ? '' : then), MAX_VERDICT - loss.length);
    const room = MAX_VERDICT - start.length - loss.length - ': “”'.length;
    const reason = quote.record === undefined ? undefined : analysis.incident.failureOf(quote.record).reason?.pattern;
    const text =
      quote.text && room >= 40 ? (quote.text.length > room ? shortened(quote.text, reason, room) : quote.text) : '';
    const quoted = withQuote(start, text ? { text } : undefined);
    return quoted + (lead?.quote && (quoted + then + loss).length <= MAX_VERDICT ? then : '') + loss;
  };
  return {
    status,
    headline,
    text: textAfter(''),
    textAfter,
    leading: lead?.id ?? null,
    severity: worstOf(findings.map(({ severity }) => severity)),
    findings,
    doubts,
    errors,
    state,
    timeline: turnsOf(course, findings),
  };
}
