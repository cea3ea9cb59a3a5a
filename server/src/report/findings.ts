// Gives each finding its parts, its number and its fingerprint.

import type { Analysis } from '../analysis/analysis';
import { concatenated, descendingBy, groupBy } from '../base/lists';
import { clip, counted, joinParts, listed } from '../base/words';
import { CAUSE_NAMES } from '../components/terms';
import type { HarmSummary } from '../diagnosis/baseline';
import type { Course } from '../diagnosis/course';
import { type Diagnosis, recordsBehind } from '../diagnosis/diagnosis';
import { Breadth, type EpisodeKind, familyOf, type Finding, isAlarm } from '../diagnosis/episode';
import { fingerprintsOf, particularsOf } from '../diagnosis/fingerprint';
import { Harm, saysWhy } from '../knowledge/rule';
import { deprecationParts } from './parts/deprecations';
import { extentOf } from './parts/extent';
import { loggedParts, siteParts } from './parts/logged';
import { contextOf, type Lead, MAX_HEADLINE, MAX_LEADS, namesOf, type Parts, type PartsOf } from './parts/parts';
import { idlePodParts, podParts } from './parts/pods';
import { heavyListParts, stallParts } from './parts/stalls';
import { webhookParts } from './parts/webhooks';
import type { Quote } from './quote';
import * as requests from './parts/requests';
import * as runs from './parts/runs';

const MAX_NOTE = 400;

const PARTS_BY_KIND: Partial<Record<EpisodeKind, PartsOf>> = {
  logged: loggedParts,
  site: siteParts,
  pod: podParts,
  idlePod: idlePodParts,
  stall: stallParts,
  heavyLists: heavyListParts,
  failedCalls: requests.failedCallParts,
  throttled: requests.throttledParts,
  evictions: requests.evictionParts,
  refused: requests.refusedParts,
  unauthenticated: requests.unauthenticatedParts,
  writeFight: requests.writeFightParts,
  deprecatedApi: deprecationParts,
  webhook: webhookParts,
  lease: runs.leaseParts,
  deaths: runs.deathParts,
  unfinished: runs.unfinishedParts,
  restarts: runs.restartParts,
  stops: runs.stopParts,
  vanished: runs.vanishedParts,
  downtime: runs.downtimeParts,
  slowShutdown: runs.slowShutdownParts,
  unsynced: runs.unsyncedParts,
  start: runs.startParts,
};

function partsOf(course: Course, finding: Finding): Parts {
  const parts = PARTS_BY_KIND[finding.kind]?.(finding, contextOf(course, finding));
  if (!parts) return { ...finding.note, headline: clip(finding.note?.headline ?? '', MAX_NOTE) };
  const extent = parts.extent ?? extentOf(course, finding, parts.often);
  return { ...parts, headline: clip(parts.headline, MAX_HEADLINE), extent };
}

/** One row of what followed from a finding. */
export interface Consequence {
  text: string;
  quote?: Quote;
}

export interface ReportedFinding extends Finding, Omit<Parts, 'then' | 'record' | 'count' | 'hit' | 'leads'> {
  /** Its place in the list, from 1. */
  id: number;
  /** The id of its cause. */
  causedBy: number | null;
  /** Its headline, its extent and its quote. */
  message: string;
  /** All that followed from it, the weightiest first. */
  then: Consequence[];
  /** Who suffered from it or from what followed. */
  hit: string[];
  leads: () => Lead[];
  fingerprint: string;
  workloadFingerprints: string[];
  particulars: string[];
  /** How often it came, and its count for each minute of its log. */
  episodeCount: number;
  perMinute: number | null;
  /** How long its longest call took, if it is a stall. */
  worstMs: number | null;
  /** Its code and its subject, for comparing two reports. */
  name: string;
  /** The records that it rests on, with all the records of their calls. */
  behind(): number[];
  /** What its cluster is called, in logs of several. */
  cluster?: string;
}

/** A quote this short holds little but its reason. */
const BARE_LENGTH = 45;

export function withQuote(text: string, quote: { text: string } | undefined): string {
  return quote ? `${text}: “${quote.text}”` : text;
}

export function withExtent({ headline, extent }: Pick<Parts, 'headline' | 'extent'>): string {
  return extent ? `${headline} (${extent})` : headline;
}

/** What a baseline, a survey and a comparison keep of a finding. */
export function summaryOf(finding: ReportedFinding): HarmSummary {
  const { fingerprint, workloadFingerprints, particulars, severity, end, count, episodeCount, perMinute, worstMs } =
    finding;
  const message = withQuote(finding.headline, finding.quote);
  return {
    fingerprint,
    workloadFingerprints,
    particulars,
    severity,
    ongoing: !end,
    count,
    episodes: episodeCount,
    perMinute,
    worstMs,
    message,
  };
}

function leadsOf({ incident }: Analysis, { records }: Finding): Lead[] {
  return records.slice(0, MAX_LEADS).map((record, i) => ({
    record,
    label: `${incident.clockOf(incident.records.time[record], true)}, ${i === 0 ? 'first' : 'again'}`,
  }));
}

/** Leases that failed alike are one row, and so are failed calls. */
function rowOf(alike: readonly ReportedFinding[], hasWords: (finding: ReportedFinding) => boolean): Consequence {
  const [{ kind, conditions, cause }] = alike;
  // A stall does not cause the slowness that etcd logs at that time.
  const headline = `${cause?.link.sameFault && cause.finding.kind === 'stall' ? 'meanwhile, ' : ''}${alike[0].headline}`;
  const quote = hasWords(alike[0]) ? alike[0].quote : undefined;
  const leases = listed(alike.map(({ about = '' }) => clip(about.replace(/^kube-system\//, ''), 50)));
  if (alike.length === 1 || (kind !== 'lease' && kind !== 'failedCalls')) return { text: headline, quote };
  const calls = alike.reduce((sum, { count }) => sum + count, 0);
  if (kind === 'failedCalls') return { text: `${counted(calls, 'call')} failed`, quote };
  if (!conditions.includes('leaseLost')) return { text: `the leases of ${leases} were at risk` };
  const haveExited = alike.every((lost) => lost.headline.endsWith(' exited'));
  return { text: `${leases} lost their leases${haveExited ? ' and exited' : ''}`, quote };
}

function consequencesOf({ incident }: Analysis, [root, ...rest]: readonly ReportedFinding[]): Consequence[] {
  // Leave out minor errors, which follow any fault, and the stalls that a finding on heavy lists already counts.
  const isLeftOut = ({ kind, conditions, observation, harm }: ReportedFinding): boolean =>
    (kind === 'logged' && observation?.basis !== 'fault' && (conditions.includes('sideEffect') || harm < Harm.Major)) ||
    (root.kind === 'heavyLists' && kind === 'stall');
  // A consequence is quoted only if its words name another fault, or say more than a timeout.
  const hasWords = ({ kind, observation, quote }: ReportedFinding): boolean => {
    const reason = quote && incident.failureOf(quote.record).reason;
    const isBare = reason !== undefined && !saysWhy(reason) && (quote?.text.length ?? 0) < BARE_LENGTH;
    if (quote?.text.slice(-20) === root.quote?.text.slice(-20)) return false;
    if (kind === 'lease') return !root.quote || root.observation?.basis !== 'fault';
    if (observation?.basis === 'fault') return !root.quote || root.observation?.basis !== 'fault' || !root.waits;
    return (!root.quote || kind === 'deaths') && !isBare;
  };
  const keyOf = ({ kind, conditions, headline, observation }: ReportedFinding): string =>
    kind === 'lease' || kind === 'failedCalls' || (observation?.basis === 'fault' && conditions.length > 0)
      ? `${kind} ${conditions.join()}`
      : headline.replace(/\d[\d,.]*/g, '');
  const order = descendingBy<ReportedFinding>(
    ({ breadth }) => breadth === Breadth.Command,
    // What happened to etcd or a node shows how the rest came about.
    ({ observation, waits }) => observation?.basis === 'fault' && !waits,
    ({ severity }) => severity === 'error',
  );
  const shown = rest.filter((finding) => isAlarm(finding) && !isLeftOut(finding)).sort(order);
  return groupBy(shown, keyOf).map((alike) => rowOf(alike, hasWords));
}

export function* describeFindings({ findings: all, course }: Diagnosis): Generator<number, ReportedFinding[]> {
  const { analysis } = course;
  const { stalls, span } = analysis;
  const minutes = (span[1] - span[0]) / 60_000;
  const findings: ReportedFinding[] = [];
  for (const finding of all) {
    yield 1;
    const { then = [], hit = [], ...parts } = partsOf(course, finding);
    const { record = finding.record, count = finding.count } = parts;
    const held = concatenated(finding.episodes.map((episode) => episode.stalls ?? []));
    const subject = held.length > 0 ? CAUSE_NAMES[stalls.cause[held[0]]] : finding.about;
    findings.push({
      ...finding,
      leads: () => leadsOf(analysis, finding),
      ...parts,
      ...fingerprintsOf(analysis, finding),
      id: findings.length + 1,
      causedBy: finding.cause ? all.indexOf(finding.cause.finding) + 1 : null,
      message: withQuote(withExtent(parts), parts.quote),
      record,
      count,
      then: then.map((text) => ({ text })),
      hit,
      detail: joinParts(' ', finding.cause?.link.because, parts.detail),
      particulars: particularsOf(analysis, finding),
      episodeCount: held.length || finding.intervals.length,
      perMinute: minutes > 0 ? Number((count / minutes).toPrecision(3)) : null,
      worstMs:
        held.length > 0 ? Math.round(held.reduce((worst, stall) => Math.max(worst, stalls.worstMs(stall)), 0)) : null,
      name: subject ? `${finding.code}: ${subject}` : finding.code,
      behind: () => recordsBehind(analysis, finding),
    });
  }
  for (const finding of findings.filter(isAlarm)) {
    const family = familyOf(findings, finding);
    // Clients of failed and slow calls come first, since the other victims are named in the consequences already.
    const victims = family.filter(isAlarm).sort(descendingBy(({ kind }) => kind === 'failedCalls' || kind === 'stall'));
    // A stall that has no quote takes that of etcd's own line on the same slowness.
    finding.quote ??= family.find(
      ({ cause }) => cause?.link.sameFault && cause.finding.episodes === finding.episodes,
    )?.quote;
    finding.message = withQuote(withExtent(finding), finding.quote);
    finding.then = [...consequencesOf(analysis, family), ...finding.then];
    // The processes that are at fault are not listed as hit.
    const isOwnFault =
      finding.kind === 'logged' && finding.observation?.basis !== 'peer' && finding.observation?.basis !== 'fault';
    const culprits =
      isOwnFault && (family.length > 1 || finding.processes.length === 1) ? namesOf(analysis, finding.processes) : [];
    finding.hit = [...new Set(victims.flatMap(({ hit }) => hit))].filter((name) => !culprits.includes(name));
  }
  return findings;
}
