// A time is the log's wall clock, counted as if it were UTC. klog prints no year: until the log shows one,
// times lie in a stand-in year that `isDated` tells apart and that is never shown.
import { DAY_MS, isDated } from '../base/time';
import { HEADER } from '../input/anchors';
import { type Bytes, codesOf } from '../input/source';
import { Header } from './klog/header';
import type { Records } from './records';

export const YEAR_MS = 365.25 * DAY_MS;
const STAND_IN_YEAR = 1977;
export const QUARTER_HOUR_MS = 900_000;

export function yearOf(time: number): number {
  return new Date(time).getUTCFullYear();
}

export function addYears(time: number, years: number): number {
  const day = new Date(Math.floor(time / DAY_MS) * DAY_MS);
  return time - day.getTime() + day.setUTCFullYear(day.getUTCFullYear() + years);
}

/** Epoch milliseconds of an RFC 3339 stamp, with its microseconds. */
export function parseStamp(stamp: string): number {
  return Date.parse(stamp) + Number(`0.${/\.\d{3}(\d{1,3})/.exec(stamp)?.[1] ?? 0}`);
}

export class Clock {
  /** How far the log's clock is ahead of UTC, where the log shows it. */
  utcOffsetMs: number | undefined;
  isDated = false;
  private dayKey = -1;
  private dayStart = Date.UTC(STAND_IN_YEAR, 6);

  constructor(private readonly records: Records) {}

  /** The year is the one that puts the day nearest to the previous record's, which also crosses New Year. */
  timeOf({ month, day, msOfDay }: Header): number {
    if (month * 32 + day !== this.dayKey) {
      const year = this.nearestYear(month, day);
      if (month === 2 && day === 29 && !this.isDated) this.shift((4 - (year % 4)) % 4);
      this.dayStart = Date.UTC(this.nearestYear(month, day), month - 1, day);
      this.dayKey = month * 32 + day;
    }
    return this.dayStart + msOfDay;
  }

  get today(): number {
    return this.dayStart;
  }

  /** A time from before the year was learned, in that year. */
  dated(time: number): number {
    return addYears(time, Math.round((this.dayStart - time) / YEAR_MS));
  }

  /** Takes the year from a full date that lies near the latest record. */
  learn(time: number): void {
    if (this.isDated || !isDated(time)) return;
    this.isDated = true;
    this.shift(Math.round((time - this.dayStart) / YEAR_MS));
    if (this.dayKey < 0) this.dayStart = time;
  }

  /** A wrapper's stamp that agrees with the header beside it gives the year and, if it has a zone, the offset. */
  learnFromWrapper(head: Bytes): void {
    const at = head.search(new RegExp(HEADER));
    if (at < 0) return;
    const { month, day, msOfDay } = new Header().read(codesOf(head.slice(at, at + 300)), 0, 300);
    const around =
      head.slice(Math.max(0, at - 400), at) +
      head
        .slice(at, at + 2000)
        .split('\n')[0]
        .replace(/^[^"]*/, '');
    for (const [, date, clock, zone] of around.matchAll(
      /(\d{4}[-/]\d\d[-/]\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?/g,
    )) {
      const stamp = Date.parse(`${date.replaceAll('/', '-')}T${clock}${zone ?? 'Z'}`);
      const gaps = [-1, 0, 1].map((years) => Date.UTC(yearOf(stamp) + years, month - 1, day) + msOfDay - stamp);
      const gap = gaps.find((candidate) => Math.abs(candidate) < 15 * 3_600_000) ?? NaN;
      const offset = Math.round(gap / QUARTER_HOUR_MS) * QUARTER_HOUR_MS;
      if (!(Math.abs(gap - offset) < 30_000)) continue;
      this.learn(stamp);
      if (zone) this.utcOffsetMs = offset + 0;
    }
  }

  private nearestYear(month: number, day: number): number {
    const year = yearOf(this.dayStart);
    return year - Math.round((Date.UTC(year, month - 1, day) - this.dayStart) / YEAR_MS);
  }

  private shift(years: number): void {
    const { time, length } = this.records;
    let [day, distance] = [NaN, 0];
    for (let record = 0; record < length; record++) {
      const own = Math.floor(time[record] / DAY_MS);
      if (own !== day) [day, distance] = [own, addYears(own * DAY_MS, years) - own * DAY_MS];
      time[record] += distance;
    }
    this.dayStart = addYears(this.dayStart, years);
  }
}
