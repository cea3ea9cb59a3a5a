/** A row or record is read up to here. The apiserver's longest real ones, goroutine dumps, are about half of it. */
export const MAX_RECORD_BYTES = 4 * 1024 * 1024;

/** A file's layout is judged from this much of its start. */
export const HEAD_BYTES = 64 * 1024;

/** How deep quoted payloads and container runtimes' prefixes may nest. */
export const MAX_PAYLOAD_DEPTH = 6;

/** A text with no record in this much of its start is no log. */
export const MAX_SEARCHED_BYTES = 64 * 2 ** 20;
