export const DAY_MS = 86_400_000;
const FIRST_REAL_TIME = Date.UTC(2000, 0);

/** False for a time whose year the log has not shown. Such times lie in a stand-in year before 2000. */
export function isDated(time: number): boolean {
  return time >= FIRST_REAL_TIME;
}
