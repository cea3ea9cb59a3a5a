// A log can name a million pods. Those that fail alike at about one time are judged by the first of them.
import { lastOf } from '../../base/lists';
import { type Rule, shows } from '../../knowledge/rule';
import type { Course } from '../course';
import { type End, type Episode, lastTimeOf } from '../episode';

/** Short enough that a cause which covers the first pod covers the rest. */
const TOGETHER_MS = 10_000;

interface PodGroup {
  /** What its pods have in common. */
  parts: unknown[];
  first: Episode;
  pods: string[];
  records: number[];
}

export class PodGroups {
  private readonly byKey = new Map<string, PodGroup>();
  private latest: PodGroup | undefined;

  constructor(private readonly course: Course) {}

  add(pod: string, action: Rule, records: readonly number[], end: End | undefined, episodeOf: () => Episode): void {
    const { incident } = this.course.analysis;
    const { time, stream } = incident.records;
    const [start, last] = [records[0], lastOf(records)];
    // Pods are told apart by image, which the finding names, but not by container or volume, which may be unique.
    const reasonOf = (record: number): string => {
      const { reason, object } = incident.failureOf(record);
      return shows(action, 'pullFails') ? `${reason?.id} ${object}` : (reason?.id ?? '');
    };
    const reasons = start === last ? reasonOf(start) : [...new Set(records.map(reasonOf))].join();
    const [from, to] = [Math.floor(time[start] / TOGETHER_MS), Math.floor(time[last] / TOGETHER_MS)];
    const parts = [action.id, reasons, end?.by, stream[start], from, to, Math.min(records.length, 10)];
    let group = this.latest?.parts.every((part, i) => part === parts[i]) ? this.latest : this.byKey.get(parts.join());
    if (!group) this.byKey.set(parts.join(), (group = { parts, first: episodeOf(), pods: [], records: [] }));
    this.latest = group;
    group.pods.push(pod);
    for (const record of records) group.records.push(record);
  }

  get episodes(): Episode[] {
    const { time } = this.course.analysis.incident.records;
    return Array.from(this.byKey.values(), ({ first, pods, records }) => {
      const last = records.sort((a, b) => a - b)[records.length - 1];
      return {
        ...first,
        pods,
        records,
        count: first.count + records.length - first.records.length,
        // An empty interval at the last record moves the group's end, but keeps its length that of the first pod.
        intervals: time[last] > lastTimeOf(first) ? [...first.intervals, [time[last], time[last]]] : first.intervals,
      };
    });
  }
}
