// The ends of followed files. Each grows with its file, and drops its older records unless the view is held.
import type { TaskOptions } from '../base/tasks';
import type { DocContext } from './doc';
import { normalized } from './inputs';
import type { ViewSpec } from './protocol';
import { Selection, selectionOf } from './selection';

/** A window starts with this many records, and is cut back to them when it has twice as many. */
const SHOWN_RECORDS = 1000;
/** A later line can make an earlier record match, so this many of the last records are searched again. */
const SEARCHED_AGAIN = 20_000;

interface Tail {
  selection: Selection;
  /** Whether the view was held, and how many records there were, when the selection was made. */
  wasHeld: boolean;
  searched: number;
}

export class Tails {
  private readonly tails = new Map<string, Tail>();
  private readonly held = new Set<string>();

  hold(uri: string, isHeld: boolean): void {
    this.held[isHeld ? 'add' : 'delete'](normalized(uri));
  }

  close(uri: string): void {
    for (const known of [this.tails, this.held]) known.delete(normalized(uri));
  }

  /** Drops the tails whose selection is out of date. */
  forget(isGone: (selection: Selection) => boolean): void {
    for (const [uri, { selection }] of this.tails) if (isGone(selection)) this.tails.delete(uri);
  }

  async select(uri: string, context: DocContext, spec: ViewSpec, options: TaskOptions): Promise<Selection> {
    const { selection: known, wasHeld, searched = 0 } = this.tails.get(normalized(uri)) ?? {};
    const isHeld = (): boolean => this.held.has(normalized(uri));
    if (known?.result === context.result && (!wasHeld || isHeld())) return known;
    const { length } = context.result.incident.records;
    const shown = known?.records.at(0) ?? Infinity;
    const first = shown < length ? shown : undefined;
    const from = first ?? Math.max(0, Math.min(length, spec.query ? searched : length) - SEARCHED_AGAIN);
    const all = await selectionOf(context, spec, options, from);
    const hasEarlier = (first !== undefined && known?.hasEarlier === true) || (!spec.query && from > 0);
    const last = (count: number): Selection =>
      new Selection(context, all.sources, all.records.slice(-count), '', hasEarlier || count < all.records.length);
    let selection = last(all.records.length);
    if (!isHeld() || first === undefined) {
      if (first === undefined || selection.records.length > 2 * SHOWN_RECORDS) selection = last(SHOWN_RECORDS);
      while (selection.slices > 1) selection = last(Math.ceil(selection.records.length / 2));
    }
    this.tails.set(normalized(uri), { selection, wasHeld: isHeld(), searched: length });
    return selection;
  }
}
