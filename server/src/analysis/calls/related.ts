// The ways from one record to others: by audit-id, and by what calls have in common.
import type { Incident } from '../../incident/incident';
import type { Bytes } from '../../input/source';
import { auditHashOf, auditIdsIn, type AuditIdUse } from '../../records/audit-id';
import type { Analysis } from '../analysis';

/** A client can send one id with every request. */
const MAX_USES = 1000;
const MAX_PER_RELATION = 50;

export function usesOf(incident: Incident, id: Bytes): (AuditIdUse & { record: number })[] {
  const hashes = incident.records.auditHash.subarray(0, incident.records.length);
  const hash = auditHashOf(id);
  const uses: (AuditIdUse & { record: number })[] = [];
  for (let record = -1; uses.length < MAX_USES && (record = hashes.indexOf(hash, record + 1)) >= 0;)
    for (const use of auditIdsIn(incident.textOf(record).text)) if (use.id === id) uses.push({ ...use, record });
  return uses;
}

export const RELATIONS = ['Same stall', 'Same object', 'Overlapping in time', 'Same client'] as const;

export interface Related {
  call: number;
  relation: (typeof RELATIONS)[number];
}

/** The nearest calls of each relation, in the order of the log. A call stands under the first relation that holds. */
export function relatedCalls({ calls, incident, clients }: Analysis, call: number): Related[] {
  const { object } = incident.evidence;
  const name = clients.ofCall(call);
  const tests = [
    (other: number): boolean => calls.stall[call] !== 0 && calls.stall[other] === calls.stall[call],
    (other: number): boolean => object[calls.row[call]] !== 0 && object[calls.row[other]] === object[calls.row[call]],
    (other: number): boolean =>
      calls.start[other] < calls.end(call) && calls.end(other) > calls.start[call] && !calls.isStream(other),
    (other: number): boolean =>
      name !== '' && calls.client[other] === calls.client[call] && clients.ofCall(other) === name,
  ];
  const room = RELATIONS.map(() => MAX_PER_RELATION);
  const found: Related[] = [];
  const consider = (other: number): void => {
    const relation =
      other >= 0 && other < calls.length ? tests.findIndex((holds, i) => room[i] > 0 && holds(other)) : -1;
    if (relation >= 0 && room[relation]-- > 0) found.push({ call: other, relation: RELATIONS[relation] });
  };
  for (let distance = 1; distance <= Math.max(call, calls.length - call); distance++) {
    consider(call - distance);
    consider(call + distance);
  }
  return found.sort((a, b) => a.call - b.call);
}
