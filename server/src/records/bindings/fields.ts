// The members of a JSON object, or the `key=value` pairs of a line, with their places. JSON.parse would lose those.

import type { Bytes } from '../../input/source';
import { ABSENT, Double, MAX_MEMBERS, MEMBERS, MemberSlot, NONE, ROOT, SCRATCH, Slot } from '../kernel/memory';
import type { RangeMemo } from './hash-cache';
import { codes, doubleAt, kernel, load, slots, textAt, writes } from './kernel';

/** Stands for the keys that lead to a member. */
export type Path = number;
/** A member's number. */
export type Member = number;
export { ABSENT };

/** A row of zeros stands before the first, so that an absent member is an empty one. */
const rows = new Int32Array(codes.buffer, MEMBERS - 4 * MemberSlot.Count, (1 + MAX_MEMBERS) * MemberSlot.Count);

export function pathOf(...keys: string[]): Path {
  return keys.reduce((parent, key) => kernel.pathOf(parent, SCRATCH, load(key)), ROOT);
}

function slotOf(member: Member, slot: MemberSlot): number {
  return rows[(member + 1) * MemberSlot.Count + slot];
}

export class Fields {
  /** The end of the JSON object, or `NONE` if it is damaged. */
  end = NONE;
  private start = NONE;
  private limit = NONE;
  private written = 0;

  /** Reading the same object again costs nothing. */
  readJson(from: number, to: number): this {
    if (from === this.start && to === this.limit && this.written === writes.count) return this;
    this.start = from;
    this.limit = to;
    this.written = writes.count;
    this.end = kernel.readJson(from, to);
    return this;
  }

  /** Call this when the kernel has listed members by itself, so that the next `readJson` reads again. */
  forget(): void {
    this.start = NONE;
  }

  readPairs(from: number, to: number): this {
    this.forget();
    kernel.readPairs(from, to);
    return this;
  }

  get count(): number {
    return slots[Slot.Members];
  }

  /** A hash of all paths, whatever their order. */
  get keysHash(): number {
    return doubleAt(0, Double.KeysHash);
  }

  find(path: Path): Member {
    return kernel.memberAt(path);
  }

  has(path: Path): boolean {
    return this.find(path) !== ABSENT;
  }

  /** The member at the first of these paths that has one. */
  findAny(paths: readonly Path[]): Member {
    let member = ABSENT;
    for (let i = 0; i < paths.length && member === ABSENT; i++) member = this.find(paths[i]);
    return member;
  }

  /** The members of the object at this path, in their order. */
  membersOf(parent: Path = ROOT): Member[] {
    const members: Member[] = [];
    for (let member = 0; member < this.count; member++)
      if (slotOf(member, MemberSlot.Parent) === parent) members.push(member);
    return members;
  }

  pathOf(member: Member): Path {
    return slotOf(member, MemberSlot.Path);
  }

  keyOf(member: Member): Bytes {
    return textAt(slotOf(member, MemberSlot.KeyFrom), slotOf(member, MemberSlot.KeyTo));
  }

  /** A string's quotes lie outside these two. */
  from(member: Member): number {
    return slotOf(member, MemberSlot.ValueFrom);
  }

  to(member: Member): number {
    return slotOf(member, MemberSlot.ValueTo);
  }

  isQuoted(member: Member): boolean {
    return slotOf(member, MemberSlot.IsQuoted) === 1;
  }

  /** With its escapes as they are. */
  raw(member: Member): Bytes {
    return textAt(this.from(member), this.to(member));
  }

  /** Empty unless it is a string. */
  string(member: Member): Bytes {
    return this.isQuoted(member) ? textAt(SCRATCH, kernel.unescape(this.from(member), this.to(member), SCRATCH)) : '';
  }

  /** NaN unless it is a Go duration. */
  durationMs(member: Member): number {
    return kernel.durationAt(this.from(member));
  }

  hashOf(member: Member, seed: number): number {
    return kernel.hashOf(this.from(member), this.to(member), seed);
  }

  through<T>(memo: RangeMemo<T>, member: Member): T {
    return memo.get(this.from(member), this.to(member));
  }
}

/** The kernel keeps one list, which holds until the next is read. */
export const fields = new Fields();
