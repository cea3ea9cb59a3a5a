import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { DIMENSIONS, type Dimension } from '../analysis/requests/statistics';
import { DEFAULT_SETTINGS, settingsFrom, type Settings } from '../analysis/settings';
import { utcOffsetMsOf } from '../base/time';
import { clip, listed } from '../base/words';
import { compare, sideOfComparison, type Side } from '../diagnosis/compare';
import { durationOf } from '../records/duration';
import { comparisonText } from '../report/comparison';
import { SCHEMA_VERSION } from '../report/report';
import type { HistoryOptions } from './history';
import { analyse } from './inputs';
import { json, print } from './output';
import { printReport, type ReportOptions } from './report';
import type { StatsOptions } from './stats';
import type { TRACE_FORMATS } from './traces';

const BAD_INPUT = 2;
const FILES = 'files, folders and archives, read as one incident; - is standard input';

function checked<T>(parse: (text: string) => T, isValid: (value: T) => boolean, help: string): (text: string) => T {
  return (text) => {
    if (!isValid(parse(text))) throw new InvalidArgumentError(help);
    return parse(text);
  };
}

const positive = checked(Number, (value) => value > 0, 'Give a number of seconds above 0.');

function format(...choices: string[]): Option {
  return new Option('--format <format>', 'what to print').choices(choices).default(choices[0]);
}

const program = new Command('klog-lens')
  .description('Says what went wrong in a Kubernetes control-plane log, for whom and why.')
  .version(version)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(`klog-lens: ${clip(text.replace(/^error: /, ''), 400)}\n`) })
  .addHelpText('after', '\nExit status: 0 done, 1 a --fail-on threshold was met, 2 bad usage or unreadable input.');

function analysing(name: string, description: string): Command {
  const { slowCallSeconds, slowListSeconds, renewDeadlineSeconds } = DEFAULT_SETTINGS;
  const offset = checked(String, (text) => utcOffsetMsOf(text) !== undefined, 'Give it as +02:00 or -05:00.');
  return program
    .command(name)
    .description(description)
    .option('--slow-call-seconds <n>', 'a call on one object is a warning from here', positive, slowCallSeconds)
    .option('--slow-list-seconds <n>', 'a list is a warning from here', positive, slowListSeconds)
    .option('--renew-deadline-seconds <n>', "the leaders' renew deadline", positive, renewDeadlineSeconds)
    .option(
      '--utc-offset <offset>',
      "the zone of klog's local time, such as +02:00, to line it up with audit logs",
      offset,
    );
}

analysing('report', 'the verdict, the findings and the runs')
  .argument('<path...>', FILES)
  .addOption(format('text', 'markdown', 'json'))
  .addOption(new Option('--fail-on <severity>', 'exit with 1 on a finding this severe').choices(['error', 'warning']))
  .option('--all', 'show every finding, not only one screen of them')
  .action(async (files: string[], options: Settings & ReportOptions) =>
    printReport(await analyse(files, settingsFrom(options)), options),
  );

analysing('traces', 'every Trace block, with its time, cause and client')
  .argument('<path...>', FILES)
  .addOption(format('table', 'json', 'csv', 'perfetto'))
  .action(async (files: string[], options: Settings & { format: keyof typeof TRACE_FORMATS }) => {
    const { printTraces } = await import('./traces');
    await printTraces((await analyse(files, settingsFrom(options))).analysis, options.format);
  });

analysing('filter', 'the records that match a query, as clean klog')
  .argument('<query>', 'such as "took>=1s client:kube-scheduler -is:noise"')
  .argument('<path...>', FILES)
  .option(
    '--context <n>',
    'also print this many records before and after each',
    checked(Number, (n) => Number.isInteger(n) && n >= 0, 'Give a whole number.'),
    0,
  )
  // A query may begin with a minus.
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nTerms: text, "some text", /regex/, severity:, took>=, cause:, client:, resource:, object:, verb:, status:,\nuser:, namespace:, name:, subresource:, priority:, webhook:, reason:, finding:, source:, from:, component:, node:,\naudit-id:, after:, before:, is:, and any key of a structured record. All must hold; a,b is either; -term negates.',
  )
  .action(async (query: string, files: string[], options: Settings & { context: number }, command: Command) => {
    const unknown = [query, ...files].find((argument) => /^--\w/.test(argument));
    if (unknown) command.error(`unknown option '${unknown}'`);
    const { printFiltered } = await import('./filter');
    await printFiltered(query, files, options.context, settingsFrom(options));
  });

analysing('stats', 'requests by group, with their failures and latency')
  .argument('<path...>', FILES)
  .option(
    '--by <keys>',
    `what to group by: ${DIMENSIONS.join(', ')}`,
    checked(
      (text) => [...new Set(text.split(',').map((key) => key.trim()))] as Dimension[],
      (keys) => keys.every((key) => DIMENSIONS.includes(key)),
      `Choose from ${listed(DIMENSIONS, 20)}.`,
    ),
    ['client', 'verb'],
  )
  .option('--where <query>', 'count only the requests that match')
  .option(
    '--bucket <duration>',
    'the length of a bucket of time, such as 10s',
    checked(durationOf, (ms) => ms >= 1, 'Give it as 10s or 5m.'),
  )
  .addOption(
    new Option('--sort <column>', 'the largest first').choices([
      'count',
      'failed',
      'rejected',
      'p50',
      'p99',
      'max',
      'total',
    ]),
  )
  .option('--all', 'show every group, not only one screen of them')
  .addOption(format('table', 'json', 'csv'))
  .action(async (files: string[], options: Settings & StatsOptions) =>
    (await import('./stats')).printStats(files, settingsFrom(options), options),
  );

analysing('explain', 'all that is known of one request or line')
  .argument('<what>', 'an audit-id, the id of a Trace, or FILE:LINE')
  .argument('<path...>', FILES)
  .action(async (what: string, files: string[], options: Settings) =>
    (await import('./explain')).printExplanation(what, files, settingsFrom(options)),
  );

analysing('history', 'who created, changed and deleted an object, and what was logged about it')
  .argument('<resource/name>', 'such as pods/cart or deploy/cart')
  .argument('<path...>', FILES)
  .option('-n, --namespace <namespace>', 'needed only if the name occurs in several')
  .addOption(format('text', 'json'))
  .action(async (object: string, files: string[], options: Settings & HistoryOptions) =>
    (await import('./history')).printHistory(object, files, settingsFrom(options), options),
  );

analysing('compare', 'two runs side by side')
  .argument('<a>')
  .argument('<b>')
  .addOption(format('text', 'json'))
  .action(async (a: string, b: string, options: Settings & { format: string }) => {
    const sideOf = async (path: string): Promise<Side> => {
      const { analysis, verdict } = await analyse([path], settingsFrom(options));
      return sideOfComparison(analysis, verdict);
    };
    const comparison = compare(await sideOf(a), await sideOf(b));
    await print([
      options.format === 'json'
        ? `${json({ schemaVersion: SCHEMA_VERSION, ...comparison }, 2)}\n`
        : comparisonText(comparison),
    ]);
  });

program
  .command('lsp')
  .description('the language server, for any editor')
  .requiredOption('--stdio', 'talk over standard input and output')
  .option('--clientProcessId <id>', 'exit when this process does')
  .action(async () => (await import('../lsp/server')).serve());

function fail(error: unknown): void {
  if (!(error instanceof CommanderError)) process.stderr.write(`klog-lens: ${clip((error as Error).message, 600)}\n`);
  process.exit(error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT);
}

// A reader such as head has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));
// All is written by then, and a plain exit would first take the heap apart.
process.on('beforeExit', () => process.exit());
program.parseAsync().catch(fail);
