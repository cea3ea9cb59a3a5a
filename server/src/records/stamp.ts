// Times as programs other than klog write them.
import { DAY_MS, UNSET_MS } from '../base/time';
import { kernel, load, slots, textAt } from './bindings/kernel';
import { FIRST_YEAR, LAST_YEAR, NO_ZONE, SCRATCH, Slot } from './kernel/memory';

export interface TimeOfYear {
  /** From 1. 0 where its name is in a language that we do not read. */
  month: number;
  day: number;
  msOfDay: number;
}

/** A time on the clock that wrote it. */
export interface Stamp extends TimeOfYear {
  year?: number;
  /** How far that clock is ahead of UTC, if it says. */
  utcOffsetMs?: number;
}

/** The source of a pattern, for the formats' anchors. */
export const DATE_TIME = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;

const SYSLOG = /^(\S+) +(\d\d?) (\d\d:\d\d:\d\d(?:\.\d{1,6})?)/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MAX_BYTES = 64;
const LAST_TIME = Date.UTC(LAST_YEAR, 0);

export function stampOfUtc(time: number): Stamp | undefined {
  if (!(time > 0 && time < LAST_TIME)) return undefined;
  const date = new Date(time);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  return { year, month, day, msOfDay: time % DAY_MS, utcOffsetMs: 0 };
}

/** RFC 3339 and its looser kin, syslog's form, or a Unix time. That is in seconds for zap, ms for klog and µs for journald. */
export function stampAt(from: number, to: number): Stamp | undefined {
  const msOfDay = kernel.readDateTime(from, to);
  if (Number.isNaN(msOfDay)) return undatedStampOf(textAt(from, Math.min(to, from + MAX_BYTES)));
  return slots[Slot.Year] < FIRST_YEAR || slots[Slot.Year] >= LAST_YEAR ? undefined : stampInRow(0, msOfDay);
}

/** With the date and the zone that the kernel has noted in a row. */
export function stampInRow(row: number, msOfDay: number): Stamp {
  const zone = slots[row + Slot.Zone];
  return {
    year: slots[row + Slot.Year],
    month: slots[row + Slot.Month],
    day: slots[row + Slot.Day],
    msOfDay,
    utcOffsetMs: zone === NO_ZONE ? undefined : zone * 60_000,
  };
}

export function readStamp(text: string): Stamp | undefined {
  return stampAt(SCRATCH, load(text.slice(0, MAX_BYTES)));
}

/** Chinese, Japanese and Korean give a month by its number. */
export function monthOf(name: string): number {
  return parseInt(name) % 13 || MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;
}

export function msOfClock(clock: string): number {
  return clock.split(':').reduce((ms, part) => ms * 60 + Number(part) * 1000, 0);
}

function undatedStampOf(text: string): Stamp | undefined {
  const syslog = SYSLOG.exec(text);
  if (syslog) return { month: monthOf(syslog[1]), day: Number(syslog[2]), msOfDay: msOfClock(syslog[3]) };
  const unix = Number(text);
  return unix < 1e9 ? undefined : stampOfUtc(unix > 1e14 ? unix / 1000 : unix > 1e11 ? unix : unix * 1000);
}

const latestDay = { key: -1, start: UNSET_MS };

/** The clock's reading, counted as if it were UTC. */
export function wallTimeOf({ month, day, msOfDay }: TimeOfYear, year: number): number {
  const key = (year * 100 + month) * 100 + day;
  if (key !== latestDay.key) [latestDay.key, latestDay.start] = [key, Date.UTC(year, month - 1, day)];
  return latestDay.start + msOfDay;
}

/** Epoch milliseconds, with their microseconds. NaN if there is no stamp, or it has no year. */
export function utcOfStamp(stamp: Stamp | undefined): number {
  return stamp?.year === undefined ? NaN : wallTimeOf(stamp, stamp.year) - (stamp.utcOffsetMs ?? 0);
}

export function utcOf(text: string): number {
  return utcOfStamp(readStamp(text));
}
