import type { Analysis } from '../analysis/analysis';
import type { FindingRecords, Query, Test } from '../analysis/query/keys';
import { runCooperatively } from '../base/tasks';
import { counted } from '../base/words';
import { familyOf, recordsBehind } from '../diagnosis/diagnosis';
import type { Incident } from '../incident/incident';
import { laneNames, type Lanes } from '../report/timeline';
import { judge, type Verdict, verdictOf } from '../report/verdict';
import type { Input } from './input';

/** Where a source came from. */
export interface Provenance {
  input: Input;
  isPacked: boolean;
}

/** One finished analysis of an incident. It does not change while `Service.read` has it out. */
export class AnalysisResult {
  private knownVerdict: Verdict | undefined;
  private preparing: Promise<unknown> | undefined;
  private knownLanes: Lanes | undefined;

  /** `provenance` is by source. */
  constructor(
    readonly analysis: Analysis,
    readonly provenance: readonly Provenance[],
  ) {}

  get incident(): Incident {
    return this.analysis.incident;
  }

  get verdict(): Verdict {
    return (this.knownVerdict ??= verdictOf(this.analysis));
  }

  /** Works out the verdict with pauses, so that asking for it does not hold up a server. */
  prepareVerdict(): Promise<unknown> {
    return (this.preparing ??= runCooperatively(judge(this.analysis)).then(
      (verdict) => (this.knownVerdict ??= verdict),
    ));
  }

  /** For a query's `finding:`. */
  readonly recordsOfFinding: FindingRecords = (name) => {
    const { findings } = this.verdict;
    const head = findings.at(Number(name) - 1);
    return head
      ? recordsBehind(this.analysis, familyOf(findings, head))
      : `this log has ${counted(findings.length, 'finding')}`;
  };

  testOf(query: Query): Test {
    return query(this.analysis, this.recordsOfFinding);
  }

  get lanes(): Lanes {
    return (this.knownLanes ??= laneNames(this.analysis));
  }
}
