import { groupBy, largest } from '../base/lists';
import { clip, counted, duration, figure, listed, seconds, times } from '../base/words';
import type { Comparison, Pair, Wait } from '../diagnosis/compare';
import type { HarmChange, HarmSummary } from '../diagnosis/harm';
import { tableLines, wrapped } from './text';

function signed(text: string, difference: number): string {
  return difference > 0 ? `+${text}` : text;
}

function table(
  title: string,
  pairs: (Pair & { mostlyAfter?: string | null })[],
  format: (value: number) => string,
): string[] {
  const rows = pairs.map(({ name, a, b, mostlyAfter }) => [
    `  ${name}`,
    ...[a, b].map((value) => (value === null ? '-' : format(value))),
    a === null || b === null ? '' : signed(format(b - a), b - a),
    mostlyAfter ? `mostly the wait after ${mostlyAfter}` : '',
  ]);
  return pairs.length > 0 ? ['', ...tableLines([[title, 'A', 'B', 'B - A'], ...rows], [1, 2, 3])] : [];
}

function waitName({ after, before }: Wait): string {
  return `after ${after ?? 'the start'}, until ${before}`;
}

function summary({ services, divergences, phases }: Comparison): string {
  const inBoth = (pairs: Pair[]): Pair[] => pairs.filter(({ a, b }) => a !== null && b !== null);
  const last = inBoth(services).at(-1);
  if (last) {
    const most = divergences
      .slice(0, 1)
      .map(
        (wait) =>
          ` The largest difference is the wait ${waitName(wait)}: ${seconds(wait.a)} in A, ${seconds(wait.b)} in B.`,
      );
    return `The last Service that both have, ${last.name}, arrives at ${seconds(last.a ?? 0)} in A and ${seconds(last.b ?? 0)} in B.${most.join('')}`;
  }
  const bringUp = inBoth(phases).filter(({ name }) => name !== 'Running');
  const phase = largest(bringUp, 1, ({ a, b }) => Math.abs((a ?? 0) - (b ?? 0))).at(0);
  return phase
    ? `Bring-up differs most in "${phase.name}": ${duration(phase.a ?? 0)} in A, ${duration(phase.b ?? 0)} in B.`
    : 'The runs have no phase of bring-up and no Service in common.';
}

const CHANGE_TITLES: Record<HarmChange['change'], string> = {
  new: 'New in B',
  worse: 'Worse in B',
  better: 'Better in B',
  gone: 'Gone in B',
  same: 'In both',
};
const MAX_PER_CHANGE = 20;
const WIDTH = 120;

function harmFigures({ severity, count, worstMs }: HarmSummary): string {
  return `${severity}, ${worstMs === null ? times(count) : `${counted(count, 'call')} of up to ${duration(worstMs)}`}`;
}

function harmLines({ changes }: Comparison): string[] {
  if (changes.length === 0) return ['', 'Neither has a failure or a stall.'];
  return groupBy(changes, ({ change }) => change).flatMap((group) => [
    '',
    CHANGE_TITLES[group[0].change],
    ...group.slice(0, MAX_PER_CHANGE).flatMap(({ a, b }) => {
      const harm = b ?? a;
      const figures =
        a && b
          ? ` (A: ${harmFigures(a)}. B: ${harmFigures(b)}.)`
          : harm?.worstMs && harm.count > 1
            ? ` (In all, ${harmFigures(harm).replace(/^\w+, /, '')}.)`
            : '';
      return wrapped(`${harm?.message}${figures}`, WIDTH - 11).map(
        (line, i) => `  ${(i > 0 ? '' : (harm?.severity ?? '')).padEnd(9)}${line}`,
      );
    }),
    ...(group.length > MAX_PER_CHANGE ? [`  and ${figure(group.length - MAX_PER_CHANGE)} more`] : []),
  ]);
}

function clientLines({ clients, runs }: Comparison): string[] {
  const isTail = runs.some(({ basis }) => basis === 'traces');
  if (clients.length === 0) return isTail ? [] : ['', "No client's rate or latency has doubled or halved."];
  const rows = clients.map(({ name, a, b }) => [
    `  ${name}`,
    ...[a, b].map((load) => (isTail ? figure(load?.requests ?? 0) : figure(Math.round(load?.perMinute ?? 0)))),
    ...[a, b].map((load) => load?.p99Ms ?? load?.maxMs ?? null).map((ms) => (ms === null ? '-' : duration(ms))),
  ]);
  const titles = isTail
    ? ['A slow calls', 'B slow calls', 'A worst', 'B worst']
    : ['A per min', 'B per min', 'A p99', 'B p99'];
  return ['', ...tableLines([['Clients that changed', ...titles], ...rows], [1, 2, 3, 4])];
}

export function comparisonText(comparison: Comparison): string {
  const { runs, phases, services, divergences, stalls, findings } = comparison;
  const only = (['a', 'b'] as const).flatMap((side) => {
    const names = services.filter((service) => service[side === 'a' ? 'b' : 'a'] === null).map(({ name }) => name);
    return names.length > 0 ? ['', `Services only in ${side.toUpperCase()}: ${listed(names, 30)}`] : [];
  });
  const counts = (pairs: Pair[]): Pair[] => pairs.map(({ name, a, b }) => ({ name, a: a ?? 0, b: b ?? 0 }));
  return `${[
    ...runs.map(({ file, name, boot }, i) => `${'AB'[i]}: ${clip(file)} (${[name, boot].filter(Boolean).join(', ')})`),
    ...harmLines(comparison),
    ...clientLines(comparison),
    '',
    summary(comparison),
    ...table(
      'Where the time diverged',
      divergences.map((wait) => ({ ...wait, name: waitName(wait) })),
      seconds,
    ),
    ...table('Phases', phases, duration),
    ...table('Stalls', counts(stalls), figure),
    ...table('Findings', counts(findings), figure),
    ...only,
    ...table(
      'Services, since the start',
      services.filter(({ a, b }) => a !== null && b !== null),
      seconds,
    ),
  ].join('\n')}\n`;
}
