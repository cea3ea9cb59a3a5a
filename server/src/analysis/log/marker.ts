import type { Bytes } from '../../input/source';
import { readAccess } from '../../klog/access';
import { readAuditEvent } from '../../klog/audit';
import { auditHashIn, auditHashOf, auditIdsIn } from '../../klog/audit-id';
import { ByHash } from '../../klog/by-hash';
import type { RecordText } from '../../klog/draft';
import { AccessGlance } from '../../klog/glance';
import { Slot } from '../../klog/kernel/memory';
import { Memo } from '../../klog/memo';
import type { RecordIndex } from '../../klog/record-index';
import { Kind, Severity } from '../../klog/records';
import { isHealthCheck, type Request, requestOfError } from '../../klog/request';
import type { RecordSink } from '../../klog/scanner';
import type { TraceBlock } from '../../klog/trace';
import { LAYERS } from '../knowledge/steps';
import { Cause, Failure } from '../knowledge/terms';
import { mayHaveTopic, MESSAGE_HEAD_BYTES, subjectOf, topicOf, TOPICS } from '../knowledge/topics';
import { CAUSE_SHARE } from './attribution';
import { type Evidence, type MarkedRecords, Role } from './columns';
import { failureOf } from './shape';
import { clientKey, type Target, targetOf, type Vocabulary } from './target';
import { TraceMarker } from './trace-marker';

/** The apiserver traces a request from here on, and access lines and audit events are held to the same. */
export const SLOW_MS = 500;
export const TOO_MANY_REQUESTS = 429;
const GATEWAY_TIMEOUT = 504;

/** What the columns hold of a message. */
interface Gist {
  topic: number;
  subject: number;
  auditHash: number;
  /** Of the failed request that it names. */
  target: Target | undefined;
}

function auditHashAmong(text: Bytes): number {
  return text.includes('udit') ? auditHashOf(auditIdsIn(text).at(0)?.id ?? '') : 0;
}

/** Fills the analysis's columns as the scanner passes each record. */
export class Marker implements RecordSink {
  /** For each append: the first evidence row that it took back, and the earliest time that those rows covered. */
  readonly withdrawals: { row: number; start: number }[] = [];
  private readonly records: MarkedRecords;
  private readonly traces: TraceMarker;
  private readonly glance = new AccessGlance();
  private readonly clients = new ByHash<number>(Slot.ClientHash);
  private readonly remarks = new Memo((message) => this.gistOf(message, false));
  private readonly problems = new Memo((message) => this.gistOf(message, true));

  constructor(
    private readonly index: RecordIndex<MarkedRecords>,
    private readonly evidence: Evidence,
    private readonly vocabulary: Vocabulary,
  ) {
    this.records = index.records;
    this.traces = new TraceMarker(index.records, evidence, vocabulary);
  }

  message(line: RecordText): void {
    if (line.kind === Kind.Access) this.access(line);
    else if (line.kind === Kind.Message) this.topic(line);
    else if (line.kind === Kind.Audit) this.audit(line.record, line.text.slice(line.from, line.to));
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
    evidence.truncate(first);
  }

  private topic({ record, text, codes, message: from, to }: RecordText): void {
    const { records, evidence } = this;
    const mayBeProblem = records.severity[record] !== Severity.Info || records.isJson[record] === 1;
    if (!mayBeProblem && !mayHaveTopic(codes, from)) return;
    const gists = mayBeProblem ? this.problems : this.remarks;
    const gist = gists.get(text, codes, from, Math.min(to, from + MESSAGE_HEAD_BYTES));
    const { effect, failure } = TOPICS[gist.topic];
    records.topic[record] = gist.topic;
    records.subject[record] = gist.subject;
    records.auditHash[record] = gist.auditHash;
    if (effect === 'failedClosed') {
      const row = this.addRow(record, Role.WebhookFailure);
      evidence.failure[row] = Failure.Webhook;
      evidence.webhook[row] = gist.subject;
    } else if (failure) {
      const row = this.addRow(record, Role.Echo);
      evidence.failure[row] = failure;
      if (failure === Failure.Etcd) evidence.cause[row] = Cause.Etcd;
      if (gist.target) this.aim(row, gist.target);
    }
  }

  private gistOf(message: Bytes, mayBeProblem: boolean): Gist {
    const id = topicOf(message, mayBeProblem);
    const topic = TOPICS[id];
    const request = topic.failure && topic.effect !== 'failedClosed' ? requestOfError(message) : undefined;
    return {
      topic: id,
      subject: topic.subject ? this.vocabulary.subjects.idOf(subjectOf(topic, message)) : 0,
      auditHash: mayBeProblem || topic.effect === 'namesRequest' ? auditHashAmong(message) : 0,
      target: request && targetOf(request, this.vocabulary),
    };
  }

  private access({ record, text, codes, message, to }: RecordText): void {
    const { records, glance, clients } = this;
    const isGlanced = glance.read(codes, message, to);
    const client = isGlanced ? clients.get() : undefined;
    const isUneventful =
      (glance.latencyMs < SLOW_MS || glance.isWatch) &&
      (glance.status < TOO_MANY_REQUESTS || (glance.status >= 500 && glance.isReadyz));
    if (client !== undefined && isUneventful) {
      records.client[record] = client;
      records.status[record] = glance.status;
      records.auditHash[record] = auditHashIn(codes, glance.idFrom, glance.idTo);
      return;
    }
    const line = text.slice(message, to);
    if (!this.accessInFull(record, line)) return;
    if (isGlanced && client === undefined) clients.set(records.client[record]);
    records.auditHash[record] = isGlanced
      ? auditHashIn(codes, glance.idFrom, glance.idTo)
      : auditHashAmong(line.split(' srcIP=', 1)[0]);
  }

  /** False if the line is damaged. */
  private accessInFull(record: number, line: Bytes): boolean {
    const { records } = this;
    const access = readAccess(line);
    if (!access) return false;
    if (access.status === TOO_MANY_REQUESTS)
      records.subject[record] = this.vocabulary.subjects.idOf(access.priorityLevel);
    const row = this.outcome(record, Role.Access, access.request, access.latencyMs, access.status);
    if (row < 0) return true;
    if (line.includes('failed calling webhook')) this.evidence.failure[row] = Failure.Webhook;
    if (access.executionMs < access.latencyMs) this.blame(row, Cause.Apiserver, access.latencyMs - access.executionMs);
    return true;
  }

  private audit(record: number, json: Bytes): void {
    const event = readAuditEvent(json);
    if (!event) return this.index.skipped.note('brokenJson', this.index.startOf(record));
    const { request } = event;
    this.records.auditHash[record] = auditHashOf(event.id);
    this.records.client[record] = this.vocabulary.clients.idOf(clientKey(request.agent, request.address));
    const row = event.isFinal ? this.outcome(record, Role.Audit, request, event.latencyMs, event.status) : -1;
    if (row < 0) return;
    const { failure } = this.evidence;
    if (failure[row] === Failure.ServerError && event.message) failure[row] = failureOf(event.message);
    for (const [layer, ms] of event.layers) this.blame(row, LAYERS.get(layer) ?? Cause.Unknown, ms);
  }

  /** Notes how a request ended. Returns its evidence row, or -1 if it was neither slow nor failed. */
  private outcome(record: number, role: Role, request: Request, ms: number, status: number): number {
    const target = targetOf(request, this.vocabulary);
    this.records.client[record] = target.client;
    this.records.status[record] = status;
    // A probe that says "not ready" has been answered correctly.
    const hasFailed = status >= 500 && !isHealthCheck(request);
    if (!hasFailed && (ms < SLOW_MS || request.isStream)) return -1;
    const row = this.addRow(record, role);
    this.aim(row, target);
    this.evidence.ms[row] = Math.max(0, ms);
    if (hasFailed) this.evidence.failure[row] = status === GATEWAY_TIMEOUT ? Failure.Timeout : Failure.ServerError;
    return row;
  }

  private blame(row: number, cause: Cause, ms: number): void {
    if (cause === Cause.Unknown || ms <= this.evidence.causeMs[row] || ms < this.evidence.ms[row] * CAUSE_SHARE) return;
    this.evidence.cause[row] = cause;
    this.evidence.causeMs[row] = ms;
  }

  private addRow(record: number, role: Role): number {
    const row = this.evidence.add();
    this.evidence.record[row] = record;
    this.evidence.role[row] = role;
    return row;
  }

  private aim(row: number, target: Target): void {
    const { evidence } = this;
    this.records.client[evidence.record[row]] = target.client;
    evidence.flags[row] |= target.flags;
    evidence.lease[row] = target.lease;
    evidence.object[row] = target.object;
    evidence.family[row] = target.family;
  }
}
