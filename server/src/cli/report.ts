import type { Analysis } from '../analysis/analysis';
import { reportMarkdown, reportText } from '../report/prose';
import { reportOf, stallReports, type Report } from '../report/report';
import type { AnalysisResult } from '../service/result';
import { json, print, screen } from './output';

export interface ReportOptions {
  format: 'text' | 'markdown' | 'json';
  failOn?: 'error' | 'warning';
  all?: boolean;
}

const STALLS_AT_ONCE = 200;

/** One text of all stalls would cost more to collect than to write. */
function* asJson(report: Report, analysis: Analysis): Generator<string> {
  yield `${json(report).slice(0, -1)},"stalls":[`;
  for (let from = 0; from < analysis.stalls.length; from += STALLS_AT_ONCE)
    yield (from > 0 ? ',' : '') + json(stallReports(analysis, from, from + STALLS_AT_ONCE)).slice(1, -1);
  yield ']}\n';
}

export async function printReport(
  { analysis, verdict }: AnalysisResult,
  { format, failOn, all = false }: ReportOptions,
): Promise<void> {
  const report = reportOf(analysis, verdict);
  if (failOn && (verdict.severity === 'error' || verdict.severity === failOn)) process.exitCode = 1;
  if (format !== 'json')
    await print([format === 'markdown' ? reportMarkdown(report) : reportText(report, screen(all))]);
  else if (process.stdout.isTTY) await print([json({ ...report, stalls: stallReports(analysis) }, 2), '\n']);
  else await print(asJson(report, analysis));
}
