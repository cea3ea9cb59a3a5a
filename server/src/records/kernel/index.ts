// The kernel: the loops that touch every byte of a log, in AssemblyScript. See docs/architecture.md.
import { MEMORY_BYTES } from './memory';

export { accessFormAt, readAccess } from './access';
export { readEvent } from './audit';
export { readBatch } from './batch';
export { endOfContinuation } from './continuation';
export { durationAt } from './duration';
export { afterUnescaped, readEscape, unescape } from './escapes';
export { endOfValue, memberAt, pathOf, readJson, readPairs } from './fields';
export { hashBesideVariables, hashOfPrefix } from './variables';
export { hashOf, shortHashOf } from './hash';
export { anchorAt, endsBlock, findAnchor, findHeader, findUnheadedLine, readAnchor } from './header';
export { afterPrefix, endOfLine } from './lines';
export { readDateTime } from './stamp';
export { copy } from './text';
export { readBlock } from './trace';

const PAGE_BYTES = 0x10000;

memory.grow(MEMORY_BYTES / PAGE_BYTES);
