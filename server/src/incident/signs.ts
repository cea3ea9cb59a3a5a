// What the content of each stream says about the program that wrote it.
import { DAY_MS, HOUR_MS } from '../base/time';
import { componentOfSite, UNKNOWN } from '../components/registry';
import type { Component } from '../components/terms';
import { zoneOf } from '../records/clock';
import type { MessageRules } from '../knowledge/messages';
import { utcOf } from '../records/stamp';
import { Role } from './classify/columns';
import type { Tables } from './classify/tables';

export class StreamSigns {
  records = 0;
  /** By component: how many of its records are ones that only that component prints. */
  readonly counts = new Map<Component, number>();
  /** The components whose banners it has. */
  readonly banners = new Set<Component>();
  /** It answers requests. Any component does, but the apiserver does little else. */
  serves = false;
  /** How far its clock is ahead of UTC, where one of its messages gives the time with a zone. */
  utcOffsetMs: number | undefined;
}

/** Goes through a source's records once, and on from there when it has grown. */
export class Signs {
  private readonly byStream: (StreamSigns | undefined)[] = [];
  private readonly bySite: (Component | undefined)[] = [];
  private counted = 0;

  constructor(
    private readonly tables: Tables,
    private readonly rules: MessageRules,
  ) {}

  of(stream: number): StreamSigns {
    return (this.byStream[stream] ??= new StreamSigns());
  }

  /** Records from `settled` on may be read again after an append. Counting those few twice changes no judgement. */
  update(settled: number): void {
    const { bySite } = this;
    const { records, sites, evidence } = this.tables;
    const { stream, site, rule, length } = records;
    while (bySite.length < sites.size) bySite.push(componentOfSite(sites.bytesOf(bySite.length)));
    for (let record = this.counted, signs = this.of(0), current = 0; record < length; record++) {
      if (stream[record] !== current) signs = this.of((current = stream[record]));
      signs.records++;
      if (rule[record] !== 0 || bySite[site[record]] !== undefined) this.count(signs, record);
    }
    for (let row = evidence.rowFrom(this.counted), current = -1; row < evidence.length; row++) {
      if (stream[evidence.record[row]] === current || evidence.role[row] === Role.Work) continue;
      this.of((current = stream[evidence.record[row]])).serves = true;
    }
    this.counted = settled;
  }

  private count(signs: StreamSigns, record: number): void {
    const { site, rule, subject, time } = this.tables.records;
    const { effect, owner } = this.rules.all[rule[record]];
    const component = this.bySite[site[record]] ?? this.rules.signs[rule[record]];
    if (component) signs.counts.set(component, (signs.counts.get(component) ?? 0) + 1);
    if (owner && (effect === 'version' || effect === 'starts')) signs.banners.add(owner);
    if (effect !== 'showsClock' || subject[record] === 0) return;
    // klog has no year, so only the time within the day is compared.
    const stated = utcOf(this.tables.subjects.textOf(subject[record]).replace(/ (?=[+-])/, ''));
    const gap = (time[record] - stated) % DAY_MS;
    signs.utcOffsetMs ??= [gap, gap - DAY_MS, gap + DAY_MS]
      .map((ms) => zoneOf(ms, 60_000))
      .find((ms) => ms !== undefined && ms > -10.5 * HOUR_MS);
  }
}

/** The component that the streams plainly are. `UNKNOWN` if they are several, and undefined if they show nothing. */
export function componentShownBy(streams: readonly StreamSigns[]): Component | undefined {
  const counts = new Map<Component, number>();
  for (const [component, count] of streams.flatMap((signs) => [...signs.counts]))
    counts.set(component, (counts.get(component) ?? 0) + count);
  const banners = new Set(streams.flatMap((signs) => [...signs.banners]));
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const whole = ranked.find(([{ hosts, role }]) => hosts !== undefined || role === 'tool');
  if (whole || ranked.length === 0) return whole?.[0];
  const [[first, most], second] = ranked;
  const isContested = [...banners].some((banner) => banner !== first) || (ranked.length > 1 && second[1] * 10 > most);
  return isContested ? UNKNOWN : first;
}
