// The kernel: the loops that touch every byte of a large log, in AssemblyScript. See docs/architecture.md.
import { MEMORY_BYTES } from './memory';

export { summarizeAccess } from './access';
export { endOfHeader } from './header';
export { readRecord } from './record';

const PAGE_BYTES = 0x10000;

memory.grow(MEMORY_BYTES / PAGE_BYTES + 1);
