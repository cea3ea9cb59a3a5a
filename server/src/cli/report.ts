import type { Analysis } from '../analysis/analysis';
import { verdictOf } from '../analysis/findings/verdict';
import { reportMarkdown, reportText } from '../report/prose';
import { type Report, reportOf } from '../report/report';
import { json, print, screen } from './output';

export interface ReportOptions {
  format: 'text' | 'markdown' | 'json';
  failOn?: 'error' | 'warning';
  all?: boolean;
}

const STALLS_AT_ONCE = 200;

/** One text of all stalls would cost more to collect than to write. */
function* asJson({ stalls, ...rest }: Report): Generator<string> {
  if (process.stdout.isTTY) return yield `${json({ ...rest, stalls: [...stalls] }, 2)}\n`;
  yield `${json(rest).slice(0, -1)},"stalls":[`;
  let batch = [];
  for (const stall of stalls) {
    if (batch.length === STALLS_AT_ONCE) {
      yield `${json(batch).slice(1, -1)},`;
      batch = [];
    }
    batch.push(stall);
  }
  yield `${json(batch).slice(1)}}\n`;
}

export async function printReport(analysis: Analysis, { format, failOn, all = false }: ReportOptions): Promise<void> {
  const verdict = verdictOf(analysis);
  const report = reportOf(analysis, verdict);
  if (failOn && (verdict.severity === 'error' || verdict.severity === failOn)) process.exitCode = 1;
  if (format === 'json') await print(asJson(report));
  else await print([format === 'markdown' ? reportMarkdown(report) : reportText(report, screen(all))]);
}
