import { loadIn } from '../../analysis/requests/load';
import type { TimeWindow, WindowContent } from '../../analysis/timeline-types';
import { windowOf } from '../../report/timeline';
import type { AnalysisResult } from '../result';

const MAX_PIXELS = 8000;

/** Without `from` and `to`, all of the log with a little room at each end. */
export function* timeline(
  result: AnalysisResult,
  asked: Partial<TimeWindow> & { pixels: number },
): Generator<number, WindowContent> {
  const { analysis } = result;
  const [start, end] = analysis.span;
  const margin = Math.max(5, (end - start) / 100);
  const window = {
    from: asked.from ?? start - margin,
    to: asked.to ?? end + margin,
    pixels: Math.max(1, Math.min(asked.pixels, MAX_PIXELS)),
  };
  const { findings } = yield* result.judge();
  const load = yield* loadIn(analysis, window);
  return { ...windowOf(analysis, findings, result.lanes, window), load };
}
