import type { Analysis } from '../analysis/analysis';
import { laneNames, type Lanes } from '../report/timeline';
import type { Incident } from '../incident/incident';
import { type Verdict, verdictOf } from '../report/verdict';
import type { Input } from './input';

/** Where a source came from. */
export interface Provenance {
  input: Input;
  isPacked: boolean;
}

/** One finished analysis of an incident. It does not change while `Service.read` has it out. */
export class AnalysisResult {
  private knownVerdict: Verdict | undefined;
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

  get lanes(): Lanes {
    return (this.knownLanes ??= laneNames(this.analysis));
  }
}
