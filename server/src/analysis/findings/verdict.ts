import { rowsWith } from '../../base/lists';
import { counted, duration, figure } from '../../base/words';
import { APISERVER } from '../../components/apiserver/component';
import { UNKNOWN } from '../../components/registry';
import type { Level } from '../../components/terms';
import type { Analysis } from '../analysis';
import { nameOfRun } from '../runs/summary';
import { authFindings, failedCallFindings, throttledFindings } from './failures';
import { byImpact, Rank, worstOf, type Finding } from './finding';
import { leaseFindings } from './leases';
import { messageFindings } from './messages';
import { readingFindings } from './reading';
import { runFindings } from './runs';
import { stallFindings } from './stalls';
import { webhookFindings } from './webhooks';

const MAX_FINDINGS = 200;

export interface Verdict {
  /** The one sentence that says most. */
  text: string;
  severity: Level;
  /** By impact. */
  findings: Finding[];
}

const FINDERS = [
  runFindings,
  stallFindings,
  failedCallFindings,
  webhookFindings,
  leaseFindings,
  throttledFindings,
  authFindings,
  messageFindings,
];

/** Silence is not health: only what the log could have shown is ruled out. */
function allClear({ runs }: Analysis, findings: Finding[]): string {
  const damage = findings.find(({ code }) => code === 'input-skipped');
  if (damage) return `No slow or failed call is in what could be read. ${damage.message}`;
  const quiet = findings.find(({ code }) => code === 'traces-off');
  if (quiet) return `No failure is logged. ${quiet.message}`;
  const run = runs.all.find(({ servingAfterMs }) => servingAfterMs !== null);
  const start = run ? ` ${nameOfRun(run)} was serving after ${duration(run.servingAfterMs ?? 0)}.` : '';
  const mayBeQuiet = runs.all.some(
    ({ component, version, hasTraces, isVerbose }) =>
      [APISERVER, UNKNOWN].includes(component) && !version && !hasTraces && !isVerbose,
  );
  return `No slow or failed call is logged${mayBeQuiet ? ', though from 1.31 slow calls are logged only at -v=2' : ''}.${start}`;
}

/** What would change how the worst finding is read. */
function caveat({ stalls, calls }: Analysis, top: Finding, findings: Finding[]): string {
  if (findings.some(({ code }) => code === 'input-repeated')) return ' Some records occur twice, and count twice.';
  const stall = top.code === 'slow-call' ? stalls.of(calls.of(top.record)) : undefined;
  if (stall !== undefined) {
    const alike = rowsWith(stalls.cause, [stalls.cause[stall]], 0, stalls.length).length;
    return alike > 4 ? ` It is the worst of ${figure(alike)} such stalls.` : '';
  }
  return stalls.length === 0 && findings.some(({ code }) => code === 'traces-off')
    ? ' Slow calls are not logged below -v=2.'
    : '';
}

/** A lone call that was slow and failed is told once. */
function withoutEchoes(findings: Finding[]): Finding[] {
  const failures = new Set(findings.filter(({ code }) => code === 'failed-call').map(({ message }) => message));
  return findings.filter(({ code, message }) => code !== 'slow-call' || !failures.has(message));
}

export function verdictOf(analysis: Analysis): Verdict {
  const all = withoutEchoes(
    [...FINDERS.flatMap((find) => find(analysis)), ...readingFindings(analysis.incident)].sort(byImpact),
  );
  const findings = all.slice(0, MAX_FINDINGS);
  if (all.length > MAX_FINDINGS) {
    const message = `Only the ${MAX_FINDINGS} weightiest findings are listed; at least ${counted(all.length - MAX_FINDINGS, 'lesser one is', 'lesser ones are')} not.`;
    findings.push({
      code: 'more-problems',
      severity: 'info',
      count: all.length - MAX_FINDINGS,
      record: 0,
      message,
      rank: Rank.Remark,
      weight: 0,
    });
  }
  const top = findings.find(({ severity, code }) => severity !== 'info' || code === 'slow-call');
  return {
    text: top ? top.message + caveat(analysis, top, findings) : allClear(analysis, findings),
    severity: worstOf(findings.map(({ severity }) => severity)),
    findings,
  };
}
