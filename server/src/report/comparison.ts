import type { Comparison, Pair, Wait } from '../analysis/compare';
import { largest } from '../base/lists';
import { clip, duration, figure, listed, seconds } from '../base/words';
import { tableLines } from './text';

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

export function comparisonText(comparison: Comparison): string {
  const { runs, phases, services, divergences, stalls, findings } = comparison;
  const only = (['a', 'b'] as const).flatMap((side) => {
    const names = services.filter((service) => service[side === 'a' ? 'b' : 'a'] === null).map(({ name }) => name);
    return names.length > 0 ? ['', `Services only in ${side.toUpperCase()}: ${listed(names, 30)}`] : [];
  });
  const counts = (pairs: Pair[]): Pair[] => pairs.map(({ name, a, b }) => ({ name, a: a ?? 0, b: b ?? 0 }));
  return `${[
    ...runs.map(({ file, name, boot }, i) => `${'AB'[i]}: ${clip(file)} (${[name, boot].filter(Boolean).join(', ')})`),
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
