// The verdict on an incident, whose logs may be of several clusters. Each is judged by itself.
import type { Analysis } from '../analysis/analysis';
import { clustersOf } from '../analysis/clusters';
import { analysisOfExcerpt } from '../analysis/excerpts';
import { descendingBy, shortestTails } from '../base/lists';
import { clip, counted, dayAndClock } from '../base/words';
import { MAX_FINDINGS, type Status } from '../diagnosis/diagnosis';
import { LEVELS, worstOf } from '../diagnosis/outcome';
import { judge, type Verdict } from './verdict';
import type { Lead, WordedFinding } from './wording/words';

export interface IncidentVerdict extends Omit<Verdict, 'textAfter'> {
  clusterCount: number;
  /** Their analyses, the worst first. Of very many, the quiet ones are left out. */
  clusters: Analysis[];
}

const STATUSES: readonly Status[] = ['healthy', 'recovered', 'failing'];

interface Ranked {
  status: Status;
  findings: readonly Pick<WordedFinding, 'severity' | 'count' | 'worstMs'>[];
}

/** The order of incidents and clusters: by status, by severity, by the longest stall, and by how much failed. */
export const worstFirst = descendingBy<Ranked>(
  ({ status }) => STATUSES.indexOf(status),
  ({ findings }) => LEVELS.indexOf(worstOf(findings.map(({ severity }) => severity))),
  ({ findings }) => findings.reduce((worst, { worstMs }) => Math.max(worst, worstMs ?? 0), 0),
  ({ findings }) => findings.reduce((sum, { severity, count }) => sum + (severity === 'info' ? 0 : count), 0),
);

/** Renumbers a cluster's finding for the whole incident. `before` is how many findings precede its cluster's. */
function inWhole(finding: WordedFinding, numbers: Uint32Array, before: number, cluster: string): WordedFinding {
  const { id, causedBy, record, records, end, marks, leads } = finding;
  const moved = (lead: Lead): Lead => ({ ...lead, record: numbers[lead.record] });
  return {
    ...finding,
    cluster,
    id: before + id,
    causedBy: causedBy && before + causedBy,
    record: numbers[record],
    records: records.map((own) => numbers[own]),
    end: end?.record === undefined ? end : { ...end, record: numbers[end.record] },
    marks: marks?.map(moved),
    leads: leads && ((): Lead[] => leads().map(moved)),
    behind: () => finding.behind().map((own) => numbers[own]),
  };
}

/** Names each cluster by its file or folder, or by its start time where another cluster has the same path. */
function namesOf(clusters: readonly Analysis[]): string[] {
  const paths = clusters.map(({ incident }) => {
    const files = [...new Set(incident.origins?.source)].map((source) => incident.sources[source].name.split(/[\\/]/));
    const depth = files[0].findIndex((part, i) => files.some((own) => own[i] !== part));
    return files[0].slice(0, depth < 0 ? undefined : depth).join('/');
  });
  return shortestTails(paths).map((name, i) =>
    name && paths.indexOf(paths[i]) === paths.lastIndexOf(paths[i])
      ? clip(name, 80)
      : `the one from ${dayAndClock(clusters[i].span[0])}`,
  );
}

export function* judgeIncident(whole: Analysis): Generator<number, IncidentVerdict> {
  const parts = yield* clustersOf(whole);
  if (!parts) return { ...(yield* judge(whole)), clusterCount: 1, clusters: [whole] };
  const judged = [];
  let [kept, omitted] = [0, 0];
  for (const numbers of parts) {
    const analysis = yield* analysisOfExcerpt(whole, numbers);
    const verdict = yield* judge(analysis);
    const isQuiet = verdict.severity === 'info' && analysis.stalls.length === 0;
    if (isQuiet && kept >= MAX_FINDINGS) omitted += verdict.findings.length;
    else judged.push({ ...verdict, analysis, numbers });
    kept += Math.max(1, verdict.findings.length);
  }
  const [worst] = judged.sort(worstFirst);
  if (omitted > 0) Object.assign(worst, yield* judge(worst.analysis, omitted));
  const clusters = judged.map(({ analysis }) => analysis);
  const names = namesOf(clusters);
  const findings: WordedFinding[] = [];
  for (const [i, { findings: own, numbers }] of judged.entries()) {
    const before = findings.length;
    // A skipped file is told once. Such notes come last and cause nothing, so the ids can close up.
    const told = i === 0 ? own : own.filter(({ topic }) => topic.kind !== 'skippedFile');
    findings.push(...told.map((finding, at) => inWhole({ ...finding, id: at + 1 }, numbers, before, names[i])));
  }
  const moved = <T extends { record: number }>(own: T): T => ({ ...own, record: worst.numbers[own.record] });
  const which = worst.status === 'healthy' ? 'None shows a fault. For example' : 'The worst is';
  return {
    status: worst.status,
    text: worst.textAfter(
      `These logs are of ${counted(parts.length, 'cluster')}, which "survey" sets side by side. ${which} ${names[0]}: `,
    ),
    leading: worst.leading,
    severity: worstOf(judged.map(({ severity }) => severity)),
    findings,
    state: worst.state.map(moved),
    timeline: worst.timeline.map(moved),
    clusterCount: parts.length,
    clusters,
  };
}
