// The commands that put one question to the API and print its answer.
import { MistakesError } from '../base/errors';
import { tableLines } from '../base/text';
import { siteRulesAt } from '../disk/site-file';
import { counted, printable } from '../base/words';
import { surveyEntries } from '../disk/incident-inputs';
import { comparisonText } from '../print/comparison';
import { csv } from '../print/csv';
import { explanationText } from '../print/explanation';
import { historyText } from '../print/history';
import { jsonWithList } from '../print/json';
import { page } from '../print/lines';
import { messageBlocks, messagesNote } from '../print/messages';
import { MEASURES, statisticsRows, statisticsText } from '../print/statistics';
import { surveyMarkdown, surveyRows, surveyText } from '../print/survey';
import { perfetto, tracesCsv, tracesText } from '../print/traces';
import { api } from '../service/api';
import type { Side } from '../service/operations/compare';
import { analyse, type Options, settingsOf } from './inputs';
import { print, printJson, printNote, progressLine, screen } from './output';

type StatsOptions = Options & { by: string[]; bucket?: string; sort?: string };
type HistoryOptions = Options & { namespace?: string };

const TERMINAL_ROWS = 40;
const ZONE_ASSUMED = "klog's times have no zone, so they were taken to be UTC. If they are not, give --utc-offset.";
const SEE_ALL = 'Add --all to see them.';

export async function printTraces(paths: string[], options: Options): Promise<void> {
  const { format, where } = options;
  const result = await analyse(paths, options);
  if (format === 'perfetto') return print(perfetto(await api.traceEvents({}, result, where)));
  if (format === 'otlp') {
    const { isZoneAssumed, hint, blocks } = await api.spans({}, result, where);
    printNote(isZoneAssumed ? ZONE_ASSUMED : hint);
    return print((await import('../print/otlp')).otlp(blocks));
  }
  const { fileCount, hint, traces } = await api.traces({}, result, { where, withSteps: format === 'json' });
  printNote(hint);
  if (format === 'json') return print(jsonWithList({}, 'traces', traces));
  return print(format === 'csv' ? tracesCsv(traces) : hint ? [] : tracesText(traces, fileCount > 1));
}

export async function printStats(paths: string[], options: StatsOptions): Promise<void> {
  const { by, all, format } = options;
  const key = MEASURES.find((measure) => measure.replace('Ms', '') === options.sort);
  const sort = key && { key, isDescending: true };
  const limit = format === 'table' && process.stdout.isTTY && !all && !by.includes('time') ? TERMINAL_ROWS : undefined;
  const stats = await api.stats({}, await analyse(paths, options), { ...options, sort, limit });
  if (format === 'json') return printJson({ basis: stats.basis }, ['groups', stats.groups]);
  return print(format === 'csv' ? csv(statisticsRows(stats)) : statisticsText(stats, SEE_ALL));
}

export async function printMessages(paths: string[], options: Options): Promise<void> {
  const { where, format, all } = options;
  const limit = format === 'text' && !all ? TERMINAL_ROWS : undefined;
  const found = await api.messages({}, await analyse(paths, options), { where, limit });
  if (format === 'json') return printJson({ records: found.records, messages: found.messages });
  const left = found.omitted > 0 ? `Not shown: the last ${counted(found.omitted, 'message')}. ${SEE_ALL}\n` : '';
  return print([...messageBlocks(found, screen()), `\n${left}${printable(messagesNote(found))}\n`]);
}

export async function printExplanation(what: string, paths: string[], options: Options): Promise<void> {
  const explanation = await api.explain({}, await analyse(paths, options), what);
  return options.format === 'json' ? printJson(explanation) : print(explanationText(explanation, screen().columns));
}

export async function printHistory(object: string, paths: string[], options: HistoryOptions): Promise<void> {
  const history = await api.history({}, await analyse(paths, options), object, options.namespace);
  if (options.format === 'text') return print(historyText(history));
  return printJson({ ...history, history: history.history.map(({ record: _, ...entry }) => entry) });
}

export async function printComparison(a: string, b: string, options: Options): Promise<void> {
  const sideOf = async (path: string): Promise<Side> => api.side({}, await analyse([path], options));
  const comparison = await api.compare({}, await sideOf(a), await sideOf(b));
  if (options.format === 'json') return printJson(comparison);
  return print(comparisonText(comparison, Math.min(120, screen().columns), options.all));
}

export async function printSurvey(paths: string[], options: Options): Promise<void> {
  const { format, since, until, all } = options;
  const entries = await surveyEntries(paths);
  const progress = progressLine(counted(entries.length, 'incident'));
  const request = { entries, settings: settingsOf(options), since, until };
  const survey = await api.survey({ onProgress: progress.show }, request).finally(progress.clear);
  if (format === 'json') return printJson(survey);
  if (format === 'csv') return print(csv(surveyRows(survey)));
  return print(format === 'markdown' ? surveyMarkdown(survey) : surveyText(survey, screen(all), SEE_ALL));
}

export async function printRules({ rules: path, format }: { rules?: string; format: string }): Promise<void> {
  const [site, { listRules, tryBuiltIn }] = await Promise.all([siteRulesAt(path, true), api.rules()]);
  const failed = tryBuiltIn();
  if (failed.length > 0) throw new MistakesError(failed);
  const rules = listRules(site);
  const { ignores = [], source = '' } = site ?? {};
  if (format === 'json') return printJson({ rules, ignores });
  const rows = rules.map((rule) => [rule.id, rule.kind, rule.source]);
  const ofIgnores = ignores.map(({ match, expired }) => [match, expired ? 'expired ignore' : 'ignore', source]);
  const table = [['ID', 'KIND', 'SOURCE'], ...rows.toSpliced(site?.rules.length ?? 0, 0, ...ofIgnores)];
  return print(page(tableLines(table), `${rules.length} rules; all their examples hold.`));
}
