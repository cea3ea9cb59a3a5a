// The one schema of rule files. Its descriptions are what an editor shows, and what docs/rules.md lists.
import { z } from 'zod';
import { CONDITIONS } from './conditions';

const text = z.string().min(1);
const texts = z.union([text, z.array(text)]);
const id = z.string().regex(/^[a-z\d][a-z\d.-]*$/, 'expected lower-case letters, digits and dashes');
const conditions = z.array(z.enum(CONDITIONS));
const flag = z.literal(true);
const phase = z.enum([
  'storage',
  'admission',
  'apis',
  'listening',
  'cacheSync',
  'election',
  'controllers',
  'bootstrap',
  'registration',
  'running',
  'shutdown',
]);

const RULE = z.strictObject({
  id: id.describe('Its name. It is part of the fingerprint of its findings, so keep it.'),

  match: text.describe('A query, as "klog-lens filter" takes. Put words that belong together in double quotes.'),
  message: texts.describe('The words that start the message. In a warning or an error they may stand anywhere.'),
  reason: text.describe('A pattern for why something failed. It may not depend on a digit, but for 401 and 403.'),
  action: text.describe('A pattern for what was being done. Its first group is the {object}.'),
  peer: text.describe('A pattern for who could not be reached.'),
  where: text.describe('A pattern that a message must match too.'),
  subject: text.describe('A pattern whose groups name what a message is about: its {subject}.'),

  severity: z.enum(['error', 'warning', 'info']).describe('How severe its finding is. One record is enough.'),
  harm: z.enum(['none', 'minor', 'major', 'critical']).describe('How much it matters if it lasts.'),
  scope: z.enum(['cluster', 'node', 'pod', 'object']).describe('What is at fault, if not the process that logs it.'),
  connection: z.enum(['refused', 'timeout', 'failed']).describe('The reason is about a peer, and how it failed.'),
  conditions: conditions.describe('What it shows to be wrong.'),
  ifSilent: z.enum(CONDITIONS).describe('A further condition, where the peer did not answer in time.'),
  inApiserver: id.describe('The peer that this is in an apiserver. Elsewhere it is unknown.'),
  transient: flag.describe('A healthy cluster shows it for a while as it starts or stops.'),
  graceSeconds: z.number().positive().describe('A healthy cluster can take this long to get over it.'),
  slowness: flag.describe('It tells of a wait, and is judged by how long that was.'),
  loggedOnce: flag.describe('It is logged when a state changes, and not for as long as that lasts.'),
  untilResolved: flag.describe('Silence does not end it. A success does, or the end of its process.'),
  commonplace: flag.describe("A node's daemons meet it all day in side tasks."),
  tolerable: flag.describe('By itself it does not count where a node is seen to be Ready.'),
  perReason: flag.describe('Each reason for which the action fails is a fault of its own.'),
  code: z.literal('auth-failed').describe('The code of its findings.'),
  fatal: flag.describe('The process exits after it.'),
  call: z
    .enum(['abandoned', 'gaveUp', 'error', 'timeout', 'etcd', 'panic'])
    .describe('It is one of the lines that a failed call leaves, and how that failed.'),

  resolvedBy: text.describe('A query for the record that shows it over. Without it, it ends as any failure does.'),
  resolves: conditions.describe('It is a success that ends these, for the pod or node that it names or its process.'),
  opens: phase.describe('The phase of a run that it begins.'),
  then: phase.describe('The phase that follows it.'),
  effect: z
    .enum([
      'flag',
      'starts',
      'version',
      'verbose',
      'serves',
      'listens',
      'showsClock',
      'begins',
      'finishes',
      'firstBoot',
      'bootstrapped',
      'service',
      'apiGroup',
      'cacheWait',
      'cacheSynced',
      'standsBy',
      'leads',
      'leaseFailed',
      'leaseLost',
      'electionLost',
      'namesDatastore',
      'namesRequest',
      'failedOpen',
      'repeatsFailedOpen',
      'failedClosed',
      'unauthenticated',
    ])
    .describe('What the analysis of runs and calls learns from it.'),

  name: text.describe('What a peer is called in a headline.'),
  headline: text.describe('What is broken, in a few words.'),
  means: text.describe("What the log's words mean, if that adds something to them."),
  check: texts.describe('The next step: a command in `backticks`, a place to look, or an http(s) address.'),
  fingerprint: text.describe('What stands for it in a fingerprint, if not its id. Baselines hold it: never change it.'),
  examples: texts.describe('Messages that it must match.'),
  counterexamples: texts.describe('Messages that it must not match.'),
});

const BUILT_IN_RULE = RULE.omit({ match: true, severity: true, resolvedBy: true })
  .partial()
  .required({ id: true, examples: true, counterexamples: true })
  .refine(
    ({ message, reason, action, peer }) => [message, reason, action, peer].filter(Boolean).length === 1,
    'expected exactly one of message, reason, action and peer',
  );

const SITE_RULE = RULE.pick({
  id: true,
  match: true,
  severity: true,
  means: true,
  resolvedBy: true,
  examples: true,
  counterexamples: true,
})
  .extend({ headline: RULE.shape.headline.max(110), check: text.describe(RULE.shape.check.description ?? '') })
  .partial()
  .required({ id: true, match: true, severity: true, headline: true });

const LINK = z.strictObject({
  id,
  causes: conditions,
  effects: conditions,
  witness: z.enum(['process', 'node', 'name', 'pod', 'member', 'server', 'port']),
  loggedBy: text.optional(),
  /** The cause and the effect are the same slowness, seen from two sides. */
  sameFault: flag.optional(),
  because: text,
});

const IGNORE = z.strictObject({
  match: RULE.shape.match,
  reason: text.describe('Why it is harmless here. Every report that ignores something says so.'),
  until: z.iso.date('expected a date such as 2027-06-01').optional().describe('The last day on which it holds.'),
});

export const BUILT_IN_FILE = z.strictObject({
  component: text.optional(),
  rules: z.array(BUILT_IN_RULE).default([]),
  links: z.array(LINK).default([]),
});

export const SITE_FILE = z.strictObject({
  version: z.literal(1).describe('The version of this format.'),
  rules: z.array(SITE_RULE).nullish().describe('Messages that mean something at this site.'),
  ignore: z.array(IGNORE).nullish().describe('Messages that are harmless at this site.'),
});

export type RuleEntry = Partial<z.infer<typeof RULE>> & { id: string };
export type Link = z.infer<typeof LINK>;

/** A file of rules, as the build hands it to the program. */
export interface RuleFile {
  source: string;
  component?: string;
  rules: RuleEntry[];
  links: Link[];
}
