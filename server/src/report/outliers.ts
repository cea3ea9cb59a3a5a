// Which of many runs is unlike the others, by the median and the spread around it, which one wild run cannot move.
import { medianOf } from '../analysis/repeats';
import { clip, duration } from '../base/words';

export type Figure = 'servingAfterMs' | 'slowCallsPerMinute' | 'failedCallsPerMinute' | 'etcdWaitMsPerMinute';

export interface Outlier {
  incident: string;
  figure: Figure;
  value: number;
  median: number;
  /** False for a run that has the most of a figure, but no more than the spread of the others explains. */
  standsOut: boolean;
  message: string;
}

const perMinute = (rate: number | string): string => `${rate} per minute`;

/** `least` is a difference that is too small to matter. `says` has the words for the worst run, and for the others. */
const FIGURES: Record<Figure, { least: number; format: (value: number) => string; says: [string, string] }> = {
  etcdWaitMsPerMinute: {
    least: 200,
    format: (ms) => perMinute(duration(ms)),
    says: ['waited most on etcd', 'waited long on etcd'],
  },
  failedCallsPerMinute: { least: 1, format: perMinute, says: ['had the most failed calls', 'had many failed calls'] },
  slowCallsPerMinute: { least: 1, format: perMinute, says: ['had the most slow calls', 'had many slow calls'] },
  servingAfterMs: { least: 1000, format: duration, says: ['took longest to serve', 'took long to serve'] },
};
/** Iglewicz and Hoaglin's limit of 3.5 for the modified z-score, in median absolute deviations. */
const MIN_DEVIATIONS = 3.5 / 0.6745;
const MIN_RUNS = 3;

export function outliersOf(rows: readonly (Record<Figure, number | null> & { name: string })[]): Outlier[] {
  return (Object.keys(FIGURES) as Figure[]).flatMap((name) => {
    const { least, format, says } = FIGURES[name];
    const measured = rows
      .flatMap((row) => (row[name] === null ? [] : { incident: row.name, value: row[name] }))
      .sort((a, b) => b.value - a.value);
    if (measured.length < MIN_RUNS) return [];
    const middleSum = measured[measured.length >> 1].value + measured[(measured.length - 1) >> 1].value;
    const median = Number((middleSum / 2).toPrecision(3));
    const deviations = measured.map(({ value }) => Math.abs(value - median));
    // Where most runs agree exactly, the mean deviation stands in, scaled to match.
    const spread = medianOf(deviations) || (0.8453 * deviations.reduce((sum, one) => sum + one, 0)) / measured.length;
    return measured.flatMap(({ incident, value }, i) => {
      const standsOut = value - median > Math.max(least, MIN_DEVIATIONS * spread);
      const isTold = standsOut || (i === 0 && value - median > least);
      const message = `${clip(incident)} ${says[i === 0 ? 0 : 1]}: ${format(value)}, where the median is ${format(median)}.${standsOut ? '' : ' That is within the spread of the others.'}`;
      return isTold ? { incident, figure: name, value, median, standsOut, message } : [];
    });
  });
}
