export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
const FIRST_REAL_TIME = Date.UTC(2000, 0);

/** False for a time whose year the log has not shown. Such times lie in a stand-in year before 2000. */
export function isDated(time: number): boolean {
  return time >= FIRST_REAL_TIME;
}

/**
 * The first value of a reused field that holds milliseconds. V8 stores a field that begins as an integer as one,
 * and throws away the code that it has compiled when the first fraction arrives.
 */
export const UNSET_MS = 0.5;

/** Of `+02:00` or `-0500`. */
export function utcOffsetMsOf(offset: string): number | undefined {
  const [, sign, hours, minutes = '0'] = /^([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$/.exec(offset) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000 : undefined;
}

/** To whole microseconds, which is as fine as logs are. */
export function roundedMs(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}
