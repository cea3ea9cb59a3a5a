import { recordsDuring, united } from '../../analysis/repeats';
import { bareNameOf } from '../../analysis/state';
import { largest, lastOf, sortedTogether } from '../../base/lists';
import type { Process } from '../../incident/process';
import { Harm, shows } from '../../knowledge/rule';
import { Format, Severity } from '../../records/records';
import { isNamedAfter, mayShareNode } from '../causes';
import type { Course } from '../course';
import { Breadth, type Episode, lastTimeOf, startOf } from '../episode';

/** A journal's stamps may have whole seconds. */
const EXITING_MS = 2000;

/** A program may print why it exits as plain text, and only systemd's next line shows that it was its end. */
export function withUnitsLastWords({ analysis: { incident } }: Course, episodes: readonly Episode[]): Episode[] {
  const { time, format, severity } = incident.records;
  const witnesses = new Set<number | undefined>();
  for (const unit of episodes.filter((episode) => shows(episode, 'unitFails'))) {
    const isOfUnit = (record: number): boolean => {
      const process = incident.processOf(record);
      const isPlain = format[record] === Format.Journal || format[record] === Format.BareError;
      return isPlain && process.component.name === unit.names[0] && mayShareNode(process, unit.processes[0]);
    };
    const lines = recordsDuring(incident, [time[unit.record] - EXITING_MS, time[unit.record] + 1], isOfUnit);
    // A program that was killed did not choose its last line, and advice may follow an error.
    const hasExited = unit.records.some((record) => incident.messageOf(record).includes('code=exited'));
    unit.witness =
      lines.findLast((record) => severity[record] >= Severity.Error) ?? (hasExited ? lines.at(-1) : undefined);
    witnesses.add(unit.witness);
  }
  return episodes.filter(
    ({ observation, records }) => observation?.basis !== 'unknown' || !records.some((record) => witnesses.has(record)),
  );
}

/** Merges a pod's crash loop into the death that its container logged, or else gives it the container's last error. */
export function withLastWords(course: Course, episodes: readonly Episode[]): Episode[] {
  const isOfPod = ({ namespace, pod, container, component }: Process, name: string): boolean =>
    pod
      ? name === `${namespace}/${pod}` || (bareNameOf(name) === pod && !(namespace && /^[^?]+\//.test(name)))
      : isNamedAfter(name, container ?? component.name) || (course.state.podOf(container ?? '')?.name ?? '') === name;
  const deaths = episodes.filter(({ kind, breadth }) => kind === 'deaths' && breadth !== Breadth.Command);
  const errors = episodes.filter(
    ({ kind, harm, processes }) => kind === 'logged' && harm > Harm.None && processes[0].container,
  );
  return episodes.filter((loop) => {
    const [pod] = loop.names;
    if (loop.kind !== 'idlePod' && !(loop.kind === 'pod' && loop.conditions.includes('crashLoop'))) return true;
    const death = deaths.findLast(
      (dead) => isOfPod(dead.processes[0], pod) && !(dead.end && !loop.end && lastTimeOf(dead) < startOf(loop)),
    );
    if (!death || (loop.end && !death.end)) {
      const ofPod = loop.end ? [] : errors.filter(({ processes }) => isOfPod(processes[0], pod));
      loop.witness = largest(ofPod, 1, ({ records }) => lastOf(records)).at(0)?.record;
      return true;
    }
    death.pods = [pod];
    if (loop.kind === 'idlePod') return false;
    death.records = sortedTogether([death.records, loop.records]);
    death.intervals = united([...death.intervals, ...loop.intervals], Infinity);
    death.names.push(pod);
    death.conditions.push('backsOff');
    const { end, attempts, isTransient, graceMs } = loop;
    Object.assign(death, { end, attempts, isTransient, graceMs });
    return false;
  });
}
