import { DAY_MS, isDated } from '../../base/time';
import { yearOf } from '../../records/clock';

const MOMENT = /^(?:(?:(\d{4})-|--)?(\d\d)-?(\d\d)[T ])?(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?$/;

export const MOMENT_HELP = 'write a time as 01:15, 01:15:23.5 or 04-23T01:15:23';

/** The time that the user means. Without a date it is the first such time in the log, or else the nearest. */
export function momentOf(text: string, [start, end]: readonly [number, number]): number | undefined {
  const found: (string | undefined)[] | null = MOMENT.exec(text);
  if (!found || Number(found[4]) > 23) return undefined;
  const [year, month, day, hours, minutes, seconds] = found.slice(1).map((part) => Number(part ?? 0));
  if (found[2] && (month < 1 || month > 12 || day < 1 || day > 31)) return undefined;
  const msOfDay = (hours * 60 + minutes) * 60_000 + seconds * 1000;
  const days = found[2]
    ? (year && isDated(start) ? [year] : [yearOf(start), yearOf(start) + 1]).map((candidate) =>
        Date.UTC(candidate, month - 1, day),
      )
    : [0, 1].map((later) => (Math.floor(start / DAY_MS) + later) * DAY_MS);
  const distanceOf = (time: number): number => Math.max(0, start - 60_000 - time, time - end);
  return days.map((midnight) => midnight + msOfDay).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}
