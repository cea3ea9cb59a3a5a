// What lies where in the kernel's memory. Both the kernel and `../glance.ts` compile this file.
import { MAX_RECORD_BYTES } from '../../input/limits';

/** A place in the text, or a key, that there is none of. */
export const NONE = -1;

/** What the latest glance found, as 32-bit integers. Places count from the start of `TEXT`. */
export enum Slot {
  Month,
  Day,
  MsOfDay,
  Micros,
  Pid,
  SiteFrom,
  SiteKey,
  Message,
  /** The end of the record's last line, and the start of the next record's text. */
  To,
  NextFrom,
  LineFeeds,
  Lines,
  IsBlock,
  /** The audit-id of a block or an access line. */
  IdFrom,
  IdTo,
  /** The Go duration of a block's END, or an access line's latency. */
  Duration,
  /** These four are a block's. Its items are `NONE` if it is not of the usual form. */
  Items,
  HeadKey,
  ShapeKey,
  StartClock,
  /** These four are an access line's. */
  Status,
  IsWatch,
  UriFrom,
  ClientKey,
}

/** A row for the block itself, and then one for each of its items. */
export enum ItemSlot {
  NameFrom,
  NameTo,
  FieldsTo,
  IsStep,
  Depth,
  Ms,
  Clock,
  Count,
}

/** A longer record is not ordinary, if a prefix stands between its lines; a longer block is not of the usual form. */
export const MAX_LINES = 32;
/** When there are this many keys, all are forgotten. */
export const MAX_KEYS = 8192;
/** In a prefix's template, this stands for any run of digits. */
export const ANY_DIGITS = 0;
/** The most that a template, a key or a loose line can hold. */
export const SHORT_BYTES = 4096;
/** Line feeds follow any text, so that every search ends and may read a vector beyond its end. */
export const PADDING_BYTES = 64;

// The compiler keeps string literals below the first of these addresses.
export const SLOTS = 0x4000;
export const ITEMS = SLOTS + 0x100;
/** Where the text of each line of the record starts and ends. */
export const LINES = ITEMS + MAX_LINES * ItemSlot.Count * 4;
export const TEMPLATE = LINES + MAX_LINES * 8;
export const KEY_TABLE = TEMPLATE + SHORT_BYTES;
export const KEY_TEXTS = KEY_TABLE + MAX_KEYS * 8;
export const KEY_TEXTS_END = KEY_TEXTS + MAX_KEYS * 256;
export const TEXT = KEY_TEXTS_END + SHORT_BYTES;
/** The place, after the chunk, of a line that is no part of it. */
export const LOOSE_LINE = MAX_RECORD_BYTES + PADDING_BYTES;
export const MEMORY_BYTES = TEXT + LOOSE_LINE + 2 * SHORT_BYTES;
