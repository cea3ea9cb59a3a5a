import type { Analysis } from '../analysis/analysis';
import { verdictOf } from '../analysis/findings/verdict';
import { reportMarkdown, reportText } from '../report/prose';
import { reportOf } from '../report/report';
import { json, print, screen } from './output';

export interface ReportOptions {
  format: 'text' | 'markdown' | 'json';
  failOn?: 'error' | 'warning';
  all?: boolean;
}

export async function printReport(analysis: Analysis, { format, failOn, all = false }: ReportOptions): Promise<void> {
  const verdict = verdictOf(analysis);
  const report = reportOf(analysis, verdict);
  if (failOn && (verdict.severity === 'error' || verdict.severity === failOn)) process.exitCode = 1;
  await print([
    format === 'json'
      ? `${json(report, process.stdout.isTTY ? 2 : undefined)}\n`
      : format === 'markdown'
        ? reportMarkdown(report)
        : reportText(report, screen(all)),
  ]);
}
