// What the timeline page is sent. Times are milliseconds on the log's own clock.
import type { CAUSE_NAMES } from '../components/terms';

export type CauseName = (typeof CAUSE_NAMES)[number];

export interface TimeWindow {
  from: number;
  to: number;
  pixels: number;
}

export interface Span {
  start: number;
  end: number;
  label: string;
  record: number;
}

export interface Mark extends Span {
  kind: CauseName | 'service' | 'error' | 'warning';
}

/** One call, or several that would share their pixels. */
export interface Bar extends Span {
  cause: CauseName;
  count: number;
  failed: boolean;
  inferred: boolean;
}

export interface Lane {
  name: string;
  bars: Bar[];
}

export interface RunRow {
  name: string;
  phases: (Span & { isRunning: boolean })[];
  deaths: number[];
}

/** One measure of all requests, as columns. `size` is a share of the tallest, which `name` states. */
export interface Load {
  name: string;
  columns: (Span & { size: number })[];
}

export interface WindowContent extends TimeWindow {
  runs: RunRow[];
  /** Whether the whole log has any, so that a row stays while the window moves. */
  hasServices: boolean;
  hasProblems: boolean;
  hasStalls: boolean;
  services: Mark[];
  histogram: number[][];
  /** The rate and the latency, if the log has every request. */
  load: Load[];
  /** The worst first, as their labels compete for room. */
  stalls: Mark[];
  problems: Mark[];
  lanes: Lane[];
}
