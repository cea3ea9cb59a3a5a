import { groupBy } from '../base/lists';
import { tableLines, wrapped } from '../base/text';
import { clip, counted, duration, formatCount, listed, seconds, times } from '../base/words';
import type { Comparison, HarmChange, Pair } from '../diagnosis/compare';
import type { HarmSummary } from '../diagnosis/baseline';
import { type Lines, page } from './lines';

type Format = (value: number) => string;

const CHANGE_TITLES: Record<HarmChange['change'], string> = {
  new: 'New in B',
  worse: 'Worse in B',
  better: 'Better in B',
  gone: 'Gone in B',
  unknown: "In A, at a time that B's log does not reach",
  same: 'In both',
};
const MAX_PER_CHANGE = 20;
const MIN_MS = 1000;

function table(title: string, pairs: (Pair & { mostlyAfter?: string | null })[], format: Format): Lines {
  const rows = pairs.map(({ name, a, b, mostlyAfter }) => [
    `  ${name}`,
    ...[a, b].map((value) => (value === null ? '-' : format(value))),
    a === null || b === null ? '' : `${b > a ? '+' : ''}${format(b - a)}`,
    mostlyAfter ? `mostly the wait after ${mostlyAfter}` : '',
  ]);
  return pairs.length > 0 && tableLines([[title, 'A', 'B', 'B - A'], ...rows], [1, 2, 3]);
}

function amountOf({ count, worstMs }: HarmSummary): string {
  return worstMs === null ? times(count) : `${counted(count, 'call')} of up to ${duration(worstMs)}`;
}

function titleOf({ change, isBeyondOther }: HarmChange): string {
  return `${CHANGE_TITLES[change]}${change === 'new' && isBeyondOther ? ", at a time that A's log does not reach" : ''}`;
}

function changeLines({ a, b }: HarmChange, width: number): string[] {
  const harm = (b ?? a) as HarmSummary;
  const total = harm.worstMs && harm.count > 1 ? ` (In all, ${amountOf(harm)}.)` : '';
  const figures = a && b ? ` (A: ${a.severity}, ${amountOf(a)}. B: ${b.severity}, ${amountOf(b)}.)` : total;
  return wrapped(harm.message + figures, width - 11).map(
    (line, i) => `  ${(i > 0 ? '' : harm.severity).padEnd(9)}${line}`,
  );
}

function notShown(count: number, noun: string): Lines {
  return count > 0 && `  Not shown: ${counted(count, noun)} that ${count > 1 ? 'differ' : 'differs'} less.`;
}

function clientLines({ clients, runs, omitted }: Comparison): Lines {
  const isTail = runs.some(({ basis }) => basis === 'traces');
  if (clients.length === 0) return !isTail && "No client's rate or latency has doubled or halved.";
  const rows = clients.map(({ name, a, b }) => [
    `  ${name}`,
    ...[a, b].map((load) => formatCount(Math.round(load?.[isTail ? 'requests' : 'perMinute'] ?? 0))),
    ...[a, b].map((load) => load?.p99Ms ?? load?.maxMs ?? null).map((ms) => (ms === null ? '-' : duration(ms))),
  ]);
  const [rate, latency] = isTail ? ['slow calls', 'worst'] : ['per min', 'p99'];
  const head = ['Clients that changed', `A ${rate}`, `B ${rate}`, `A ${latency}`, `B ${latency}`];
  return [tableLines([head, ...rows], [1, 2, 3, 4]), notShown(omitted.clients, 'client')];
}

/** Unless it `showsAll`, differences of under a second are only counted. */
export function comparisonText(comparison: Comparison & { verdict: string }, width: number, showsAll = false): string {
  const { verdict, runs, changes, phases, services, divergences, stalls, findings, omitted } = comparison;
  const timeTable = (title: string, noun: string, pairs: Pair[], format: Format): Lines => {
    // A Service's time counts from the start, so it hands a delay on to all that follow it.
    let handedOnMs = 0;
    const shown = pairs.filter(({ a, b }) => {
      const differenceMs = (b ?? 0) - (a ?? 0);
      const differs = Math.abs(differenceMs - handedOnMs) >= MIN_MS;
      if (differs && noun === 'Service') handedOnMs = differenceMs;
      return showsAll || differs;
    });
    const left = pairs.length - shown.length;
    const note = `Not shown: ${counted(left, noun)} that gained or lost less than a second.`;
    return [table(title, shown, format), left > 0 && (shown.length > 0 ? `  ${note}` : note)];
  };
  const onlyIn = (side: string, other: 'a' | 'b'): Lines => {
    const names = services.filter((service) => service[other] === null).map(({ name }) => name);
    return names.length > 0 && wrapped(`Services only in ${side}: ${listed(names, showsAll ? Infinity : 6)}`, width);
  };
  const counts = (pairs: Pair[]): Pair[] => pairs.map(({ name, a, b }) => ({ name, a: a ?? 0, b: b ?? 0 }));
  const most = showsAll ? Infinity : MAX_PER_CHANGE;
  const waits = divergences.map((wait) => ({
    ...wait,
    name: `after ${wait.after ?? 'the start'}, until ${wait.before}`,
  }));
  const ended = phases.filter(({ name }) => name !== 'Running');
  const shared = services.filter(({ a, b }) => a !== null && b !== null);
  return page(
    wrapped(verdict, width),
    runs.map(({ file, name, boot, lengthMs }, i) => {
      const facts = [name, boot, lengthMs && `logged for ${duration(lengthMs)}`].filter(Boolean).join(', ');
      return wrapped(`${'AB'[i]}: ${clip(file)} (${facts})`, width);
    }),
    ...groupBy(changes, titleOf).map((group) => [
      titleOf(group[0]),
      group.slice(0, most).map((change) => changeLines(change, width)),
      group.length > most && `  and ${formatCount(group.length - most)} more`,
    ]),
    clientLines(comparison),
    [table('Where the time diverged', waits, seconds), notShown(omitted.divergences, 'wait')],
    timeTable('Phases', 'phase', ended, duration),
    table('Stalls', counts(stalls), formatCount),
    table('Findings', counts(findings), formatCount),
    onlyIn('A', 'b'),
    onlyIn('B', 'a'),
    timeTable('Services, since the start', 'Service', shared, seconds),
  );
}
