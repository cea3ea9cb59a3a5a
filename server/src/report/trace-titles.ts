import { detailsOfTrace } from '../analysis/calls/details';
import { toText } from '../input/source';
import { auditIdsIn } from '../records/audit-id';
import { HashCache } from '../records/bindings/hash-cache';
import type { TraceBlock } from '../records/klog/trace';

const titles = new HashCache<string>();

/** Thousands of blocks are of one request, so its title is worked out once. */
export function titleOf(trace: TraceBlock): string {
  return titles.get(trace.headHash) ?? titles.set(trace.headHash, detailsOfTrace(trace).title);
}

/** That of its header, or else the first in its steps. */
export function auditIdOf({ auditId, text }: TraceBlock): string | undefined {
  const use = auditId ? undefined : auditIdsIn(text).at(0);
  return toText(use ? text.slice(use.from, use.to) : auditId) || undefined;
}
