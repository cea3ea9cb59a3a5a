import { united } from '../../analysis/spells';
import { bareNameOf } from '../../analysis/state';
import { largest } from '../../base/lists';
import { Harm } from '../../components/failures/terms';
import type { Process } from '../../incident/process';
import { isNamedAfter } from '../causes';
import type { Course } from '../course';
import { Breadth, lastTimeOf, startOf, type Outcome } from '../outcome';

/** A crash loop and the last words of its container are one outcome, seen from outside and from inside. */
export function withLastWords(course: Course, outcomes: readonly Outcome[]): Outcome[] {
  const isOfPod = ({ pod, container, component }: Process, name: string): boolean =>
    pod
      ? bareNameOf(name) === pod
      : isNamedAfter(name, container ?? component.name) || (course.state.podOf(container ?? '')?.name ?? '') === name;
  const deaths = outcomes.filter(({ topic, breadth }) => topic.kind === 'deaths' && breadth !== Breadth.Command);
  const errors = outcomes.filter(
    ({ topic, harm, processes }) =>
      topic.kind === 'logged' && topic.focus !== 'pod' && harm > Harm.None && processes[0].container,
  );
  return outcomes.filter((loop) => {
    const {
      topic,
      troubles,
      names: [pod],
    } = loop;
    if (
      topic.kind !== 'idlePod' &&
      !(topic.kind === 'logged' && topic.focus === 'pod' && troubles.includes('crashLoop'))
    )
      return true;
    const death = deaths.findLast(
      (own) => isOfPod(own.processes[0], pod) && !(own.end && !loop.end && lastTimeOf(own) < startOf(loop)),
    );
    if (death?.topic.kind !== 'deaths' || (loop.end && !death.end)) {
      const own = errors.filter(({ processes }) => isOfPod(processes[0], pod));
      if (topic.kind === 'logged' && !loop.end)
        topic.lastWords = largest(own, 1, ({ records }) => records[records.length - 1]).at(0)?.record;
      return true;
    }
    if (topic.kind === 'idlePod') return false;
    death.topic.backOff = loop;
    death.records = [...death.records, ...loop.records].sort((a, b) => a - b);
    death.spells = united([...death.spells, ...loop.spells], Infinity);
    death.names.push(pod);
    Object.assign(death, { end: loop.end, attempts: loop.attempts, isEarly: loop.isEarly, graceMs: loop.graceMs });
    return false;
  });
}
