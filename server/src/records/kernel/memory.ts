// What lies where in the kernel's memory. Both the kernel and `../bindings/` compile this file.

/** The null address. No text lies there. */
export const NONE = 0;

/** A row says what a call found, as 32-bit integers. A batch fills one row for each record, and other calls the first. */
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
  /** 1 if the padding before the process id is gone. */
  IsSqueezed,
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
  Variables,
  Year,
  /** The minutes that a stamp's zone is ahead of UTC, or `NO_ZONE`. */
  Zone,
  /** Where a batch's record, and its message, begin and end. */
  From,
  Message,
  To,
  /** Its `RowKind`. */
  Kind,
  /** The item that stands for the Trace block itself. */
  FirstItem,
  Status,
  /** 1 for a request's last audit event. */
  IsFinal,
  /** 1 for an access line whose connection was taken over. */
  IsHijacked,
  /** Of its audit-id, or 0. */
  AuditHash,
}

export enum RowKind {
  Message,
  Trace,
  Access,
  Audit,
}

/** How a message is an access line. */
export enum AccessForm {
  None,
  /** `GET /api: (1ms) 200`. */
  Oldest,
  /** `verb="GET" URI="/api"`, with `"HTTP"` before it or without. */
  Pairs,
}

export const NO_ZONE = 0x10000;
/** A date outside these years is damage. */
export const FIRST_YEAR = 2000;
export const LAST_YEAR = 9999;

/** The slots of a row that hold doubles. */
export enum Double {
  SiteHash,
  /** A Trace block's total, or a request's latency. */
  TotalMs,
  HeadHash,
  ShapeHash,
  KeysHash,
  /** See `Answer`. */
  TargetHash,
  ClientHash,
  /** Of an audit event's stage. */
  MsOfDay,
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

/** The length of `I0423 01:13:35.785898`, and the room that klog leaves for the process id behind it. */
export const CLOCK_END = 21;
export const PID_WIDTH = 7;
/** The number of a member that was not found. */
export const ABSENT = -1;
/** The parent path of top-level members. */
export const ROOT = 0;
/** Further items of one block are counted in its total but not listed. */
export const MAX_ITEMS = 200;
export const MAX_BATCH_ITEMS = 4096;
/** Messages cut an id here and audit events do not, so ids are compared up to here. */
export const AUDIT_ID_BYTES = 64;
export const MAX_ROWS = 1024;
export const ROW_SLOTS = 64;
export const MAX_MEMBERS = 4096;
export const INDEX_PLACES = 128;
export const MAX_VARIABLES = 32;
/** In a prefix's template, these stand for one digit, and for as many as follow. */
export const ANY_DIGIT = 0;
export const MORE_DIGITS = 1;
/** Searches and copies may pass the end of a text by this much. */
export const PADDING_BYTES = 64;

// The compiler keeps string literals below the first of these addresses.
export const SLOTS = 0x4000;
/** Each row has its doubles behind its integers. */
export const DOUBLES = SLOTS + 0xa0;
/** The first items are for a block that is read alone, and a batch's follow them. */
export const ITEMS = SLOTS + MAX_ROWS * ROW_SLOTS * 4;
/** Where each variable starts and ends. */
export const VARIABLES = ITEMS + MAX_BATCH_ITEMS * ItemSlot.Count * 4;
/** By the low bits of a path: the first such member as 16 bits, or -1. */
export const INDEX = VARIABLES + MAX_VARIABLES * 8;
/** One row before these is never written. */
export const MEMBERS = INDEX + INDEX_PLACES * 2 + MemberSlot.Count * 4;
/** Twice the longest record, since one grows when it is written as klog. Memory that is never touched costs nothing. */
export const AREA_BYTES = 0x800000;
/** For a text that one call reads, and nothing else. */
export const SCRATCH = 0xa0000;
/** For the record that is being read, if it does not lie in one piece among the lines. */
export const RECORD = SCRATCH + AREA_BYTES;
/** For a chunk, and all that is unwrapped from it. */
export const LINES = RECORD + AREA_BYTES;
export const MEMORY_BYTES = LINES + 16 * AREA_BYTES;
