// What lies where in the kernel's memory. Both the kernel and `../glance.ts` compile this file.
import { MAX_RECORD_BYTES } from '../../input/limits';
import { MAX_ITEMS } from '../klog/syntax';

/** A place in the text that there is none of. */
export const NONE = -1;

/** What the latest glance found, as 32-bit integers. Places count from the start of `TEXT`. */
export enum Slot {
  /** A hash takes two slots. This one is of the header's `file.go:123`. */
  SiteHash = 0,
  /** Of a block's name and fields, less what is new with each call. */
  HeadHash = 2,
  /** Of a block's names, nesting and errors. Blocks that share it differ only in their figures and fields. */
  ShapeHash = 4,
  /** Of an access line's user agent and address. */
  ClientHash = 6,
  Month = 8,
  Day,
  MsOfDay,
  Micros,
  Pid,
  SiteFrom,
  /** The end of the record's last line. */
  To,
  Lines,
  LineFeeds,
  /** Where the next record's header starts, and its closing bracket. */
  NextFrom,
  NextBracket,
  /** The audit-id of a block or an access line. */
  IdFrom,
  IdTo,
  IsBlock,
  /** How many a block has, or `NONE` if it is not of the usual form. */
  Items,
  StartClock,
  /** These three are an access line's. */
  Status,
  IsWatch,
  IsReadyz,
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

/** A longer record is not ordinary, if a prefix stands between its lines. */
export const MAX_LINES = 1024;
/** In a prefix's template, these stand for one digit, and for as many as follow. */
export const ANY_DIGIT = 0;
export const MORE_DIGITS = 1;
/** The longest access line that is copied in by itself. */
export const MAX_LOOSE_BYTES = 4096;
/** Line feeds follow any text, so that every search ends and may read a vector beyond its end. */
export const PADDING_BYTES = 64;

// The compiler keeps string literals below the first of these addresses.
export const SLOTS = 0x4000;
/** A block's total or an access line's latency, in milliseconds, as a double. */
export const DURATION = SLOTS + 0x100;
export const ITEMS = DURATION + 8;
/** Where the text of each line of the record starts and ends. */
export const LINES = ITEMS + (1 + MAX_ITEMS) * ItemSlot.Count * 4;
/** It has all the room up to the text, which is far more than a prefix may take. */
export const TEMPLATE = LINES + MAX_LINES * 8;
export const TEXT = 0x10000;
/** The place, after the chunk, of a line that is no part of it. */
export const LOOSE_LINE = MAX_RECORD_BYTES + PADDING_BYTES;
export const MEMORY_BYTES = TEXT + LOOSE_LINE + MAX_LOOSE_BYTES + PADDING_BYTES;
