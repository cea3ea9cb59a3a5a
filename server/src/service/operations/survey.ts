// Many incidents side by side. Each is read, reduced to a row, and let go before the next.
import type { Period } from '../../analysis/excerpts';
import { bringUpOf, mainRunOf } from '../../analysis/runs/milestones';
import { UnreadableInputError, UsageError } from '../../base/errors';
import { descendingBy, groupBy, shortestTails } from '../../base/lists';
import type { Settings } from '../../base/settings';
import { type TaskOptions, runCooperatively } from '../../base/tasks';
import { clip } from '../../base/words';
import { CallFailure, Cause, type Level } from '../../components/terms';
import { stallsOf, type Status } from '../../diagnosis/diagnosis';
import { summaryOf } from '../../report/findings';
import { type HarmSummary, harmsOf, worstOfEach } from '../../diagnosis/baseline';
import { LEVELS } from '../../diagnosis/episode';
import { worstFirst } from '../../report/clusters';
import { compareBringUps, type NamedBringUp } from '../../report/milestones';
import { type Figure, type Outlier, outliersOf } from '../../report/outliers';
import type { Input } from '../input';
import type { AnalysisResult } from '../result';
import { type IncidentInputs, Service } from '../service';

export interface SurveyRequest extends Period {
  settings: Settings;
  /** An `archive` is what an entry lies in. It is let go when the survey ends. */
  entries: readonly { path: string; open(): Promise<IncidentInputs>; archive?: Input }[];
}

export interface SurveyRow extends Record<Figure, number | null> {
  name: string;
  path: string;
  status: Status;
  severity: Level;
  headline: string;
  verdict: string;
  clusters: number;
  lengthMs: number;
}

export interface Survey extends ReturnType<typeof compareBringUps> {
  /** The worst first. */
  incidents: SurveyRow[];
  /** Each is as bad as it has been in any one incident. The rarest come first. */
  findings: (Harm & { incidents: string[]; isRare: boolean })[];
  /** Of all the errors that any of them logged. */
  errorFingerprints: string[];
  outliers: Outlier[];
  /** The site's file, if its rules took effect in any of them. */
  rulesFile: string | null;
  skipped: { name: string; message: string }[];
}

type Harm = HarmSummary & { code: string; isRoot: boolean };

/** All that is kept of one incident. */
interface Surveyed {
  row: SurveyRow;
  status: Status;
  findings: Harm[];
  errors: string[];
  rulesFile: string | null;
  /** Undefined if the log does not show a start. */
  bringUp: NamedBringUp | undefined;
}

/** A shorter log counts as this long, so that one slow call does not make a high rate. */
const MIN_LENGTH_MS = 10_000;

function* surveyedOf(whole: AnalysisResult, name: string, path: string, window: Period): Generator<number, Surveyed> {
  const verdict = yield* (yield* whole.within(window)).judge();
  const { status, severity, headline, findings, clusters, errors, rulesFile } = verdict;
  const [{ calls, runs, span, stalls }] = clusters;
  const lengthMs = Math.round(span[1] - span[0]);
  const showsCalls = calls.length > 0 || runs.all.some(({ servesApi }) => servesApi);
  const perMinute = (amount: number): number | null =>
    showsCalls ? Number(((amount * 60_000) / Math.max(lengthMs, MIN_LENGTH_MS)).toPrecision(3)) : null;
  const served = runs.all.find(({ servesApi, servingAfterMs }) => servesApi && servingAfterMs !== null)?.servingAfterMs;
  // The calls of an apiserver that stood still look as if they waited for etcd.
  const frozen = new Set(
    findings.flatMap((finding) =>
      finding.conditions.includes('apiserverStall') && finding.cluster === findings[0].cluster ? stallsOf(finding) : [],
    ),
  );
  const ofEtcd = stalls.where((stall) => stalls.cause[stall] === Cause.Etcd && !frozen.has(stall));
  const harms = groupBy(findings, ({ cluster }) => cluster).flatMap((ofCluster) =>
    harmsOf(ofCluster.map((one) => ({ ...summaryOf(one), code: one.code, isRoot: one.causedBy === null }))),
  );
  const run = mainRunOf(clusters[0]);
  const { phases, services } = bringUpOf(clusters[0], run);
  // How long a server went on, and how it stopped, is no part of its coming up.
  const rising = phases.filter(([phase]) => phase !== 'Running' && phase !== 'Shutdown');
  const bringUp =
    run?.hasStart && run.hasTime
      ? { name, phases: rising, services, lengthMs: span[1] - run.start, isRestart: run.firstBoot === false }
      : undefined;
  const row = {
    name,
    path,
    status,
    severity,
    headline,
    verdict: verdict.text,
    clusters: verdict.clusterCount,
    lengthMs,
    servingAfterMs: typeof served === 'number' ? Math.round(served) : null,
    slowCallsPerMinute: perMinute(calls.where((call) => calls.isSlow(call)).length),
    failedCallsPerMinute: perMinute(calls.where((call) => calls.failure[call] !== CallFailure.None).length),
    etcdWaitMsPerMinute: perMinute(ofEtcd.reduce((sum, stall) => sum + stalls.spanMs(stall), 0)),
  };
  // A deep copy, since a string that was sliced from the log would keep that whole text in memory.
  return structuredClone({ row, status, findings: worstOfEach(harms), errors, rulesFile, bringUp });
}

function findingsOf(rows: readonly Surveyed[]): Survey['findings'] {
  const all = rows.flatMap(({ findings, row: { name } }) => findings.map((harm) => ({ harm, name })));
  return groupBy(all, ({ harm }) => harm.fingerprint)
    .map((same) => ({
      ...worstOfEach(same.map(({ harm }) => harm))[0],
      isRoot: same.some(({ harm }) => harm.isRoot),
      incidents: same.toSorted(descendingBy(({ harm }) => LEVELS.indexOf(harm.severity))).map(({ name }) => name),
      isRare: same.length * 2 < rows.length,
    }))
    .sort(
      descendingBy(
        ({ severity }) => severity !== 'info',
        ({ isRare }) => isRare,
        ({ severity }) => severity === 'error',
        ({ incidents, isRare }) => (isRare ? -1 : 1) * incidents.length,
      ),
    );
}

async function surveyed({ signal, onProgress }: TaskOptions, request: SurveyRequest): Promise<Survey> {
  const { entries, settings } = request;
  const names = shortestTails(entries.map(({ path }) => path.replace(/[\\/]+$/, '')));
  const rows: Surveyed[] = [];
  const skipped: Survey['skipped'] = [];
  for (const [i, entry] of entries.entries()) {
    const task = { signal, onProgress: (done: number): void => onProgress?.((i + done) / entries.length) };
    let incident: IncidentInputs | undefined;
    try {
      task.onProgress(0);
      incident = await entry.open();
      const reduce = (result: AnalysisResult): Promise<Surveyed> =>
        runCooperatively(surveyedOf(result, names[i], entry.path, request), { signal });
      rows.push(await new Service(settings).read(incident, task, reduce));
    } catch (error) {
      signal?.throwIfAborted();
      const message = error instanceof UnreadableInputError ? error.problem : (error as Error).message;
      skipped.push({ name: names[i], message });
    } finally {
      for (const input of incident?.inputs ?? []) input.reset();
    }
  }
  if (entries.length === 0) throw new UsageError('the folder is empty');
  if (rows.length === 0)
    throw new UsageError(`no entry can be surveyed, such as ${clip(skipped[0].name)}: ${skipped[0].message}`);
  const bringUps = rows.flatMap(({ bringUp }) => bringUp ?? []);
  const incidents = rows.sort(worstFirst).map(({ row }) => row);
  return {
    incidents,
    findings: findingsOf(rows),
    errorFingerprints: [...new Set(rows.flatMap(({ errors }) => errors))].sort(),
    outliers: outliersOf(incidents),
    rulesFile: rows.find(({ rulesFile }) => rulesFile)?.rulesFile ?? null,
    ...compareBringUps(bringUps),
    skipped,
  };
}

export function survey(options: TaskOptions, request: SurveyRequest): Promise<Survey> {
  return surveyed(options, request).finally(() => request.entries.at(0)?.archive?.reset());
}
