// A count of 0 reads as "it never happened", so a term that the log could never satisfy is refused.
import { QueryError } from '../../base/errors';
import { maskedRecord } from '../../base/secret-bodies';
import { listed } from '../../base/words';
import { toBytes, toText } from '../../input/source';
import type { Analysis } from '../analysis';
import { Ledger } from '../requests/ledger';
import { anyPasses } from '../view';
import { sampleOf, valueOf } from './fields';
import { QUERY_KEYS } from './query';
import { clausesOf, type Term } from './syntax';

/** What only some audit events carry, so that a whole audit log may rightly have none. */
const AUDIT_KEYS = [
  'k8s.io/deprecated',
  'k8s.io/removed-release',
  'authorization.k8s.io/decision',
  'authorization.k8s.io/reason',
  'authentication.k8s.io/legacy-token',
  'authentication.k8s.io/stale-token',
  'pod-security.kubernetes.io/audit-violations',
  'pod-security.kubernetes.io/enforce-policy',
  'pod-security.kubernetes.io/exempt',
  'validation.policy.admission.k8s.io/validation_failure',
  'impersonatedUser.username',
  'objectRef.apiGroup',
  'objectRef.subresource',
  'responseStatus.message',
  'responseStatus.reason',
];

export const NEEDS = new Map([
  ['user', 'Only an audit log names users.'],
  ['priority', 'Only access lines, from -v=3, name the priority level.'],
  ['status', 'Only access lines and audit events have a status.'],
]);

/** Whether any record has the term's key, or the term as text. */
function* occurs({ incident, settings }: Analysis, { key, text }: Term): Generator<number, boolean> {
  const [name, typed] = [key.replace(/^\./, ''), toBytes(text.replace(/^-/, '')).toLowerCase()];
  const hasKey = (record: number): boolean => valueOf(incident, record, name) !== undefined;
  const isIn = (line: string): boolean => line.toLowerCase().includes(typed);
  if (sampleOf(incident).some(hasKey)) return true;
  return yield* anyPasses(incident.records.length, (record) => {
    const line = incident.textOf(record).text;
    return hasKey(record) || (isIn(line) && (!settings.searchesMasked || isIn(toBytes(maskedRecord(toText(line))))));
  });
}

/** Throws a `QueryError` at the first key that these logs cannot hold, or do not have. */
export function* requireAnswerable(analysis: Analysis, query: string, isForTraces = false): Generator<number, void> {
  const { hasAudit, hasAccess } = Ledger.of(analysis.incident);
  const lacking = [!hasAudit && 'user', !hasAccess && 'priority', !hasAudit && !hasAccess && 'status'];
  for (const term of clausesOf(query, QUERY_KEYS).flat()) {
    const key = term.key.replace(/^\.?(?:annotations\.)?/, '');
    if (isForTraces && term.key === 'status') throw new QueryError(term, 'a Trace block has no status: use is:failed');
    if (lacking.includes(term.key)) throw new QueryError(term, `these logs cannot show it. ${NEEDS.get(term.key)}`);
    if (!key || QUERY_KEYS.includes(term.key) || (hasAudit && AUDIT_KEYS.includes(key))) continue;
    if (yield* occurs(analysis, term)) continue;
    if (AUDIT_KEYS.includes(key)) throw new QueryError(term, 'these logs cannot show it. Only an audit log has it.');
    const alike = AUDIT_KEYS.filter((known) => known.split('/')[0] === key.split('/')[0]);
    const advice = alike.length > 0 ? `Audit events have ${listed(alike)}.` : 'Quote the term to search for its text.';
    throw new QueryError(term, `no record has the key "${key}". ${advice}`);
  }
}
