// The failures that processes logged: one finding for the episodes of one group.

import { groupBy, largest } from '../../base/lists';
import { clip } from '../../base/words';
import { AUTHENTICATE } from '../../components/failures/actions';
import { Harm, type Trouble } from '../../components/failures/terms';
import { titleOf } from '../../components/rules';
import type { Level } from '../../components/terms';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import type { Interval } from '../episodes/bursts';
import { type Course, isOfCluster } from '../episodes/course';
import { type Episode, episodesOf, failsCalls, YOUNG_MS } from '../episodes/episodes';
import { isOfStaticPod } from '../episodes/grouping';
import { type Finding, LEVELS, MAX_FINDINGS, momentsOf, Rank, worstOf } from './finding';

/** A disk that is slow this soon after its log was cut has probably been slow before. */
const EDGE_MS = 10_000;
/** The longest load average covers a quarter of an hour, and takes as long to build up. */
const LOAD_AVERAGE_MS = 1_800_000;

/** A program that the kernel killed is taken to be down for this long, if its own log is not there to say. */
const KILLED_MS = 120_000;
const DOWN_IF_KILLED = new Map<string, Trouble>([
  ['kube-apiserver', 'apiserverDown'],
  ['etcd', 'etcdDown'],
  ['kubelet', 'kubeletDown'],
  ['containerd', 'runtimeDown'],
  ['dockerd', 'runtimeDown'],
]);

function troublesOf({ incident }: Analysis, { group, failure, harm, records }: Episode): Trouble[] {
  const { reason, action, peer } = failure;
  const isBlocker = harm === Harm.Grave && !peer?.trouble && reason?.trouble !== 'apiserverDown';
  const troubles = [
    reason?.trouble === 'outOfMemory' ? DOWN_IF_KILLED.get(failure.detail) : undefined,
    group.focus === 'peer' ? peer?.trouble : reason?.trouble,
    group.focus === 'action' || action?.trouble === 'cannotRegister' ? action?.trouble : undefined,
    group.focus === 'action' && isOfStaticPod(failure) && harm === Harm.Grave ? 'staticPodFails' : undefined,
    action === AUTHENTICATE ? 'rejectsClient' : undefined,
    isBlocker ? 'blocker' : undefined,
    failsCalls(incident, records, harm) ? 'failsCalls' : undefined,
    group.focus === 'rule' || (harm === Harm.Vague && reason) ? 'vague' : undefined,
  ] as const;
  // Every start of etcd has an election or two.
  const isRoutine = reason?.trouble === 'noQuorum' && records.length < (reason.least ?? 0);
  return harm === Harm.None || isRoutine ? [] : troubles.filter((trouble) => trouble !== undefined);
}

function reachOf(
  { incident, runs }: Analysis,
  { interval: [start, end], records, isOngoing, failure }: Episode,
): Interval {
  const run = runs.of(records[0]);
  const isCut =
    failure.reason?.trouble === 'slowDisk' && run !== undefined && !run.hasStart && start - run.start < EDGE_MS;
  const before = failure.reason?.trouble === 'overload' ? LOAD_AVERAGE_MS : incident.tookMsOf(records[0]);
  return [
    isCut ? -Infinity : start - before,
    isOngoing ? Infinity : end + (failure.reason?.trouble === 'outOfMemory' ? KILLED_MS : 0),
  ];
}

function episodeFinding(analysis: Analysis, episodes: Episode[]): Finding {
  const { incident } = analysis;
  const weightOf = ({ level, isOngoing, harm, records, process }: Episode): number =>
    LEVELS.indexOf(level) * 1e12 +
    harm * 1e11 +
    Number(isOngoing) * 1e10 +
    Number(isOfCluster(process)) * 1e9 +
    records.length;
  const [main] = largest(episodes, 1, weightOf);
  const { group, failure, harm, level, telling } = main;
  const { reason, action, peer, detail, pod } = failure;
  const records = episodes.length > 1 ? episodes.flatMap((own) => own.records).sort((a, b) => a - b) : main.records;
  const isOngoing = episodes.some((own) => own.isOngoing && !own.isExpected);
  const isUnknown = group.focus === 'message';
  const lastedMs = episodes.reduce((sum, { interval }) => sum + interval[1] - interval[0], 0);
  const ranks: Record<Level, Rank> = {
    error: Rank.Outage,
    warning: harm === Harm.Vague ? Rank.Unexplained : isOngoing ? Rank.OngoingWarning : Rank.Warning,
    info: Rank.Info,
  };
  const site = clip(incident.sites.textOf(incident.records.site[telling])).replace(/:\d+$/, '');
  const rule = titleOf(incident.ruleOf(telling), incident.subjectOf(telling));
  return {
    code: action === AUTHENTICATE ? 'auth-failed' : isUnknown ? 'unknown-problem' : 'known-problem',
    topic: { kind: 'episodes', episodes: [main, ...episodes.filter((own) => own !== main)] },
    severity: level,
    count: records.length,
    about: isUnknown
      ? site
      : group.focus === 'rule'
        ? rule
        : [reason?.id ?? 'failure', pod || (peer?.name ?? clip(detail))].filter(Boolean).join(' '),
    names: episodes.slice(0, 50).flatMap(({ failure }) => [failure.pod, failure.detail].filter(Boolean)),
    record: telling,
    records,
    isOngoing,
    rank: ranks[level],
    weight: harm * 1e12 + Number(group.focus === 'story') * 1e11 + Math.min(lastedMs, 1e10) + records.length,
    troubles: [...new Set(episodes.slice(0, 50).flatMap((own) => troublesOf(analysis, own)))],
    intervals: episodes.map((own) => reachOf(analysis, own)),
    moments: incident.records.kind[telling] >= Kind.State ? undefined : momentsOf(incident, records),
    processes: [...new Set(episodes.map(({ process }) => process))],
    isFinal: reason !== undefined && reason.harm >= Harm.Plain && !reason.trouble && reason.form !== 'connection',
  };
}

/** Quiet episodes that lie apart stay apart, since one of them may turn out to explain something. */
function together(episodes: Episode[]): Episode[][] {
  const alarms = episodes.filter(({ level }) => level !== 'info');
  const meets = (a: Episode, b: Episode): boolean =>
    a.interval[0] <= b.interval[1] + YOUNG_MS && b.interval[0] <= a.interval[1] + YOUNG_MS;
  const sets = [alarms];
  for (const episode of episodes.filter(({ level }) => level === 'info')) {
    const latest = sets[sets.length - 1];
    if (!episode.isExpected && alarms.slice(-50).some((alarm) => meets(alarm, episode))) alarms.push(episode);
    else if (sets.length > 1 && (sets.length > 20 || meets(latest[latest.length - 1], episode))) latest.push(episode);
    else sets.push([episode]);
  }
  return sets.filter((set) => set.length > 0);
}

export function* episodeFindings(analysis: Analysis, course: Course): Generator<number, Finding[]> {
  const groups = yield* episodesOf(analysis, course);
  const weightOf = (episodes: Episode[]): number =>
    LEVELS.indexOf(worstOf(episodes.map(({ level }) => level))) * 1e12 +
    episodes[0].harm * 1e10 +
    episodes[0].group.records.length;
  return largest(groups, MAX_FINDINGS + 1, weightOf).flatMap((own) =>
    together(own).map((set) => episodeFinding(analysis, set)),
  );
}

/** Makes one finding of the quiet episodes of a group that no link has touched. */
export function withQuietJoined(analysis: Analysis, findings: Finding[]): Finding[] {
  const causes = new Set(findings.map(({ cause }) => cause?.finding));
  const keyOf = (finding: Finding): unknown =>
    finding.topic.kind === 'episodes' && finding.severity === 'info' && !finding.cause && !causes.has(finding)
      ? finding.topic.episodes[0].group
      : finding;
  return groupBy(findings, keyOf).map((same) =>
    same.length === 1
      ? same[0]
      : episodeFinding(
          analysis,
          same.flatMap(({ topic }) => (topic.kind === 'episodes' ? topic.episodes : [])),
        ),
  );
}
