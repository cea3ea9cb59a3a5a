import { LAYERS } from '../../components/apiserver/steps';
import { signatureOf } from '../../components/failures/read';
import {
  mayHaveRule,
  MESSAGE_HEAD_BYTES,
  type Rule,
  ruleOf,
  RULES,
  startsWithRule,
  subjectOf,
} from '../../components/rules';
import { CallFailure, Cause } from '../../components/terms';
import type { Bytes } from '../../input/source';
import { auditHashIn, auditHashOf, auditIdsIn } from '../../records/audit-id';
import { readAuditEvent } from '../../records/audit/event';
import { HashCache } from '../../records/fast/hash-cache';
import { AccessSummary } from '../../records/fast/kernel-bindings';
import { Slot } from '../../records/kernel/memory';
import { readAccess } from '../../records/klog/access';
import type { TraceBlock } from '../../records/klog/trace';
import { Memo } from '../../records/memo';
import type { RecordText } from '../../records/pending-record';
import type { RecordIndex } from '../../records/record-index';
import { Format, Kind, Severity } from '../../records/records';
import { isHealthCheck, requestOfError, resourceOf, type Request } from '../../records/request';
import type { RecordSink } from '../../records/scanner';
import { CAUSE_SHARE } from './attribution';
import { type Failures, type Requests, Role, type ClassifiedRecords, type Evidence } from './columns';
import { clientKey, requestKeyOf, writtenBy, type NameTables, type RequestKey } from './request-key';
import { failureOf } from './trace-classification';
import { TraceClassifier } from './trace-classifier';

/** The apiserver traces a request from here on, and access lines and audit events are held to the same. */
export const SLOW_MS = 500;
export const TOO_MANY_REQUESTS = 429;
/** In place of a priority level: a 429 to an eviction comes from a disruption budget. */
export const EVICTION = '(eviction)';
const GATEWAY_TIMEOUT = 504;

/** What the columns hold of a message. */
interface MessageMatch {
  rule: number;
  subject: number;
  auditHash: number;
  /** Of the failed request that it names. */
  target: RequestKey | undefined;
  /** Undefined if it tells of no failure, or only echoes that of a call. */
  failure: { signature: number; ms: number } | undefined;
}

function auditHashAmong(text: Bytes): number {
  return text.includes('udit') ? auditHashOf(auditIdsIn(text).at(0)?.id ?? '') : 0;
}

/** A failed call leaves several lines. Only the one with its error says more than the call does. */
function isFailure(rule: Rule, mayBeProblem: boolean): boolean {
  if (rule.class === 'noise' && !rule.owner) return false;
  if (!rule.failure) return mayBeProblem || rule.class !== undefined || rule.effect === 'admitsFailure';
  return rule.failure === CallFailure.Etcd || rule.failure === CallFailure.Error;
}

export interface RowTables {
  evidence: Evidence;
  failures: Failures;
  requests: Requests;
}

export interface Withdrawal {
  row: number;
  start: number;
}

/** Fills the analysis's columns as the scanner passes each record. */
export class RecordClassifier implements RecordSink {
  private readonly records: ClassifiedRecords;
  private readonly evidence: Evidence;
  private readonly traces: TraceClassifier;
  private readonly summary = new AccessSummary();
  private readonly clients = new HashCache<number>(Slot.ClientHash);
  private readonly remarks = new Memo((message) => this.matchOf(message, false));
  private readonly problems = new Memo((message) => this.matchOf(message, true));

  constructor(
    private readonly index: RecordIndex<ClassifiedRecords>,
    private readonly names: NameTables & RowTables,
    private readonly withdrawals: Withdrawal[],
  ) {
    this.records = index.records;
    this.evidence = names.evidence;
    this.traces = new TraceClassifier(index.records, names.evidence, names);
  }

  wants(severity: Severity, bareMessage: Bytes): boolean {
    return severity !== Severity.Info || startsWithRule(bareMessage);
  }

  message(line: RecordText): void {
    if (line.kind === Kind.Access) this.access(line);
    else if (line.kind === Kind.Audit) this.audit(line.record, line.text.slice(line.from, line.to));
    else this.rule(line);
  }

  trace(record: number, trace: TraceBlock): void {
    const row = this.addRow(record, Role.Handler);
    this.aim(row, this.traces.mark(record, row, trace));
  }

  forget(record: number): void {
    const { evidence } = this;
    const first = evidence.rowFrom(record);
    let start = Infinity;
    for (let row = first; row < evidence.length; row++)
      start = Math.min(start, this.records.time[evidence.record[row]] - evidence.ms[row]);
    this.withdrawals.push({ row: first, start });
    for (const table of [evidence, this.names.failures, this.names.requests]) table.truncate(table.rowFrom(record));
  }

  private rule({ record, text, codes, message: from, to }: RecordText): void {
    const { records, evidence } = this;
    const mayBeProblem = records.severity[record] !== Severity.Info || records.format[record] === Format.KlogJson;
    // Another format's record comes here only if `wants` has found a rule's text in it.
    if (!mayBeProblem && records.format[record] === Format.Klog && !mayHaveRule(codes, from)) return;
    const matches = mayBeProblem ? this.problems : this.remarks;
    const match = matches.get(text, codes, from, Math.min(to, from + MESSAGE_HEAD_BYTES));
    const { effect, failure } = RULES[match.rule];
    records.rule[record] = match.rule;
    records.subject[record] = match.subject;
    records.auditHash[record] = match.auditHash;
    if (match.failure && (records.severity[record] !== Severity.Info || match.rule !== 0)) {
      const { failures } = this.names;
      const row = failures.add();
      // The reason is at the end, which the memo has not seen of a long message.
      const { signature, ms } = to - from > MESSAGE_HEAD_BYTES ? this.failureIn(text.slice(from, to)) : match.failure;
      [failures.record[row], failures.signature[row], failures.ms[row]] = [record, signature, ms];
    }
    if (effect === 'failedClosed') {
      const row = this.addRow(record, Role.WebhookFailure);
      evidence.failure[row] = CallFailure.Webhook;
      evidence.webhook[row] = match.subject;
    } else if (failure) {
      const row = this.addRow(record, Role.Echo);
      evidence.failure[row] = failure;
      if (failure === CallFailure.Etcd) evidence.cause[row] = Cause.Etcd;
      if (match.target) this.aim(row, match.target);
    }
  }

  private matchOf(message: Bytes, mayBeProblem: boolean): MessageMatch {
    const id = ruleOf(message, mayBeProblem);
    const rule = RULES[id];
    const request = rule.failure && rule.effect !== 'failedClosed' ? requestOfError(message) : undefined;
    return {
      rule: id,
      subject: rule.subject ? this.names.subjects.idOf(subjectOf(rule, message)) : 0,
      auditHash: mayBeProblem || rule.effect === 'namesRequest' ? auditHashAmong(message) : 0,
      target: request && requestKeyOf(request, this.names),
      failure: isFailure(rule, mayBeProblem) ? this.failureIn(message) : undefined,
    };
  }

  private failureIn(message: Bytes): NonNullable<MessageMatch['failure']> {
    const { signature, ms } = signatureOf(message);
    return { signature: this.names.signatures.idOf(signature), ms };
  }

  private access({ record, text, codes, message, to }: RecordText): void {
    const { records, summary, clients } = this;
    const isFromKernel = summary.read(codes, message, to);
    const client = isFromKernel ? clients.get() : undefined;
    const isUneventful =
      (summary.latencyMs < SLOW_MS || summary.isWatch) &&
      (summary.status < TOO_MANY_REQUESTS || (summary.status >= 500 && summary.isReadyz));
    if (client !== undefined && isUneventful) {
      records.client[record] = client;
      records.status[record] = summary.status;
      records.auditHash[record] = auditHashIn(codes, summary.idFrom, summary.idTo);
      this.addRequest(record, summary.isWatch ? NaN : summary.latencyMs, summary.status);
      return;
    }
    const line = text.slice(message, to);
    if (!this.accessInFull(record, line)) return;
    if (isFromKernel && client === undefined) clients.set(records.client[record]);
    records.auditHash[record] = isFromKernel
      ? auditHashIn(codes, summary.idFrom, summary.idTo)
      : auditHashAmong(line.split(' srcIP=', 1)[0]);
  }

  /** False if the line is damaged. */
  private accessInFull(record: number, line: Bytes): boolean {
    const { records } = this;
    const access = readAccess(line);
    if (!access) return false;
    this.addRequest(record, access.request.isStream ? NaN : access.latencyMs, access.status);
    if (access.status === TOO_MANY_REQUESTS) records.subject[record] = this.names.subjects.idOf(access.priorityLevel);
    const row = this.outcome(record, Role.Access, access.request, access.latencyMs, access.status);
    if (row < 0) return true;
    if (line.includes('failed calling webhook')) this.evidence.failure[row] = CallFailure.Webhook;
    const { latencyMs, executionMs, authenticationMs, authorizationMs } = access;
    this.blame(row, Cause.Authentication, authenticationMs);
    this.blame(row, Cause.Authorization, authorizationMs);
    if (executionMs < latencyMs)
      this.blame(row, Cause.Apiserver, latencyMs - executionMs - authenticationMs - authorizationMs);
    return true;
  }

  private audit(record: number, json: Bytes): void {
    const event = readAuditEvent(json);
    if (!event) return this.index.skipped.note('brokenJson', this.index.startOf(record));
    const { request } = event;
    this.records.auditHash[record] = auditHashOf(event.id);
    this.records.client[record] = this.names.clients.idOf(clientKey(request.agent, request.address));
    const { requests, requestNames } = this.names;
    const own = this.addRequest(record, event.isFinal && !request.isStream ? event.latencyMs : NaN, event.status);
    requests.isUnfinished[own] = Number(!event.isFinal);
    requests.user[own] = requestNames.idOf(event.caller);
    requests.verb[own] = requestNames.idOf(event.verb);
    requests.resource[own] = requestNames.idOf(resourceOf(request));
    requests.namespace[own] = requestNames.idOf(event.namespace);
    if (event.isFinal) requests.written[own] = writtenBy(request);
    const row = event.isFinal ? this.outcome(record, Role.Audit, request, event.latencyMs, event.status) : -1;
    if (row < 0) return;
    const { failure } = this.evidence;
    if (failure[row] === CallFailure.ServerError && event.message) failure[row] = failureOf(event.message);
    for (const [layer, ms] of event.layers) this.blame(row, LAYERS.get(layer) ?? Cause.Unknown, ms);
  }

  /** Notes how a request ended. Returns its evidence row, or -1 if it was neither slow nor failed. */
  private outcome(record: number, role: Role, request: Request, ms: number, status: number): number {
    const target = requestKeyOf(request, this.names);
    this.records.client[record] = target.client;
    this.records.status[record] = status;
    if (status === TOO_MANY_REQUESTS && request.subresource === 'eviction')
      this.records.subject[record] = this.names.subjects.idOf(EVICTION);
    // A probe that says "not ready" has been answered correctly.
    const hasFailed = status >= 500 && !isHealthCheck(request);
    if (!hasFailed && (ms < SLOW_MS || request.isStream)) return -1;
    const row = this.addRow(record, role);
    this.aim(row, target);
    this.evidence.ms[row] = Math.max(0, ms);
    if (hasFailed)
      this.evidence.failure[row] = status === GATEWAY_TIMEOUT ? CallFailure.Timeout : CallFailure.ServerError;
    return row;
  }

  private blame(row: number, cause: Cause, ms: number): void {
    if (cause === Cause.Unknown || ms <= this.evidence.causeMs[row] || ms < this.evidence.ms[row] * CAUSE_SHARE) return;
    this.evidence.cause[row] = cause;
    this.evidence.causeMs[row] = ms;
  }

  private addRequest(record: number, ms: number, status: number): number {
    const { requests } = this.names;
    const row = requests.add();
    requests.record[row] = record;
    requests.ms[row] = Math.max(0, ms);
    requests.status[row] = status;
    return row;
  }

  private addRow(record: number, role: Role): number {
    const row = this.evidence.add();
    this.evidence.record[row] = record;
    this.evidence.role[row] = role;
    return row;
  }

  private aim(row: number, target: RequestKey): void {
    const { evidence } = this;
    this.records.client[evidence.record[row]] = target.client;
    evidence.flags[row] |= target.flags;
    evidence.lease[row] = target.lease;
    evidence.object[row] = target.object;
    evidence.family[row] = target.family;
  }
}
