// The verdict on an incident, whose logs may be of several clusters. Each is judged by itself.
import type { Analysis } from '../analysis/analysis';
import { clustersOf } from '../analysis/clusters';
import { analysisOfExcerpt } from '../analysis/excerpts';
import { descendingBy, shortestTails } from '../base/lists';
import { firstWhere } from '../base/search';
import { clip, counted, dayAndClock } from '../base/words';
import { type DiagnosisOptions, MAX_FINDINGS, type Status, STATUSES } from '../diagnosis/diagnosis';
import { LEVELS, worstOf } from '../diagnosis/episode';
import { type AtSite, atSite } from '../diagnosis/site';
import type { ReportedFinding } from './findings';
import { judge, type Verdict } from './verdict';

export interface IncidentVerdict
  extends Omit<Verdict, 'textAfter'>, Pick<AtSite, 'ignored' | 'isIgnored' | 'rulesFile'> {
  clusterCount: number;
  /** Their analyses, the worst first. Of very many, the quiet ones are left out. */
  clusters: Analysis[];
}

interface Ranked {
  status: Status;
  findings: readonly Pick<ReportedFinding, 'severity' | 'count' | 'worstMs'>[];
}

/** The order of incidents and clusters: by status, by severity, by the longest stall, and by how much failed. */
export const worstFirst = descendingBy<Ranked>(
  ({ status }) => STATUSES.indexOf(status),
  ({ findings }) => LEVELS.indexOf(worstOf(findings.map(({ severity }) => severity))),
  ({ findings }) => findings.reduce((worst, { worstMs }) => Math.max(worst, worstMs ?? 0), 0),
  ({ findings }) => findings.reduce((sum, { severity, count }) => sum + (severity === 'info' ? 0 : count), 0),
);

/** Gives a function that turns a cluster's record number into the whole incident's. */
function mover(numbers: Uint32Array): <T extends { record: number }>(placed: T) => T {
  return (placed) => ({ ...placed, record: numbers[placed.record] });
}

/** Renumbers a cluster's finding for the whole incident. `before` is how many findings precede its cluster's. */
function inWhole(finding: ReportedFinding, numbers: Uint32Array, before: number, cluster: string): ReportedFinding {
  const { id, causedBy, records, end, marks, leads, quote, then } = finding;
  const moved = mover(numbers);
  return {
    ...moved(finding),
    cluster,
    id: before + id,
    causedBy: causedBy && before + causedBy,
    records: records.map((local) => numbers[local]),
    end: end?.record === undefined ? end : { ...end, record: numbers[end.record] },
    marks: marks?.map(moved),
    quote: quote && moved(quote),
    then: then.map((row) => ({ ...row, quote: row.quote && moved(row.quote) })),
    leads: () => leads().map(moved),
    behind: () => finding.behind().map((local) => numbers[local]),
  };
}

/** Names each cluster by its file or folder, or by its start time where another cluster has the same path. */
function namesOf(clusters: readonly Analysis[]): string[] {
  const paths = clusters.map(({ incident }) => {
    const files = [...new Set(incident.origins?.source)].map((source) => incident.sources[source].name.split(/[\\/]/));
    const depth = files[0].findIndex((part, i) => files.some((path) => path[i] !== part));
    return files[0].slice(0, depth < 0 ? undefined : depth).join('/');
  });
  return shortestTails(paths).map((name, i) =>
    name && paths.indexOf(paths[i]) === paths.lastIndexOf(paths[i])
      ? clip(name, 80)
      : `the one from ${dayAndClock(clusters[i].span[0])}`,
  );
}

/** What the site's rules matched, under the numbers that a cluster's records have. */
function siteIn(numbers: Uint32Array, { matches, isIgnored, ignored }: AtSite): DiagnosisOptions['site'] {
  const localOf = (record: number): number[] => {
    const at = firstWhere(numbers.length, (i) => numbers[i] >= record);
    return numbers[at] === record ? [at] : [];
  };
  return {
    matches: new Map(Array.from(matches, ([query, records]) => [query, records.flatMap(localOf)])),
    isIgnored: (record) => isIgnored(numbers[record]),
    ignored,
  };
}

function* judgeClusters(
  site: AtSite,
  parts: readonly Uint32Array[],
  options: DiagnosisOptions,
): Generator<number, Verdict & Pick<IncidentVerdict, 'clusters'>> {
  const judged = [];
  let [kept, omitted] = [0, 0];
  for (const numbers of parts) {
    const analysis = yield* analysisOfExcerpt(site.analysis, numbers);
    const verdict = yield* judge(analysis, { ...options, site: siteIn(numbers, site) });
    const isQuiet = verdict.status === 'healthy' && analysis.stalls.length === 0;
    if (isQuiet && kept >= MAX_FINDINGS) omitted += verdict.findings.length;
    else judged.push({ ...verdict, analysis, numbers });
    kept += Math.max(1, verdict.findings.length);
  }
  const [worst] = judged.sort(worstFirst);
  if (omitted > 0)
    Object.assign(worst, yield* judge(worst.analysis, { ...options, omitted, site: siteIn(worst.numbers, site) }));
  const clusters = judged.map(({ analysis }) => analysis);
  const names = namesOf(clusters);
  const findings: ReportedFinding[] = [];
  for (const [i, { findings: ofCluster, numbers }] of judged.entries()) {
    const before = findings.length;
    // A skipped file is reported once, not for each cluster. Such notes come last and cause nothing, so renumbering is safe.
    const shown = i === 0 ? ofCluster : ofCluster.filter(({ kind }) => kind !== 'skippedFile');
    findings.push(...shown.map((finding, at) => inWhole({ ...finding, id: at + 1 }, numbers, before, names[i])));
  }
  const which = worst.status === 'healthy' ? 'none shows a fault; in' : 'the worst is';
  const { numbers } = worst;
  return {
    ...worst,
    doubts: worst.doubts.map((doubt) => (typeof doubt.at === 'number' ? { ...doubt, at: numbers[doubt.at] } : doubt)),
    errors: [...new Set(judged.flatMap(({ errors }) => errors))].sort(),
    text: worst.textAfter(`of ${counted(parts.length, 'cluster')}, ${which} ${names[0]}: `),
    severity: worstOf(judged.map(({ severity }) => severity)),
    findings,
    state: worst.state.map(mover(numbers)),
    timeline: worst.timeline.map(mover(numbers)),
    clusters,
  };
}

export function* judgeIncident(whole: Analysis, options: DiagnosisOptions = {}): Generator<number, IncidentVerdict> {
  const site = yield* atSite(whole);
  const { analysis, ignored, isIgnored, rulesFile } = site;
  const parts = yield* clustersOf(analysis);
  const verdict = parts
    ? yield* judgeClusters(site, parts, options)
    : { ...(yield* judge(analysis, { ...options, site })), clusters: [analysis] };
  return { ...verdict, ignored, isIgnored, rulesFile, clusterCount: parts?.length ?? 1 };
}
