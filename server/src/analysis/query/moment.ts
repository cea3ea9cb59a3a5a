import { DAY_MS, isDated, utcOffsetMsOf } from '../../base/time';
import { yearOf } from '../../records/clock';
import { Kind } from '../../records/records';
import type { Analysis } from '../analysis';

/** With a date as ISO 8601 or klog's header gives it, or with none. */
const MOMENT =
  /^(?:(?:(\d{4})[-/]|--|[IWEF])?(\d\d)[-/]?(\d\d)[T\s]\s*)?(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?\s*(Z|UTC|[+-]\d\d:?\d\d)?$/i;
/** A line's text after klog's stamp. */
const AFTER_STAMP = /(?<=^[IWEF]\d{4}\s[\d:.]{15})\s+\d+(?:\s[^]*)?$/;

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** As a journal or syslog stamps a line, with the host and all else that may follow. */
const JOURNAL_STAMP = /^(?:[a-z]{3},? +)??([a-z]{3}) +(\d\d?) +(\d\d?:\d\d(?::[\d.]+)?)(?:\s[^]*)?$/i;

function withMonthAsNumber(text: string): string {
  const [, name = '', day = '', time] = JOURNAL_STAMP.exec(text) ?? [];
  const month = MONTHS.indexOf(name.toLowerCase()) + 1;
  return month > 0 ? `${String(month).padStart(2, '0')}-${day.padStart(2, '0')} ${time}` : text;
}

const LEAP_YEAR = 2000;

function isDay(year: number, month: number, day: number): boolean {
  return new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
}

export const MOMENT_HELP = 'write a time as 01:15, 01:15:23.5, 04-23T01:15:23 or "Apr 23 01:15:23"';

/** How far the log's clock is ahead of UTC. An audit event shows it, since it is stamped in UTC and was lined up. */
export function clockOffsetMsOf({ incident, settings }: Analysis): number {
  const { kind, time, length } = incident.records;
  const event = kind.subarray(0, length).indexOf(Kind.Audit);
  return event < 0
    ? (utcOffsetMsOf(settings.utcOffset) ?? 0)
    : Math.round(time[event] - incident.sourceOf(event).index.records.time[incident.localOf(event)]) % DAY_MS;
}

/**
 * The time that the user means. Without a date it is the first such time in the log, or else the nearest.
 * Without a zone it is on the log's clock.
 */
export function momentOf(text: string, [start, end]: readonly [number, number], clockOffsetMs = 0): number | undefined {
  const stamp = withMonthAsNumber(text.trim().replace(/^"|",?$/g, '')).replace(AFTER_STAMP, '');
  const found: (string | undefined)[] | null = MOMENT.exec(stamp);
  if (!found || Number(found[4]) > 23) return undefined;
  const [year, month, day, hours, minutes, seconds] = found.slice(1, 7).map((part) => Number(part ?? 0));
  if (found[2] && !isDay(year || LEAP_YEAR, month, day)) return undefined;
  const zoneMs = found[7] === undefined ? clockOffsetMs : /^[ZU]/i.test(found[7]) ? 0 : utcOffsetMsOf(found[7]);
  if (zoneMs === undefined) return undefined;
  const msOfDay = (hours * 60 + minutes) * 60_000 + seconds * 1000 + clockOffsetMs - zoneMs;
  const years = year && isDated(start) ? [year] : [yearOf(start), yearOf(start) + 1];
  const days = found[2]
    ? years.map((candidate) => Date.UTC(candidate, month - 1, day))
    : [0, 1, -1].map((later) => (Math.floor(start / DAY_MS) + later) * DAY_MS);
  const distanceOf = (time: number): number => Math.max(0, start - 60_000 - time, time - end);
  return days.map((midnight) => midnight + msOfDay).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

/** The same on the log's clock. As the end of a window that begins at `since`, it is the first such time from there on. */
export function momentIn(analysis: Analysis, text: string, since?: string): number | undefined {
  const [start, end] = analysis.span;
  const offsetMs = clockOffsetMsOf(analysis);
  const from = (since && momentOf(since, [start, end], offsetMs)) || start;
  return momentOf(text, [Math.max(start, from), Math.max(end, from)], offsetMs);
}
