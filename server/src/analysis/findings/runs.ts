// How runs began and ended.
import { groupBy } from '../../base/lists';
import { firstWhere } from '../../base/search';
import { counted, duration, listed, times } from '../../base/words';
import { APISERVER } from '../../components/apiserver/component';
import { UNKNOWN } from '../../components/registry';
import { titleOf } from '../../components/rules';
import { Cause } from '../../components/terms';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';
import type { Run } from '../runs/run';
import { nameOfRun } from '../runs/summary';
import { MAX_LEADS, Rank, type Finding } from './finding';
import { quoteOf } from './messages';
import { howOften, leadsTo } from './repeats';
import { CHECKS } from './stalls';

const FIRST_QUIET_MINOR = 31;
const SYNC_PATIENCE_MS = 60_000;

function unsyncedOf({ incident }: Analysis, run: Run): string {
  return listed([...run.waits.values()].map((record) => incident.subjectOf(record)));
}

/** What went wrong in the run's last minute: an etcd stall, or else the known trouble that it logged most often. */
function troubleBefore(
  { incident, runs, stalls, calls }: Analysis,
  run: Run,
): { text: string; check?: string } | undefined {
  const { time } = incident.records;
  const isRecent = (record: number): boolean =>
    record < run.crash && time[run.crash] - time[record] < 60_000 && runs.of(record) === run;
  const isTelling = (stall: number): boolean =>
    stalls.cause[stall] === Cause.Etcd && stalls.failed[stall] > 0 && isRecent(calls.record[stalls.lastCall[stall]]);
  const stall = stalls.where(isTelling).at(-1);
  if (stall !== undefined)
    return { text: `etcd stalled for ${duration(stalls.spanMs(stall))}`, check: CHECKS[Cause.Etcd] };
  const records = runs.problems
    .filter(([record]) => incident.ruleOf(record).title)
    .map((all) => {
      const [from, to] = [run.first, run.crash].map((record) => firstWhere(all.length, (i) => all[i] >= record));
      return all.slice(from, to).filter(isRecent);
    })
    .filter((recent) => recent.length > 1)
    .sort((a, b) => b.length - a.length || a[0] - b[0])
    .at(0);
  if (!records) return undefined;
  const title = titleOf(incident.ruleOf(records[0]), incident.subjectOf(records[0]));
  return {
    text: `${title[0].toLowerCase()}${title.slice(1)} (${times(records.length)})`,
    check: incident.ruleOf(records[0]).nextStep,
  };
}

function deathFinding(analysis: Analysis, deaths: Run[]): Finding {
  const { incident } = analysis;
  const [run] = deaths;
  const rule = incident.ruleOf(run.crash);
  const trouble = troubleBefore(analysis, run);
  const phase = run.phases[run.phases.length - 1];
  const lived = duration(incident.records.time[run.crash] - run.start);
  const again = deaths.length > 1 ? ` ${times(deaths.length)}, first` : '';
  const what = run.hasFailedToStart
    ? `failed to start${again} at ${incident.clockOf(incident.records.time[run.crash])}. It died after ${lived}, in the phase "${run.nameOf(phase)}"`
    : `${rule.effect === 'electionLost' ? 'exited' : 'crashed'}${again} ${incident.records.kind[run.crash] === Kind.Dump ? 'after' : 'at'} ${incident.clockOf(incident.records.time[run.crash])}`;
  // An apiserver holds no election, but k3s and its like run the other components beside it.
  const isSharedProcess = rule.effect === 'electionLost' && run.servesApi;
  const cause = trouble ? ` Before that, ${trouble.text}.` : '';
  const unsynced =
    run.hasFailedToStart && run.waits.size > 0 ? `These caches never synced: ${unsyncedOf(analysis, run)}.` : '';
  return {
    code: run.hasFailedToStart ? 'startup-failed' : 'process-crashed',
    severity: 'error',
    count: deaths.length,
    record: run.crash,
    message: `${isSharedProcess ? 'The process of ' : ''}${nameOfRun(run)} ${what}: ${quoteOf(incident, run.crash)}.${rule.effect === 'electionLost' ? '' : cause}`,
    detail: [rule.meaning, unsynced].filter(Boolean).join(' ') || undefined,
    nextStep: trouble?.check ?? rule.nextStep,
    rank: rule.effect === 'electionLost' ? Rank.LeaseLost : Rank.Death,
    weight: deaths.length,
    leads: leadsTo(
      incident,
      deaths.map(({ crash }) => crash),
    ),
    marks:
      deaths.length > 1
        ? deaths
            .slice(0, MAX_LEADS)
            .map((death) => ({ record: death.crash, label: deathFinding(analysis, [death]).message }))
        : undefined,
  };
}

/** A process that is killed has no last words: only its next start shows it. */
function restartFindings({ incident, runs }: Analysis): Finding[] {
  return runs.lives
    .filter(([{ component }]) => component !== UNKNOWN)
    .slice(0, MAX_LEADS)
    .flatMap((lives): Finding[] => {
      const restarts = lives.filter(
        (run, i) => i > 0 && run.hasStart && lives[i - 1].ending === 'open' && run.start >= lives[i - 1].end,
      );
      const starts = restarts.map(({ first }) => first);
      // Only the apiserver always logs its shutdown.
      if (restarts.length < (lives[0].component === APISERVER ? 1 : 2)) return [];
      return [
        {
          code: 'process-restarted',
          severity: restarts.length > 2 ? 'error' : 'warning',
          count: restarts.length,
          record: starts[0],
          message: `${nameOfRun(restarts[0])} started again ${howOften(incident, starts)}, with no shutdown or crash logged before.`,
          nextStep:
            "Whether it was killed: the container's last state, its liveness probe, and the kernel's OOM messages.",
          weight: restarts.length,
          leads: leadsTo(incident, starts),
        },
      ];
    });
}

function hasTracesOff(run: Run): boolean {
  const minor = Number(/^v1\.(\d+)/.exec(run.version ?? '')?.[1]);
  return run.servesApi && minor >= FIRST_QUIET_MINOR && !run.isVerbose && !run.hasTraces && !run.hasFailedToStart;
}

export function runFindings(analysis: Analysis): Finding[] {
  const { incident, runs } = analysis;
  // A crash loop is one finding, and so is a lost election with its lost lease.
  const isToldByLease = (run: Run): boolean =>
    incident.ruleOf(run.crash).effect === 'electionLost' &&
    analysis.leases.some(({ loss }) => loss >= 0 && runs.of(loss) === run);
  const crashed = runs.all.filter((run) => run.crash >= 0 && !isToldByLease(run));
  const deaths = groupBy(
    crashed,
    (run) => `${nameOfRun(run)} ${run.hasFailedToStart} ${incident.records.site[run.crash]}`,
  );
  const findings = deaths.slice(0, MAX_LEADS).map((group) => deathFinding(analysis, group));
  findings.push(...restartFindings(analysis));

  for (const run of runs.all.filter(({ waits }) => waits.size > 0).slice(0, MAX_LEADS)) {
    const stuck = [...run.waits.values()].filter(
      (record) => run.end - incident.records.time[record] > SYNC_PATIENCE_MS,
    );
    if (stuck.length === 0 || run.hasFailedToStart) continue;
    const names = listed(stuck.map((record) => incident.subjectOf(record)));
    findings.push({
      code: 'cache-not-synced',
      severity: 'warning',
      count: stuck.length,
      record: stuck[0],
      message: `${counted(stuck.length, 'cache')} of ${nameOfRun(run)} had not synced after ${duration(run.end - incident.records.time[stuck[0]])}: ${names}.`,
      nextStep: 'List and watch errors after this line: etcd, RBAC, or a conversion webhook.',
      weight: stuck.length,
      leads: () => stuck.map((record) => ({ record, label: incident.subjectOf(record) })),
    });
  }

  const quiet = runs.all.filter(hasTracesOff);
  if (quiet.length > 0) {
    const hasAudit = incident.records.kind.subarray(0, incident.records.length).includes(Kind.Audit);
    findings.push({
      code: 'traces-off',
      severity: 'info',
      count: quiet.length,
      record: quiet[0].first,
      message: `${nameOfRun(quiet[0])} logs no traces below -v=2, so ${hasAudit ? 'latency comes from the audit log alone' : 'this log says nothing about latency'}.`,
      nextStep: `Start it with -v=2${hasAudit ? ' to see where the time goes' : ', or read this log together with its audit log'}.`,
      rank: Rank.InfoStall,
      weight: 0,
    });
  }
  return findings;
}
