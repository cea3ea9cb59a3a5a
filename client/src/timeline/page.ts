// The timeline page: zoom, selection and keys. It draws what it is sent, and asks for each window that it shows.
import { scaleLinear } from 'd3-scale';
import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import type { WindowContent } from '../../../server/src/lsp/protocol';
import { AXIS, clocksOf, draw, gutterOf, RIGHT_MARGIN, type Scene } from '../../../server/src/print/chart';
import type { Target } from '../../../server/src/print/painter';
import { connectToHost, element, part } from '../page-host';
import type { FromPage, ToPage } from './messages';
import { CanvasPainter } from './painter';
import './style.css';
import { waterfallOf } from './waterfall';

type Interval = [from: number, to: number];

const NARROWEST_MS = 5;
const REACH_PIXELS = 4;
const MARKS = ['inferred', 'failed', 'warning', 'error'];
/** The causes that have been in sight. */
const causes = new Set<string>();

const host = connectToHost<FromPage, { window: Interval; selected: number }>();
const canvas = part('chart') as HTMLCanvasElement;
const selection = select(canvas);
const lanes = part('lanes');
const whole = scaleLinear();
const zooming = zoom<HTMLCanvasElement, unknown>()
  // The wheel alone scrolls the lanes. A pinch comes as a wheel with Ctrl.
  .filter(({ type, shiftKey, ctrlKey, metaKey, button }: MouseEvent) =>
    type === 'wheel' ? ctrlKey || metaKey : !shiftKey && !button,
  )
  .wheelDelta(({ deltaY, deltaMode }: WheelEvent) => Math.max(-0.5, Math.min(0.5, -deltaY * (deltaMode ? 0.2 : 0.02))))
  .clickDistance(3);
const state: Omit<Scene, 'content' | 'top'> & { content?: WindowContent } = { x: whole, selected: host.saved.selected };
let targets: Target[] = [];
let isAsking = false;
let isDrawDue = false;
/** The call that was last scrolled to. */
let revealed: number | undefined;

function selectedBar(): Target | undefined {
  return targets.find(({ span, lane }) => lane !== undefined && span.record === state.selected);
}

/** Scrolls to the lane of a call that was newly selected. */
function revealSelected(): void {
  const bar = selectedBar();
  if (!bar || revealed === state.selected) return;
  revealed = state.selected;
  const [least, most] = [bar.y + 2 * bar.height - lanes.clientHeight, bar.y - bar.height - AXIS];
  lanes.scrollTop = Math.min(most, Math.max(least, lanes.scrollTop));
}

function redraw(): void {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    if (!state.content) return;
    const scene = { ...state, content: state.content, top: lanes.scrollTop };
    const { painter, description } = draw((height) => new CanvasPainter(canvas, canvas.clientWidth, height), scene);
    [targets, canvas.ariaLabel] = [painter.targets, description];
    revealSelected();
    part('open').textContent = state.range ? `Open ${clocksOf(state.range)}` : 'Open range in sight';
    Object.assign(canvas.dataset, { window: state.x.domain().join(), selectedY: selectedBar()?.y ?? '' });
  });
}

/** Sends one request at a time. Until it is answered, the old content is drawn at the new scale. */
function askForWindow(): void {
  const [from, to] = state.x.domain();
  if (!isAsking) host.post({ type: 'window', from, to, pixels: canvas.clientWidth - gutterOf(canvas.clientWidth) });
  isAsking = true;
}

function transformFor([from, to]: Interval): ZoomTransform {
  const [left, right] = whole.range();
  const scale = Math.max(1, (right - left) / (whole(to) - whole(from)));
  return scale === 1 ? zoomIdentity : zoomIdentity.translate(left - whole(from) * scale, 0).scale(scale);
}

function fit(): void {
  const [start, end] = whole.domain();
  const left = gutterOf(canvas.clientWidth);
  const right = Math.max(left + 50, canvas.clientWidth - RIGHT_MARGIN);
  const extent: [[number, number], [number, number]] = [
    [left, 0],
    [right, 1],
  ];
  whole.range([left, right]);
  zooming
    .extent(extent)
    .translateExtent(extent)
    .scaleExtent([1, Math.max(1, (end - start) / NARROWEST_MS)]);
  zooming.transform(selection, transformFor(host.saved.window ?? [start, end]));
}

function bringIntoView(time: number): void {
  const [from, to] = state.x.domain();
  if (time < from || time > to) zooming.translateTo(selection, whole(time), 0);
}

function timeAt(offsetX: number): number {
  return state.x.copy().clamp(true).invert(offsetX);
}

function targetAt({ offsetX, offsetY }: MouseEvent): Target | undefined {
  const distanceOf = ({ x, width }: Target): number => Math.max(0, x - offsetX, offsetX - x - width);
  const near = targets.filter(
    (target) =>
      offsetX >= gutterOf(canvas.clientWidth) &&
      offsetY >= lanes.scrollTop + AXIS &&
      offsetY >= target.y - 2 &&
      offsetY <= target.y + target.height + 2 &&
      distanceOf(target) <= REACH_PIXELS,
  );
  return near.sort((a, b) => distanceOf(a) - distanceOf(b) || a.width - b.width).at(0);
}

function choose(record: number | undefined, takesFocus = false): void {
  if (record === undefined) return;
  state.selected = record;
  host.post({ type: 'select', record, takesFocus });
  redraw();
}

/** Left and right go through the calls in time; up and down go to the nearest call of another lane. */
function step(across: number, down: number): void {
  const bars = targets
    .filter(({ lane }) => lane !== undefined)
    .sort((a, b) => a.span.start - b.span.start || a.span.record - b.span.record);
  const at = bars.findIndex(({ span }) => span.record === state.selected);
  if (at < 0) return choose(bars.at(across < 0 ? -1 : 0)?.span.record);
  const lanesAway = ({ lane = 0 }: Target): number => (lane - (bars[at].lane ?? 0)) * down;
  const others = bars
    .filter((bar) => lanesAway(bar) > 0)
    .sort((a, b) => lanesAway(a) - lanesAway(b) || Math.abs(a.x - bars[at].x) - Math.abs(b.x - bars[at].x));
  const next = down === 0 ? bars.slice(Math.max(0, at + across), at + across + 1).at(0) : others.at(0);
  if (next) choose(next.span.record);
  else pan(across);
}

function pan(direction: number): void {
  const [from, to] = state.x.domain();
  zooming.translateTo(selection, whole((from + to) / 2 + (direction * (to - from)) / 4), 0);
}

function scaleBy(factor: number): void {
  const chosen = selectedBar();
  zooming.scaleBy(selection, factor, chosen && [state.x((chosen.span.start + chosen.span.end) / 2), 0]);
}

function openRange(): void {
  const range = state.range ?? state.x.domain();
  host.post({ type: 'range', from: Math.min(...range), to: Math.max(...range) });
}

function showWhole(): void {
  zooming.transform(selection, zoomIdentity);
}

const KEYS = new Map<string, (event: KeyboardEvent) => void>([
  ['ArrowLeft', ({ shiftKey }): void => (shiftKey ? pan(-1) : step(-1, 0))],
  ['ArrowRight', ({ shiftKey }): void => (shiftKey ? pan(1) : step(1, 0))],
  ['ArrowUp', (): void => step(0, -1)],
  ['ArrowDown', (): void => step(0, 1)],
  ['+', (): void => scaleBy(2)],
  ['=', (): void => scaleBy(2)],
  ['-', (): void => scaleBy(0.5)],
  ['0', showWhole],
  ['f', openRange],
  ['Enter', (): void => choose(state.selected, true)],
  ['Escape', (): void => (state.range = undefined)],
]);

function receive(message: ToPage): void {
  if (message.type === 'log') {
    const [start, end] = message.span;
    const margin = Math.max(NARROWEST_MS, (end - start) / 100);
    Object.assign(part('verdict'), { textContent: message.headline, title: message.verdict });
    whole.domain([start - margin, end + margin]);
    isAsking = false;
    fit();
  } else if (message.type === 'content') {
    const [from, to] = state.x.domain();
    state.content = message.content;
    for (const { bars } of message.content.lanes) for (const { cause } of bars) causes.add(cause);
    part('legend').replaceChildren(
      ...[...causes, ...MARKS].map((kind) => element('li', '', element('span', `swatch ${kind}`), kind)),
    );
    isAsking = false;
    if (from !== message.content.from || to !== message.content.to) askForWindow();
  } else if (message.type === 'call') {
    // The selected call's steps take room from the lanes.
    [state.selected, revealed] = [message.call?.record, undefined];
    host.save({ selected: state.selected });
    part('call').replaceChildren(...(message.call ? waterfallOf(message.call) : []));
  } else if (message.type === 'cursor') bringIntoView((state.cursor = message.time));
  else {
    part('verdict').textContent = message.text;
    isAsking = false;
  }
  redraw();
}

zooming.on('zoom', ({ transform }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
  state.x = transform.rescaleX(whole);
  host.save({ window: transform.k > 1 ? (state.x.domain() as Interval) : undefined });
  askForWindow();
  redraw();
});
selection.call(zooming);

addEventListener('keydown', (event) => {
  const isForButton = event.key === 'Enter' && event.target instanceof HTMLButtonElement;
  const act = event.ctrlKey || event.metaKey || event.altKey || isForButton ? undefined : KEYS.get(event.key);
  if (!act) return;
  event.preventDefault();
  act(event);
  redraw();
});
canvas.addEventListener('click', (event) => {
  canvas.focus({ preventScroll: true });
  if (event.shiftKey) return;
  state.range = undefined;
  choose(targetAt(event)?.span.record);
  redraw();
});
canvas.addEventListener('pointerdown', ({ shiftKey, offsetX }) => {
  if (shiftKey) state.range = [timeAt(offsetX), timeAt(offsetX)];
});
canvas.addEventListener('pointermove', (event) => {
  if (event.shiftKey && event.buttons === 1 && state.range) {
    state.range[1] = timeAt(event.offsetX);
    redraw();
  }
  const [tip, target] = [part('tip'), event.buttons === 0 ? targetAt(event) : undefined];
  Object.assign(tip, { hidden: !target, textContent: target?.span.label ?? '' });
  Object.assign(tip.style, {
    left: `${Math.max(0, Math.min(event.offsetX + 12, canvas.clientWidth - tip.offsetWidth))}px`,
    top: `${event.offsetY - 28}px`,
  });
  canvas.classList.toggle('pointing', target !== undefined);
});
canvas.addEventListener('pointerleave', () => (part('tip').hidden = true));
part('in').addEventListener('click', () => scaleBy(2));
part('out').addEventListener('click', () => scaleBy(0.5));
part('whole').addEventListener('click', showWhole);
part('open').addEventListener('click', openRange);
addEventListener('message', ({ data }: MessageEvent<ToPage>) => receive(data));
lanes.addEventListener('scroll', redraw);
new ResizeObserver(() => state.content && fit()).observe(lanes);
new MutationObserver(redraw).observe(document.documentElement, { attributes: true });
host.post({ type: 'ready' });
if (state.selected !== undefined) host.post({ type: 'describe', record: state.selected });
