// What lies where in the kernel's memory. Both the kernel and `../bindings/` compile this file.

/** A place that there is none of. No text lies at this address. */
export const NONE = 0;

/** What the latest call found, as 32-bit integers. */
export enum Slot {
  /** 1 if the line has a byte with which a colour, an odd space or a hidden line break may begin. */
  MayBeDecorated,
  Lines,
  /** What an escape stands for: up to four bytes, the first in the lowest bits. */
  Meaning,
  MeaningLength,
  Month,
  Day,
  MsOfDay,
  Micros,
  Pid,
  SiteFrom,
  SiteTo,
  /** The `Anchor` with which the header's message begins. */
  MessageAnchor,
  /** A hash of the id in `Trace[id]`. */
  TraceId,
  TraceIdTo,
  TotalAt,
  DateAt,
  EndLine,
  StartClock,
  AuditFrom,
  AuditTo,
  Items,
  Members,
  Figures,
  Year,
  /** The minutes that a stamp's zone is ahead of UTC, or `NO_ZONE`. */
  Zone,
}

export const NO_ZONE = 0x10000;

/** The same, as doubles. */
export enum Double {
  SiteHash,
  TotalMs,
  HeadHash,
  ShapeHash,
  KeysHash,
}

/** A row for a Trace block itself, and then one for each of its items. The last four slots hold two doubles. */
export enum ItemSlot {
  IsStep,
  Depth,
  Line,
  NameFrom,
  NameTo,
  FieldsFrom,
  FieldsTo,
  StartMs = 8,
  Ms = 10,
  Count = 12,
}

/** A row for each member of a JSON object, or each pair of a line. A string's value is given without its quotes. */
export enum MemberSlot {
  KeyFrom,
  KeyTo,
  ValueFrom,
  ValueTo,
  IsQuoted,
  /** The hash of the keys that lead to it, and of those that lead to its object. */
  Path,
  Parent,
  /** The next member whose path has the same place in the index, or -1. */
  Next,
  Count,
}

/** How a line of klog text begins. */
export enum Anchor {
  None,
  Header,
  /** `Trace[id]: `. */
  TraceLine,
  /** The same before a quoted name, which begins a block. */
  TraceStart,
}

/** The path of an object's own members' parent. */
export const ROOT = 0;
/** Further items of one block are counted in its total but not listed. */
export const MAX_ITEMS = 200;
export const MAX_MEMBERS = 4096;
export const INDEX_PLACES = 128;
export const MAX_FIGURES = 32;
/** In a prefix's template, these stand for one digit, and for as many as follow. */
export const ANY_DIGIT = 0;
export const MORE_DIGITS = 1;
/** Searches and copies may pass the end of a text by this much. */
export const PADDING_BYTES = 64;

// The compiler keeps string literals below the first of these addresses.
export const SLOTS = 0x4000;
export const DOUBLES = SLOTS + 0x100;
export const ITEMS = DOUBLES + 0x100;
/** Where each figure starts and ends. */
export const FIGURES = ITEMS + (1 + MAX_ITEMS) * ItemSlot.Count * 4;
/** By the low bits of a path: the first such member as 16 bits, or -1. */
export const INDEX = FIGURES + MAX_FIGURES * 8;
/** One row before these is never written. */
export const MEMBERS = INDEX + INDEX_PLACES * 2 + MemberSlot.Count * 4;
/** Twice the longest record, since one grows when it is written as klog. Memory that is never touched costs nothing. */
export const AREA_BYTES = 0x800000;
/** For a text that one call reads, and nothing else. */
export const SCRATCH = 0x30000;
/** For the record that is being read, if it does not lie in one piece among the lines. */
export const RECORD = SCRATCH + AREA_BYTES;
/** For a chunk, and all that is unwrapped from it. */
export const LINES = RECORD + AREA_BYTES;
export const MEMORY_BYTES = LINES + 16 * AREA_BYTES;
