// The verdict on a log without harm. It names what it rests on, and mentions what it could not place.

import type { Analysis } from '../analysis/analysis';
import { nameOfRun } from '../analysis/runs/summary';
import { counted, duration, figure, times } from '../base/words';
import { APISERVER } from '../components/apiserver/component';
import { Harm } from '../components/failures/terms';
import type { StateLine } from './standing';
import { gistOf } from './wording/reasons';
import type { WordedFinding } from './wording/words';

/** What could be neither understood nor ruled out, the weightiest first. */
function doubtOf({ incident }: Analysis, findings: readonly WordedFinding[]): string | undefined {
  const logged = findings.filter(({ topic, rule }) => topic.kind === 'logged' && rule.name !== 'attempt');
  const young = findings.find(
    ({ end, harm, rule, count }) =>
      !end &&
      harm >= Harm.Plain &&
      (rule.name === 'new-pod' || (count > 2 && ['part-of-a-start', 'brief'].includes(rule.name))),
  );
  if (young) return `Too recent to judge: ${young.brief ?? young.message.slice(0, -1)}.`;
  const unplaced = logged.find(
    ({ rule, harm, end, count }) =>
      rule.name === 'unplaced' || (harm === Harm.Vague && rule.name === 'brief' && !end && count > 1),
  );
  if (unplaced?.troubles.includes('overload')) return `No harm shows of this: ${unplaced.brief}.`;
  if (unplaced)
    return `Not understood, though no harm shows: ${gistOf(incident, unplaced.record)}, ${times(unplaced.count)}.`;
  // Lines that make up much of a log are those that someone wants to know about.
  const much = logged.find(({ count, harm }) => harm === Harm.None && count * 2 >= incident.records.length);
  if (!much) return undefined;
  return much.code === 'unknown-problem'
    ? `${counted(much.count, 'warning')} cannot be judged: ${gistOf(incident, much.record)}.`
    : `Its errors are usually harmless, ${figure(much.count)} of them like ${gistOf(incident, much.record)}.`;
}

function latencyOf({ runs, incident }: Analysis, findings: readonly WordedFinding[]): string | undefined {
  const slow = findings.find(({ topic, troubles }) => topic.kind === 'stall' && troubles[0] !== 'clientStall');
  const mayBeQuiet = runs.all.some(
    ({ component, version, hasTraces, isVerbose }) => component === APISERVER && !version && !hasTraces && !isVerbose,
  );
  const isAsked = !runs.all.some(({ process }) => process.isInSnapshot);
  if (!isAsked) return undefined;
  if (slow) return `Slow, but within its target: ${slow.message.replace(/^At /, 'at ')}`;
  return (
    findings.find(({ code }) => code === 'traces-off')?.message ??
    (mayBeQuiet && incident.requests.length === 0 ? 'From 1.31 an apiserver logs slow calls only at -v=2.' : undefined)
  );
}

/** The sentences of a healthy verdict, the most important first. */
export function allClear(
  analysis: Analysis,
  findings: readonly WordedFinding[],
  state: readonly StateLine[],
): (string | undefined)[] {
  const { runs } = analysis;
  const scope = findings.some(({ code }) => code === 'input-skipped') ? ' in what could be read' : '';
  const hasCluster = state.some(({ subject }) => subject === 'nodes');
  const run = runs.all.findLast(({ servingAfterMs, servesApi }) => servesApi && servingAfterMs !== null);
  const grounds = state
    .filter(({ isWell, subject }) => !(isWell && hasCluster && subject === 'control plane'))
    .map(({ subject, text }) =>
      subject === 'control plane' && run && runs.lives.length === 1
        ? `${nameOfRun(run)} was serving after ${duration(run.servingAfterMs ?? 0)}`
        : text,
    );
  const passing = findings.filter(
    ({ harm, rule, end }) => harm > Harm.None && end && rule.name !== 'attempt' && rule.name !== 'unplaced',
  );
  const doubt = doubtOf(analysis, findings);
  const head = `${passing.length > 0 || doubt ? 'No lasting failure shows' : 'No failure is logged'}${scope}`;
  return [
    `${head}${grounds.length > 0 ? `: ${grounds.join('; ')}` : ''}.`,
    doubt,
    latencyOf(analysis, findings),
    passing.length > 0
      ? `${counted(passing.length, 'kind')} of error ${passing.length > 1 ? 'were' : 'was'} brief, or part of a start or a stop.`
      : undefined,
  ];
}
