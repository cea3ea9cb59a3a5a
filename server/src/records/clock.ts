// A time is the log's wall clock, counted as if it were UTC. klog prints no year: until the log shows one,
// times lie in a stand-in year that `isDated` tells apart and that is never shown.
import { DAY_MS, HOUR_MS, isDated } from '../base/time';
import type { Records } from './records';
import { utcOfStamp, wallTimeOf, type Stamp, type TimeOfYear } from './stamp';

export const YEAR_MS = 365.25 * DAY_MS;
const STAND_IN_YEAR = 1977;
const QUARTER_HOUR_MS = 900_000;
const MAX_OFFSET_MS = 15 * HOUR_MS;

export function yearOf(time: number): number {
  return new Date(time).getUTCFullYear();
}

export function addYears(time: number, years: number): number {
  const day = new Date(Math.floor(time / DAY_MS) * DAY_MS);
  return time - day.getTime() + day.setUTCFullYear(day.getUTCFullYear() + years);
}

/** The offset between two zones that a gap between two clocks comes to, give or take `toleranceMs`. */
export function zoneOf(gapMs: number, toleranceMs: number): number | undefined {
  const offset = Math.round(gapMs / QUARTER_HOUR_MS) * QUARTER_HOUR_MS + 0;
  return Math.abs(gapMs - offset) < toleranceMs && Math.abs(offset) < MAX_OFFSET_MS ? offset : undefined;
}

export class Clock {
  isDated = false;
  private dayKey = -1;
  private dayStart = Date.UTC(STAND_IN_YEAR, 6);

  constructor(private readonly records: Records) {}

  /** The year is the one that puts the day nearest to the previous record's, which also crosses New Year. */
  timeOf({ month, day, msOfDay }: TimeOfYear): number {
    if (month * 32 + day !== this.dayKey) {
      const year = this.nearestYear(month, day);
      if (month === 2 && day === 29 && !this.isDated) this.shift((4 - (year % 4)) % 4);
      this.dayStart = Date.UTC(this.nearestYear(month, day), month - 1, day);
      this.dayKey = month * 32 + day;
    }
    return this.dayStart + msOfDay;
  }

  /** The start of the current day if there is no such record. */
  timeOfRecord(record: number): number {
    return record < 0 ? this.dayStart : this.records.time[record];
  }

  /** Moves a time from the stand-in year to the year that has since been learned. */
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

  timeOfStamp(stamp: Stamp): number {
    if (stamp.year === undefined) return stamp.month === 0 ? this.dayStart + stamp.msOfDay : this.timeOf(stamp);
    const time = wallTimeOf(stamp, stamp.year);
    this.learn(time);
    return time;
  }

  /** A wrapper's stamp that agrees with the header beside it gives the year. Returns the header's offset from UTC, if it shows. */
  learnFromWrapper(header: TimeOfYear, stamps: readonly Stamp[]): number | undefined {
    for (const stamp of stamps) {
      const { year, utcOffsetMs } = stamp;
      if (year === undefined) continue;
      const utc = utcOfStamp(stamp);
      const gaps = [-1, 0, 1].map((years) => wallTimeOf(header, year + years) - utc);
      const offset = zoneOf(gaps.find((gap) => Math.abs(gap) < MAX_OFFSET_MS) ?? NaN, 30_000);
      if (offset === undefined) continue;
      this.learn(utc);
      if (utcOffsetMs !== undefined) return offset;
    }
    return undefined;
  }

  private nearestYear(month: number, day: number): number {
    const year = yearOf(this.dayStart);
    return year - Math.round((Date.UTC(year, month - 1, day) - this.dayStart) / YEAR_MS);
  }

  private shift(years: number): void {
    const { time, length } = this.records;
    let [day, distance] = [NaN, 0];
    for (let record = 0; record < length; record++) {
      const recordDay = Math.floor(time[record] / DAY_MS);
      if (recordDay !== day) [day, distance] = [recordDay, addYears(recordDay * DAY_MS, years) - recordDay * DAY_MS];
      time[record] += distance;
    }
    this.dayStart = addYears(this.dayStart, years);
  }
}
