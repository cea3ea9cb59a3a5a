// How figures, times and log text are put into sentences.
import { masked } from './credentials';
import { DAY_MS, isDated } from './time';

/** Controls, and the marks that reorder text. */
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Shows what a terminal or an editor would otherwise obey. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => {
    const code = char.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`;
  });
}

/** A credential is known by what follows it too, so this much more than is shown is looked at. */
const MASKED_BEYOND = 1000;

/** Log text as part of a sentence: one printable line of bounded length, without credentials. */
export function clip(text: string, length = 160): string {
  const line = printable(
    masked(text.slice(0, length * 4 + MASKED_BEYOND))
      .slice(0, length * 4)
      .replace(/\s+/g, ' '),
  ).trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Three significant digits: 758 ms, 2.96 s, 35.2 min. */
export function duration(ms: number): string {
  const size = Math.abs(ms);
  if (size < 0.0005) return '0 ms';
  if (size < 0.9995) return `${Number((ms * 1000).toPrecision(3))} µs`;
  if (size < 999.5) return `${Number(ms.toPrecision(3))} ms`;
  const [unit, name] = size < 999_500 ? [1000, 's'] : size < 7_200_000 ? [60_000, 'min'] : [3_600_000, 'h'];
  return `${Number((ms / unit).toPrecision(3))} ${name}`;
}

/** For times since a start, which are compared with each other: 611.4 s. */
export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

const TWO = Array.from({ length: 60 }, (_, n) => String(n).padStart(2, '0'));
const SIXTIETHS = TWO.map((digits) => `:${digits}`);
const THOUSANDTHS = Array.from({ length: 1000 }, (_, n) => `.${String(n).padStart(3, '0')}`);
let latestDay = { start: NaN, text: '' };

/** `2026-04-23T01:15:23.243`, or `--04-23T…` while no year is known. A report has thousands, and Date is slow. */
export function stamp(time: number): string {
  const start = Math.floor(time / DAY_MS) * DAY_MS;
  if (start !== latestDay.start) {
    const iso = new Date(start).toISOString().slice(0, -13);
    latestDay = { start, text: isDated(time) ? iso : `-${iso.slice(4)}` };
  }
  return latestDay.text + clock(time, true);
}

/** `04-23 01:15:23`, with the year if it is known. */
export function dayAndClock(time: number): string {
  return stamp(time).replace(/^--/, '').replace('T', ' ').slice(0, -4);
}

export function clock(time: number, withMilliseconds = false): string {
  const ms = Math.floor(time - Math.floor(time / DAY_MS) * DAY_MS);
  const second = (ms / 1000) | 0;
  const text = TWO[(second / 3600) | 0] + SIXTIETHS[((second / 60) | 0) % 60] + SIXTIETHS[second % 60];
  return withMilliseconds ? text + THOUSANDTHS[ms % 1000] : text;
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function times(count: number): string {
  return count === 1 ? 'once' : count === 2 ? 'twice' : `${formatCount(count)} times`;
}

/** `a, b and 3 more`. */
export function listed(names: readonly string[], limit = 3, count = names.length): string {
  // "1 more" takes as much room as a short name does.
  const isWhole = count <= limit || (count === limit + 1 && names.length === count && names[limit].length <= 24);
  const shown = isWhole ? names : [...names.slice(0, limit), `${formatCount(count - limit)} more`];
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown[shown.length - 1]}`;
}

/** Joins the parts that have something to say. */
export function joinParts(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The last part of a path, of any system. */
export function baseName(path: string): string {
  return path.replace(/^.*[\\/](?=.)/, '');
}

/** 64 bits of FNV-1a, in hexadecimal. */
export function digestOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++) hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}

/** Of a Kubernetes release such as `1.32` or `v1.32.4`. NaN for anything else. */
export function minorOf(release: string): number {
  return Number(/^v?1\.(\d+)(?:\.\d+)?$/.exec(release)?.[1]);
}
