// Lays the rows of the timeline on one time axis.
import { type ScaleLinear, scaleUtc } from 'd3-scale';
import type { Lane, Load, Mark, RunRow, Span, WindowContent } from '../analysis/timeline-types';
import { DAY_MS } from '../base/time';
import { clock, duration } from '../base/words';
import type { Box, Colour, Painter } from './painter';

export const RIGHT_MARGIN = 12;
export const AXIS = 22;
const LINE = 15;
const MIN_BAR = 3;

/** The room for the rows' names, which gives way in a narrow chart. */
export function gutterOf(width: number): number {
  return Math.round(Math.max(110, Math.min(230, width * 0.2)));
}

export interface Scene {
  content: WindowContent;
  x: ScaleLinear<number, number>;
  selected?: number;
  cursor?: number;
  range?: [number, number];
  /** How far the rows are scrolled. The axis stays in sight. */
  top: number;
}

interface Row {
  name: string;
  height: number;
  draw(painter: Painter, y: number): void;
}

function boxOf({ x }: Scene, { start, end }: Pick<Span, 'start' | 'end'>, y: number, height: number): Box {
  // Far outside the canvas, coordinates lose their precision.
  const [from, to] = [start, end].map((time) => Math.max(-10, Math.min(x(time), 20_000)));
  return { x: from, y, width: Math.max(MIN_BAR, to - from), height };
}

function runRow(scene: Scene, { name, phases, deaths }: RunRow): Row {
  const draw = (painter: Painter, y: number): void => {
    for (const [i, phase] of [...phases.entries()].sort(([, a], [, b]) => Number(b.isRunning) - Number(a.isRunning))) {
      const box = boxOf(scene, phase, y + 2, LINE);
      painter.fill(box, 'phase', phase.isRunning ? 0.16 : 0.35 + (i % 2) * 0.2);
      const left = Math.max(box.x, gutterOf(painter.width)) + 6;
      if (painter.widthOf(phase.label) < box.x + box.width - left) painter.text(phase.label, left, y + 10, 'text');
      painter.targets.push({ ...box, span: phase });
    }
    for (const time of deaths) painter.cross(scene.x(time), y + 9.5);
  };
  return { name, height: LINE + 4, draw };
}

/** Each label's first mark, and then its repeats. */
function repeatsLast(marks: Mark[]): Mark[] {
  const firsts = new Set(new Map(marks.toReversed().map((mark) => [mark.label, mark])).values());
  return [...marks.filter((mark) => firsts.has(mark)), ...marks.filter((mark) => !firsts.has(mark))];
}

/** Every mark is drawn. Those that come first lie on top, and get the room for their labels. */
function markRow(scene: Scene, name: string, marks: Mark[], lines: number): Row {
  const draw = (painter: Painter, y: number): void => {
    const taken: Box[] = [];
    for (const mark of marks.toReversed()) painter.fill(boxOf(scene, mark, y + 2, 8), mark.kind);
    for (const mark of repeatsLast(marks)) {
      const box = boxOf(scene, mark, y + 2, 8);
      painter.targets.push({ ...box, span: mark });
      const anchor = Math.max(box.x, gutterOf(painter.width));
      const room = Math.max(painter.width - anchor, anchor - gutterOf(painter.width)) - 12;
      const label = painter.fitted(mark.label, Math.min(330, room));
      const width = painter.widthOf(label) + 10;
      const isTurned = anchor + width > painter.width;
      const x = isTurned ? anchor - width : anchor;
      const tops = Array.from({ length: lines }, (_, line) => y + 11 + line * (LINE - 2));
      const isFree = (top: number): boolean =>
        taken.every((other) => other.y !== top || other.x > x + width || other.x + other.width < x);
      const top = tops.find(isFree);
      if (top === undefined) continue;
      const spot = { x, y: top, width, height: LINE - 2 };
      taken.push(spot);
      painter.fill({ x: anchor, y: spot.y, width: 1.5, height: spot.height - 1 }, mark.kind);
      painter.text(label, x + 4, spot.y + 6.5, 'text');
      painter.targets.push({ ...spot, span: mark });
    }
  };
  return { name, height: 14 + lines * (LINE - 2), draw };
}

/** Heights follow the square root, so that one error shows beside a thousand info lines. */
function histogramRow(scene: Scene): Row {
  const { histogram, from, to } = scene.content;
  const height = 32;
  const draw = (painter: Painter, y: number): void => {
    const most = Math.sqrt(Math.max(1, ...histogram.map(([info, warning, error]) => info + warning + error)));
    const binMs = (to - from) / histogram.length;
    histogram.forEach(([info, warning, error], bin) => {
      const span = { start: from + bin * binMs, end: from + (bin + 0.8) * binMs };
      const column = (colour: Colour, count: number): void => {
        const tall = count === 0 ? 0 : Math.max(2, (Math.sqrt(count) / most) * (height - 4));
        painter.fill(boxOf(scene, span, y + height - 1 - tall, tall), colour);
      };
      column('info', info + warning + error);
      column('warning', warning + error);
      column('error', error);
    });
  };
  return { name: 'Records', height, draw };
}

function loadRow(scene: Scene, { name, columns }: Load): Row {
  const height = 28;
  const draw = (painter: Painter, y: number): void => {
    for (const column of columns) {
      const box = boxOf(scene, column, y + 2, height - 3);
      const tall = Math.max(1, column.size * box.height);
      painter.fill({ ...box, y: box.y + box.height - tall, width: box.width - 1, height: tall }, 'text', 0.6);
      painter.targets.push({ ...box, span: column });
    }
  };
  return { name, height, draw };
}

function laneRow(scene: Scene, { name, bars }: Lane, lane: number): Row {
  const draw = (painter: Painter, y: number): void => {
    for (const bar of bars) {
      const box = boxOf(scene, bar, y + 2, LINE - 4);
      painter.fill(box, bar.cause, bar.inferred ? 0.35 : 0.9);
      if (bar.inferred || box.width > 8) painter.outline(box, bar.inferred ? bar.cause : 'background');
      painter.targets.push({ ...box, span: bar, lane });
    }
    for (const bar of bars) {
      const box = boxOf(scene, bar, y, LINE);
      if (bar.failed) painter.cross(scene.x(bar.end), y + LINE / 2);
      if (bar.record === scene.selected) painter.outline({ ...box, x: box.x - 2, width: box.width + 4 }, 'text', 2);
    }
  };
  return { name, height: LINE, draw };
}

function drawAxis(painter: Painter, { x, top }: Scene, ticks: Date[], count: number): void {
  const [from, to] = x.domain();
  const stepMs = (to - from) / count;
  let freeFrom = -Infinity;
  painter.fill({ x: 0, y: top, width: painter.width, height: AXIS - 4 }, 'background');
  for (const tick of ticks) {
    const stamp = tick.toISOString().replace('T', ' ');
    const end = stepMs < 800 ? 23 : stepMs < 50_000 ? 19 : stepMs < DAY_MS ? 16 : 10;
    const label = stamp.slice(to - from > DAY_MS ? 5 : 11, end);
    const reach = painter.widthOf(label) / 2 + 4;
    // Ticks fall on round times, and so can be much closer than asked for.
    if (x(tick) - reach < freeFrom || x(tick) + reach > painter.width) continue;
    painter.text(label, x(tick), top + 9, 'faint', 'center');
    freeFrom = x(tick) + reach;
  }
}

/** The ends of a range, whichever way it was dragged. */
export function clocksOf(range: readonly number[]): string {
  const [from, to] = [Math.min(...range), Math.max(...range)];
  return [from, to].map((time) => clock(time, to - from < 2000)).join(' to ');
}

/** Its times take the place of those of the axis. */
function drawRange(painter: Painter, scene: Scene, range: readonly number[]): void {
  const [start, end] = [Math.min(...range), Math.max(...range)];
  const { x, width } = boxOf(scene, { start, end }, 0, 0);
  const label = `${clocksOf(range)} (${duration(end - start)})`;
  const reach = Math.max(width, painter.widthOf(label) + 12) / 2;
  const middle = Math.min(painter.width - reach, x + width / 2);
  const box = { x: middle - reach, y: scene.top, width: 2 * reach, height: AXIS - 4 };
  painter.fill(box, 'focus', 0.25);
  painter.text(label, middle, scene.top + 9, 'text', 'center');
}

/** What went wrong comes first, so that it is in sight however little room there is. */
export function draw<T extends Painter>(
  painterOf: (height: number) => T,
  scene: Scene,
): { painter: T; description: string } {
  const { content, x, cursor, range } = scene;
  const above = [
    ...(content.hasProblems ? [markRow(scene, 'Failures', content.problems, content.problems.length > 4 ? 3 : 2)] : []),
    ...(content.hasStalls ? [markRow(scene, 'Stalls', content.stalls, 2)] : []),
  ];
  const rows = [
    ...above,
    ...content.lanes.map((lane, i) => laneRow(scene, lane, i)),
    ...content.runs.map((run) => runRow(scene, run)),
    ...(content.hasServices ? [markRow(scene, 'Services', content.services, 2)] : []),
    histogramRow(scene),
    ...content.load.map((load) => loadRow(scene, load)),
  ];
  const [firstLane, afterLanes] = [above.length, above.length + content.lanes.length];
  const tops = rows.reduce((all, row) => [...all, all[all.length - 1] + row.height], [AXIS]);
  const painter = painterOf(tops[rows.length] + 4);
  const { width, height } = painter;
  const gutter = gutterOf(width);
  const tickCount = Math.max(2, (width - gutter) / 110);
  const ticks = scaleUtc(x.domain(), [0, 1]).ticks(tickCount);
  for (const tick of ticks) painter.fill({ x: x(tick), y: AXIS - 4, width: 1, height }, 'grid');
  for (const stall of content.stalls)
    painter.fill(boxOf(scene, stall, tops[firstLane], tops[afterLanes] - tops[firstLane]), stall.kind, 0.1);
  rows.forEach((row, i) => row.draw(painter, tops[i]));
  if (range)
    painter.fill(boxOf(scene, { start: Math.min(...range), end: Math.max(...range) }, 0, height), 'focus', 0.25);
  if (cursor !== undefined) painter.fill({ x: x(cursor), y: AXIS - 4, width: 1, height }, 'focus');
  painter.fill({ x: 0, y: 0, width: gutter - 1, height }, 'background');
  rows.forEach((row, i) => {
    if (i <= firstLane || i >= afterLanes) painter.fill({ x: 0, y: tops[i], width, height: 1 }, 'grid');
    const colour = i < firstLane || i >= afterLanes ? 'text' : 'faint';
    const y = tops[i] + Math.min(row.height / 2, 10);
    painter.text(painter.fitted(row.name, gutter - 14), gutter - 8, y, colour, 'right');
  });
  drawAxis(painter, scene, range ? [] : ticks, tickCount);
  if (range) drawRange(painter, scene, range);
  return { painter, description: `Timeline: ${rows.map(({ name }) => name).join('; ')}` };
}
