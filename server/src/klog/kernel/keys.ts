// Numbers for stretches of text. Equal text gets the same key until the table is full, and no key is given twice,
// so whoever has worked out what a stretch means can keep that under its key.
import { KEY_TABLE, KEY_TEXTS, KEY_TEXTS_END, MAX_KEYS, NONE, SHORT_BYTES } from './memory';
import { VECTOR_BYTES, vectorAt } from './text';

/** An entry is its key, its length and its text, padded with zeros to whole vectors. */
const ENTRY_HEAD = 8;
/** The table holds the addresses of entries, and is at most half full. */
const TABLE_SIZE = 2 * MAX_KEYS;
/** 2⁶⁴ over the golden ratio. */
const MIXER = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

let nextKey = 0;
let count = 0;
/** The entry being written, right after the last one that was kept, and its length so far. */
let entry = KEY_TEXTS;
let length = 0;

export function beginKey(): void {
  length = 0;
  if (count < MAX_KEYS && entry + SHORT_BYTES + 4 * VECTOR_BYTES < KEY_TEXTS_END) return;
  memory.fill(KEY_TABLE, 0, 4 * TABLE_SIZE);
  count = 0;
  entry = KEY_TEXTS;
}

/** Adds the text, and after it a mark that sets it apart from the next. */
export function addToKey(from: i32, to: i32, mark: i32): void {
  const end = entry + ENTRY_HEAD + length;
  const size = max(to - from, 0);
  length += size + 2;
  if (length > SHORT_BYTES) return;
  for (let i = 0; i < size; i += VECTOR_BYTES) v128.store(end + i, vectorAt(from + i));
  v128.store(end + size, i8x16.splat(0));
  store<u8>(end + size + 1, mark);
  store<u16>(end + size + VECTOR_BYTES, 0);
}

function slotOfEntry(): i32 {
  let hash = u64(length);
  for (let i = 0; i < length; i += VECTOR_BYTES) {
    const words = entry + ENTRY_HEAD + i;
    hash = (rotl(hash, 29) ^ load<u64>(words)) * MIXER + load<u64>(words + 8);
  }
  return i32(((hash ^ (hash >> 32)) * MIXER) >> 40) & (TABLE_SIZE - 1);
}

function isEntryAs(other: i32): boolean {
  if (load<i32>(other + 4) != length) return false;
  for (let i = ENTRY_HEAD; i < ENTRY_HEAD + length; i += VECTOR_BYTES)
    if (v128.any_true(v128.xor(v128.load(entry + i), v128.load(other + i)))) return false;
  return true;
}

/** `NONE` if the text was too long. */
export function endKey(): i32 {
  if (length > SHORT_BYTES) return NONE;
  let slot = slotOfEntry();
  for (let other = 0; (other = load<i32>(KEY_TABLE + 4 * slot)) != 0; slot = (slot + 1) & (TABLE_SIZE - 1))
    if (isEntryAs(other)) return load<i32>(other);
  nextKey = (nextKey + 1) & i32.MAX_VALUE;
  store<i32>(KEY_TABLE + 4 * slot, entry);
  store<i32>(entry, nextKey);
  store<i32>(entry + 4, length);
  entry += ENTRY_HEAD + ((length + VECTOR_BYTES - 1) & -VECTOR_BYTES);
  count++;
  return nextKey;
}
