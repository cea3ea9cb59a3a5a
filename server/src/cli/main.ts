import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { MistakesError } from '../base/errors';
import { DEFAULT_SETTINGS, type Settings } from '../base/settings';
import { utcOffsetMsOf } from '../base/time';
import { clip, minorOf } from '../base/words';
import { siteRulesAt } from '../disk/site-file';
import type { FilterOptions } from './filter';
import { settingsOf } from './inputs';
import type * as Questions from './questions';
import { printReport } from './report';

const BAD_INPUT = 2;
const FILES = 'files, folders and archives, read as one incident; - is standard input';
const SORT_COLUMNS = ['count', 'failed', 'rejected', 'p50', 'p99', 'max', 'total'];

function checked<T>(parse: (text: string) => T, isValid: (value: T) => boolean, help: string): (text: string) => T {
  return (text) => {
    if (!isValid(parse(text))) throw new InvalidArgumentError(help);
    return parse(text);
  };
}

const positive = checked(Number, (value) => value > 0, 'Give a number of seconds above 0.');
const offset = checked(String, (text) => utcOffsetMsOf(text) !== undefined, 'Give it as +02:00 or -05:00.');
const release = checked(String, (text) => minorOf(text) >= 0, 'Give it as 1.32.');
const wholeNumber = checked(Number, (n) => Number.isInteger(n) && n >= 0, 'Give a whole number.');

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

function rulesOption(): Option {
  return new Option('--rules <file>', "a site's own rules, in place of the working folder's .klog-lens.yaml");
}

function withSettings(name: string, description: string): Command {
  const { slowCallSeconds, slowListSeconds, renewDeadlineSeconds } = DEFAULT_SETTINGS;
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
    )
    .option('--upgrade-to <release>', 'a request to an API that this release has removed is an error', release)
    .addOption(rulesOption())
    .hook('preAction', async (command) => {
      command.setOptionValue('site', await siteRulesAt(command.opts<{ rules?: string }>().rules));
    });
}

function analysing(name: string, description: string): Command {
  return withSettings(name, description)
    .option('--since <time>', "leave out what is before this time on the log's clock, such as 01:15 or 04-23T01:15:23")
    .option('--until <time>', 'leave out what is from this time on');
}

/** Loads these commands only when one is run, so that `report` starts sooner. */
function question<Name extends keyof typeof Questions>(name: Name): (typeof Questions)[Name] {
  return (async (...args: never[]) =>
    ((await import('./questions'))[name] as (...given: never[]) => Promise<void>)(...args)) as (typeof Questions)[Name];
}

const failOn = new Option('--fail-on <severity>', 'exit with 1 on a finding this severe; "unclear" counts doubts too');
analysing('report', 'the verdict, the findings and the runs')
  .argument('<path...>', FILES)
  .addOption(format('text', 'markdown', 'json', 'html', 'junit'))
  .addOption(failOn.choices(['error', 'warning', 'unclear']))
  .option('--baseline <file>', 'an earlier report or survey in JSON: --fail-on then counts only what is new or worse')
  .option('--all', 'show every finding, not only one screen of them')
  .option('--redact', 'replace addresses and the names of hosts and users, as the redact command does')
  .action(printReport);

analysing('messages', 'every record, folded by what it says')
  .argument('<path...>', FILES)
  .option('--where <query>', 'fold only the records that match')
  .option('--all', 'show every message, not only the first 40')
  .addOption(format('text', 'json'))
  .action(question('printMessages'));

analysing('traces', 'every Trace block, with its time, cause and client')
  .argument('<path...>', FILES)
  .option('--where <query>', 'only the blocks that match')
  .addOption(format('table', 'json', 'csv', 'perfetto', 'otlp'))
  .action(question('printTraces'));

analysing('filter', 'the records that match a query, as clean klog')
  .argument('<query>', 'such as "took>=1s client:kube-scheduler -is:noise"')
  .argument('<path...>', FILES)
  .option('--context <n>', 'also print this many records before and after each', wholeNumber, 0)
  .addOption(format('text', 'json'))
  // A query may begin with a minus.
  .allowUnknownOption()
  .addHelpText(
    'after',
    '\nTerms: text, "some text", /regex/, severity:, took>=, cause:, client:, resource:, object:, verb:, status:,\nuser:, namespace:, name:, subresource:, priority:, webhook:, reason:, finding:, template:, history:, source:, from:, component:, node:,\naudit-id:, after:, before:, is:, and any key of a structured record. All must hold; a,b is either; -term negates.',
  )
  .action(async (query: string, files: string[], options: FilterOptions, command: Command) => {
    const unknown = [query, ...files].find((argument) => /^--\w/.test(argument));
    if (unknown) command.error(`unknown option '${unknown}'`);
    await (await import('./filter')).printFiltered(query, files, options);
  });

analysing('stats', 'requests by group, with their failures and latency')
  .argument('<path...>', FILES)
  .option(
    '--by <keys>',
    'what to group by: time, a key of a query such as user, verb, resource or status, or any field of the records',
    (text) => [...new Set(text.split(',').map((key) => key.trim()))],
    ['client', 'verb'],
  )
  .option('--where <query>', 'count only the requests that match')
  .option('--bucket <duration>', 'the length of a bucket of time, such as 10s')
  .addOption(new Option('--sort <column>', 'the largest first').choices(SORT_COLUMNS))
  .option('--all', 'show every group, not only one screen of them')
  .addOption(format('table', 'json', 'csv'))
  .action(question('printStats'));

analysing('explain', 'all that is known of one request, line or finding')
  .argument('<what>', 'an audit-id, the id of a Trace, FILE:LINE or finding:N')
  .argument('<path...>', FILES)
  .addOption(format('text', 'json'))
  .action(question('printExplanation'));

analysing('history', 'who created, changed and deleted an object, and what was logged about it')
  .argument('<resource/name>', 'such as pods/cart or deploy/cart')
  .argument('<path...>', FILES)
  .option('-n, --namespace <namespace>', 'needed only if the name occurs in several')
  .addOption(format('text', 'json'))
  .action(question('printHistory'));

analysing('compare', 'two runs side by side')
  .argument('<a>')
  .argument('<b>')
  .option('--all', 'also show differences of under a second')
  .addOption(format('text', 'json'))
  .action(question('printComparison'));

analysing('survey', 'many runs side by side: the worst, the rare and the outliers')
  .argument('<path...>', 'each is an incident; one folder alone stands for its entries')
  .option('--all', 'show every incident and finding, with whole verdicts')
  .addOption(format('text', 'markdown', 'json', 'csv'))
  .action(question('printSurvey'));

program
  .command('rules')
  .description("all rules, the site's first; and whether their examples hold")
  .addOption(rulesOption())
  .addOption(format('text', 'json'))
  .action(question('printRules'));

program
  .command('redact')
  .description('a copy for a public bug report, without credentials, addresses and names')
  .argument('<path...>', FILES)
  .requiredOption('--output <folder>', 'a folder that is new or empty')
  .addOption(rulesOption().hideHelp())
  .action(async (paths: string[], { output }: { output: string }) =>
    (await import('./redact')).writeRedacted(paths, output),
  );

withSettings('mcp', 'the same questions as tools for an assistant, over standard input and output')
  .argument('<folder...>', 'nothing outside these is read')
  .action(async (folders: string[], options: Settings) =>
    (await import('../mcp/server')).serve(folders, settingsOf(options)),
  );

program
  .command('lsp')
  .description('the language server, for any editor')
  .requiredOption('--stdio', 'talk over standard input and output')
  .option('--clientProcessId <id>', 'exit when this process does')
  .action(async () => (await import('../lsp/server')).serve());

function fail(error: unknown): void {
  const lines =
    error instanceof MistakesError ? error.lines : error instanceof CommanderError ? [] : [(error as Error).message];
  for (const line of lines) process.stderr.write(`klog-lens: ${clip(line, 600)}\n`);
  process.exit(error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_INPUT);
}

// A reader such as head has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));
// All output is written by then. Exiting at once skips the slow freeing of the heap.
process.on('beforeExit', () => process.exit());
program.parseAsync().catch(fail);
