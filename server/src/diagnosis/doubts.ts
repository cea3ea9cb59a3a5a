// An all-clear needs evidence. A doubt is something that shows no harm, and yet stands against "healthy" or "recovered".

import type { Run } from '../analysis/runs/run';
import { lastOf } from '../base/lists';
import { isLoss, type SkippedFile } from '../incident/incident';
import { toText } from '../input/source';
import { Harm } from '../knowledge/rule';
import { Kind, Severity } from '../records/records';
import type { Course } from './course';
import { Breadth, type EpisodeKind, type Finding, isAlarm, lastTimeOf, lengthMsOf } from './episode';
import { skippedIn } from './notes';

export type Doubt =
  | { kind: 'atTheEnd' | 'unanswered' | 'untilStop' | 'inStall'; finding: Finding }
  | { kind: 'notUp'; run: Run }
  | { kind: 'unread'; file: SkippedFile }
  | { kind: 'otherText'; file: string; line: number; text: string };

/** A stall's calls are logged as it releases them, so a log that ends this soon after has shown no quick one. */
const AFTER_STALL_MS = 2000;
/** A failure is no stray one if it came this often, or is this share of its log. */
const MANY = 10;
const LARGE_SHARE = 0.05;
/** A run that has gone on for this long is up, even if it never says so. */
const LONGEST_START_MS = 60_000;
/** How much of a file is its end. */
const [TAIL_BYTES, TAIL_SHARE] = [8192, 0.1];
const NEVER_IN_DOUBT: EpisodeKind[] = ['start', 'downtime', 'site'];

function isAtWork({ hasReadyNode, state: { nodes, pods } }: Course): boolean {
  return hasReadyNode || (nodes.every(({ isReady }) => isReady) && pods.some(({ status }) => status === 'running'));
}

export function doubtOn(course: Course, finding: Finding): Extract<Doubt, { finding: Finding }>['kind'] | undefined {
  const { incident, runs } = course.analysis;
  const { kind, end, harm, count, policy, processes, record, breadth } = finding;
  const quietMs = course.endOf(processes[0]) - lastTimeOf(finding);
  const share = finding.records.length / (runs.of(record)?.size ?? incident.records.length);
  if (kind === 'unaudited') return 'unanswered';
  if (breadth === Breadth.None || NEVER_IN_DOUBT.includes(kind) || policy.name === 'attempt') return undefined;
  if (kind === 'stall') return isAlarm(finding) && quietMs < AFTER_STALL_MS ? 'inStall' : undefined;
  if (kind === 'stops') return end ? undefined : 'atTheEnd';
  // Where a dump shows the cluster at work, only an ongoing failure that does harm is a doubt.
  if (isAtWork(course))
    return !end && harm >= Harm.Major && (count > 2 || finding.episodes[0].ageMs !== undefined) && !finding.waits
      ? 'atTheEnd'
      : undefined;
  if (isAlarm(finding)) {
    if (end?.by === 'stop' && (runs.of(lastOf(finding.records))?.end ?? 0) - lastTimeOf(finding) < 60_000)
      return 'untilStop';
    // Controllers retry ever more rarely and the cluster drops repeats, so an old Event may still hold.
    const maySpeakAgain =
      incident.records.kind[record] === Kind.Event || (harm === Harm.Critical && quietMs < lengthMsOf(finding));
    return end?.by === 'silence' && finding.observation && maySpeakAgain ? 'unanswered' : undefined;
  }
  // A harmless message is a doubt only if it makes up much of its log.
  if (harm === Harm.None)
    return finding.observation && count > 2 && share >= (end ? 0.9 : 0.5) ? 'atTheEnd' : undefined;
  const isError = harm >= Harm.Major || incident.records.severity[record] >= Severity.Error;
  const isMuch = count >= MANY || (share >= LARGE_SHARE && incident.records.severity[record] !== Severity.Info);
  if (finding.waits || policy.name === 'part-of-a-stop') return undefined;
  // Every start logs a few minor errors. They are no doubt if a rule knows them, or if the logs show a whole cluster.
  const saysLittle = harm === Harm.Minor && (finding.code !== 'unknown-problem' || course.showsCluster) && count < MANY;
  if (policy.name === 'part-of-a-start' && (end || saysLittle)) return undefined;
  if (!end) return isError || isMuch || (finding.episodes[0].attempts ?? 0) > 2 ? 'atTheEnd' : undefined;
  const lacksSuccess = end.by === 'silence' || end.by === 'stop';
  return lacksSuccess && isMuch && (isError || share >= LARGE_SHARE) ? 'unanswered' : undefined;
}

/** A server whose log ends while it is still coming up, or a command before it is done. A standby waits for its lease for ever. */
export function isNotUp(course: Course, run: Run): boolean {
  if (run.component.role === 'tool') return run.ending === 'open' && !course.showsCluster;
  const isServer = run.component.role === 'control plane' && run.ending === 'open' && run.hasStart;
  const mayBeUp =
    run.standsByFrom < Infinity || (!run.servesApi && course.endOf(run.process) - run.start > LONGEST_START_MS);
  return isServer && !mayBeUp && !run.hasComeUp && course.podOf(run.process)?.status !== 'running';
}

/** Lines in no known format have no time, so only an error's place in its file shows that it is recent. */
function errorsInOtherText(course: Course): Doubt[] {
  return (isAtWork(course) ? [] : skippedIn(course.analysis.incident)).flatMap(({ error, source }): Doubt[] => {
    if (!error || source.bytes.size - error.offset > Math.max(TAIL_BYTES, TAIL_SHARE * source.bytes.size)) return [];
    if (source.index.recordsBetween(error.offset, Infinity, MANY).length === MANY) return [];
    const line = source.index.positions.positionOf(error.offset).line + 1;
    return [{ kind: 'otherText', file: source.name, line, text: toText(error.text) }];
  });
}

export function doubtsOf(course: Course, findings: readonly Finding[]): Doubt[] {
  const { incident, runs } = course.analysis;
  return [
    ...findings.flatMap((finding) => {
      const kind = doubtOn(course, finding);
      return kind ? { kind, finding } : [];
    }),
    ...runs.lives.map(lastOf).flatMap((run): Doubt[] => (isNotUp(course, run) ? [{ kind: 'notUp', run }] : [])),
    ...errorsInOtherText(course),
    ...incident.skippedFiles.flatMap((file): Doubt[] =>
      isLoss(file) || file.failure ? [{ kind: 'unread', file }] : [],
    ),
  ];
}
