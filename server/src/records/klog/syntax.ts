// What both the kernel and the general way look for in a header and a Trace block.

/** The length of `I0423 01:13:35.785898`. */
export const CLOCK_END = 21;

export const MARKER = 'Trace[';
export const TOTAL = '(total time: ';
export const ID_KEY = 'audit-id:';
/** The last of a webhook's fields, and the only one that is new with each call. */
export const UID_KEY = ',UID:';
export const UUID_BYTES = 36;

/** Further items of one block are counted in its total but not listed. */
export const MAX_ITEMS = 200;
/** Items nest no deeper than this. */
export const MAX_DEPTH = 32;
