import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync } from 'node:fs';
import { UnreadableInputError } from '../base/errors';
import { problemOf } from '../disk/unpacker';
import { reportMarkdown } from '../print/report-markdown';
import { type FailOn, failsGate } from '../print/report-parts';
import { reportText } from '../print/report-text';
import { api } from '../service/api';
import type { ReportRequest } from '../service/operations/report';
import { analyse, type Options } from './inputs';
import { print, printJson, screen } from './output';

interface ReportOptions extends Options {
  failOn?: FailOn;
  baseline?: string;
  redact?: boolean;
}

function baselineAt(name: string): ReportRequest['baseline'] {
  try {
    return { name, text: legacyHookDecode(readFileSync(name)) };
  } catch (error) {
    const advice = 'make a baseline with: klog-lens report PATH --format json';
    throw new UnreadableInputError(name, `${problemOf(error)}; ${advice}`);
  }
}

export async function printReport(paths: string[], options: ReportOptions): Promise<void> {
  const { format, failOn, redact } = options;
  const baseline = options.baseline === undefined ? undefined : baselineAt(options.baseline);
  const result = await analyse(paths, options);
  const shown = redact ? await (await import('./redact')).redactorOf(result, paths) : <T>(answer: T): T => answer;
  const { stalls, ...report } = shown(await api.report({}, result, { baseline }));
  if (failOn && failsGate(report, failOn)) process.exitCode = 1;
  if (format === 'text') return print(reportText(report, screen(options.all), failOn));
  if (format === 'markdown') return print(reportMarkdown(report, failOn));
  if (format === 'json') return printJson(report, ['stalls', stalls]);
  if (format === 'junit') return print((await import('../print/junit')).reportJunit(report, failOn ?? 'warning'));
  const { reportHtml, PICTURE_PIXELS } = await import('../print/html');
  return print(reportHtml(report, shown(await api.timeline({}, result, { pixels: PICTURE_PIXELS }))));
}
