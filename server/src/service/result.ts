import type { Analysis } from '../analysis/analysis';
import { analysisOfExcerpt, intervalOfWindow, type Period, recordsInWindow } from '../analysis/excerpts';
import type { FindingRecords, Query, Test } from '../analysis/query/keys';
import type { Interval } from '../analysis/repeats';
import { runToEnd } from '../base/tasks';
import { counted } from '../base/words';
import { familyOf, startOf } from '../diagnosis/episode';
import type { Incident } from '../incident/incident';
import { type IncidentVerdict, judgeIncident } from '../report/clusters';
import type { ReportedFinding } from '../report/findings';
import { laneNames, type Lanes } from '../report/timeline';
import type { Input } from './input';

/** Where a source came from. */
export interface Provenance {
  input: Input;
  isPacked: boolean;
}

/** A finding may be found to have begun this much sooner or later as its log grows. */
const DRIFT_MS = 2000;
const MAX_WINDOWS = 4;

/** One finished analysis of an incident. It does not change while `Service.read` has it out. */
export class AnalysisResult {
  private judged: IncidentVerdict | undefined;
  private judging: Generator<number, IncidentVerdict> | undefined;
  private knownLanes: Lanes | undefined;
  private readonly windows = new Map<string, AnalysisResult>();

  /** `provenance` is by source. */
  constructor(
    readonly analysis: Analysis,
    readonly provenance: readonly Provenance[],
    private readonly interval?: Interval,
  ) {}

  get incident(): Incident {
    return this.analysis.incident;
  }

  get verdict(): IncidentVerdict {
    return this.judged ?? runToEnd(this.judge());
  }

  get lanes(): Lanes {
    return (this.knownLanes ??= laneNames(this.analysis));
  }

  /** Works out the verdict in steps. All who ask share the work, and what a cancelled one has done is kept. */
  *judge(): Generator<number, IncidentVerdict> {
    while (!this.judged) {
      // The steps are put aside while one runs, so that a failure leaves none behind.
      const steps = this.judging ?? judgeIncident(this.analysis);
      this.judging = undefined;
      const step = steps.next();
      if (step.done) return (this.judged = step.value);
      this.judging = steps;
      yield step.value;
    }
    return this.judged;
  }

  /** The same logs, as far as they lie in a window of time. */
  *within({ since, until }: Period): Generator<number, AnalysisResult> {
    if (!since && !until) return this;
    const key = `${since}\n${until}`;
    const interval = intervalOfWindow(this.analysis, { since, until });
    let known = this.windows.get(key);
    if (!known) {
      const excerpt = yield* analysisOfExcerpt(this.analysis, recordsInWindow(this.analysis, interval));
      known = new AnalysisResult(excerpt, this.provenance, interval);
    }
    if (this.windows.set(key, known).size > MAX_WINDOWS) this.windows.delete([...this.windows.keys()][0]);
    return known;
  }

  /** A name that stays with the finding when the ranking changes: its fingerprint, and when it began. */
  lastingNameOf(finding: ReportedFinding): string {
    return `${finding.fingerprint}${finding.intervals.length > 0 ? `@${Math.round(startOf(finding))}` : ''}`;
  }

  /** By a number, a fingerprint or a lasting name. Says why if there is none. */
  findingsNamed(name: string): ReportedFinding[] | string {
    const { findings } = this.verdict;
    if (/^\d{1,15}$/.test(name))
      return Number(name) <= findings.length
        ? [findings[Number(name) - 1]]
        : `this log has ${counted(findings.length, 'finding')}`;
    const [print, time] = name.split('@') as [string, string?];
    const alike = findings.filter(({ fingerprint }) => fingerprint === print);
    const stoodThen = ({ intervals }: ReportedFinding): boolean =>
      intervals.some(([from, to]) => Number(time) >= from - DRIFT_MS && Number(time) <= to + DRIFT_MS);
    const found = time === undefined ? alike : alike.filter(stoodThen);
    return found.length > 0 ? found : 'these logs have no such finding, or have it no longer';
  }

  /** For a query's `finding:`. A finding's records include those of its consequences. */
  readonly recordsOfFinding: FindingRecords = (name) => {
    const heads = this.findingsNamed(name);
    if (typeof heads === 'string') return heads;
    return heads.flatMap((head) => familyOf(this.verdict.findings, head)).flatMap((finding) => finding.behind());
  };

  /** A window also has a few records from outside it, for its verdict. No query finds those. */
  testOf(query: Query): Test {
    const test = query(this.analysis, this.recordsOfFinding);
    if (!this.interval) return test;
    const [from, to] = this.interval;
    const { time } = this.incident.records;
    return (record) => time[record] >= from && time[record] < to && test(record);
  }
}
