import { LAYERS } from '../../components/steps';
import { CallFailure, Cause } from '../../components/terms';
import type { Bytes } from '../../input/source';
import { tellsOfFailure } from '../../knowledge/failure';
import type { Knowledge } from '../../knowledge/knowledge';
import type { Answer } from '../../records/answer';
import type { AuditEvent } from '../../records/audit/event';
import { HashCache } from '../../records/bindings/hash-cache';
import type { AccessLine } from '../../records/klog/access';
import type { TraceBlock } from '../../records/klog/trace';
import type { Message } from '../../records/message';
import type { RecordSink } from '../../records/record-sink';
import { Format, Severity } from '../../records/records';
import { isHealthCheck, resourceOf } from '../../records/request';
import { CAUSE_SHARE } from './attribution';
import { Role, type ClassifiedRecords, type Evidence } from './columns';
import { Level, MessageMatcher } from './message-matcher';
import { clientKey, requestKeyOf, writtenBy, type RequestKey } from './request-key';
import type { Tables } from './tables';
import { failureOf } from './trace-classification';
import { TraceClassifier } from './trace-classifier';

/** The apiserver's threshold for a Trace. Access lines and audit events count as slow from the same. */
export const SLOW_MS = 500;
export const TOO_MANY_REQUESTS = 429;
/** In place of a priority level: a 429 to an eviction comes from a disruption budget. */
export const EVICTION = '(eviction)';
const GATEWAY_TIMEOUT = 504;
const API_VERSION = /^\/apis?\/((?:[^/]+\/)??v\d\w*)/;

/** What is the same for all requests with one verb and path. The names are an audit event's alone. */
interface Target {
  isStream: boolean;
  isHealthCheck: boolean;
  isEviction: boolean;
  verb: number;
  resource: number;
  namespace: number;
  written: number;
  /** As `resource group/version`. Empty once a request has shown that a stable API is not deprecated. */
  api: Bytes;
}

/** By the hash of an info message: whether its words tell of a failure. */
const failureWordings = new HashCache<boolean>();

/** Fills the analysis's columns as the scanner passes each record. */
export class RecordClassifier implements RecordSink {
  private readonly records: ClassifiedRecords;
  private readonly evidence: Evidence;
  private readonly traces: TraceClassifier;
  private readonly messages: MessageMatcher;
  private readonly targets = new HashCache<Target>();
  private readonly clients = new HashCache<{ client: number; user: number }>();
  private readonly keys = new HashCache<RequestKey>();

  constructor(
    private readonly tables: Tables,
    private readonly knowledge: Knowledge,
  ) {
    this.records = tables.records;
    this.evidence = tables.evidence;
    this.messages = new MessageMatcher(tables, knowledge);
    this.traces = new TraceClassifier(tables);
  }

  trace(record: number, trace: TraceBlock): void {
    const row = this.addRow(record, Role.Handler);
    this.noteRequest(row, this.traces.mark(record, row, trace));
  }

  forget(record: number): void {
    this.tables.withdraw(record);
  }

  message(message: Message): void {
    const { records, evidence } = this;
    const { record } = message;
    const { messages } = this.knowledge;
    const ofInfo = records.format[record] === Format.KlogJson ? Level.Unknown : Level.Info;
    const level = records.severity[record] === Severity.Info ? ofInfo : Level.Warning;
    if (level === Level.Info && !this.isWorthReading(message)) return;
    const match = this.messages.matchOf(message, level);
    const { effect, call: failure } = messages.all[match.rule];
    records.rule[record] = match.rule;
    records.subject[record] = match.subject;
    records.auditHash[record] = match.auditHash;
    if (match.signature >= 0) {
      const { failures } = this.tables;
      const row = failures.addFor(record);
      failures.signature[row] = match.signature;
      failures.ms[row] = match.ms;
    }
    if (effect === 'failedClosed') {
      const row = this.addRow(record, Role.WebhookFailure);
      evidence.failure[row] = CallFailure.Webhook;
      evidence.webhook[row] = match.subject;
    } else if (failure) {
      const row = this.addRow(record, Role.Echo);
      evidence.failure[row] = failure;
      if (failure === CallFailure.Etcd) evidence.cause[row] = Cause.Etcd;
      if (match.target) this.noteRequest(row, match.target);
    }
  }

  access(record: number, line: AccessLine): void {
    const { targetHash, clientHash, latencyMs, status } = line;
    const target = this.targets.get(targetHash) ?? this.learnTarget(line);
    this.records.client[record] = (this.clients.get(clientHash) ?? this.learnClient(line, '')).client;
    this.records.auditHash[record] = line.auditHash;
    this.addRequest(record, target.isStream ? NaN : latencyMs, status);
    if (status === TOO_MANY_REQUESTS) this.records.subject[record] = this.tables.subjects.idOf(line.priorityLevel);
    const row = this.answer(record, Role.Access, line, target, latencyMs);
    if (row < 0) return;
    if (line.text.includes('failed calling webhook')) this.evidence.failure[row] = CallFailure.Webhook;
    const { executionMs, authenticationMs, authorizationMs } = line;
    this.blame(row, Cause.Authentication, authenticationMs);
    this.blame(row, Cause.Authorization, authorizationMs);
    if (executionMs < latencyMs)
      this.blame(row, Cause.Apiserver, latencyMs - executionMs - authenticationMs - authorizationMs);
  }

  audit(record: number, event: AuditEvent): void {
    const { requests } = this.tables;
    const { targetHash, clientHash, isFinal } = event;
    const target = this.targets.get(targetHash) ?? this.learnTarget(event, event);
    const { client, user } = this.clients.get(clientHash) ?? this.learnClient(event, event.caller);
    this.records.auditHash[record] = event.auditHash;
    this.records.client[record] = client;
    const latencyMs = isFinal ? event.latencyMs : NaN;
    const request = this.addRequest(record, target.isStream ? NaN : latencyMs, event.status);
    requests.isUnfinished[request] = Number(!isFinal);
    requests.user[request] = user;
    requests.verb[request] = target.verb;
    requests.resource[request] = target.resource;
    requests.namespace[request] = target.namespace;
    if (isFinal) requests.written[request] = target.written;
    if (isFinal && target.api) this.noteDeprecation(record, event, target);
    const row = isFinal ? this.answer(record, Role.Audit, event, target, latencyMs) : -1;
    if (row < 0) return;
    const { failure } = this.evidence;
    if (failure[row] === CallFailure.ServerError && event.message) failure[row] = failureOf(event.message);
    LAYERS.forEach((cause, layer) => this.blame(row, cause, event.layerMs(layer)));
  }

  /** Reading the annotations of every event would be slow, and whether an API is deprecated depends on its path. */
  private noteDeprecation(record: number, event: AuditEvent, target: Target): void {
    const { removedIn, status } = event;
    if (removedIn !== undefined)
      this.records.subject[record] = this.tables.subjects.idOf(`${target.api}\t${removedIn}`);
    else if (status < 400 && /v\d+$/.test(target.api)) target.api = '';
  }

  private isWorthReading(message: Message): boolean {
    const { messages } = this.knowledge;
    if (messages.mayStart(message) && (message.isKlog || messages.startsWithRule(message.bareText))) return true;
    const seed = Number(message.isKlog);
    const known = failureWordings.get(message.hash(seed));
    if (known !== undefined) return known;
    // No number, time or id is a word for failure.
    const shape = message.hashBesideVariables(seed + 2);
    const ofShape = failureWordings.get(shape);
    if (ofShape !== undefined) return ofShape;
    return failureWordings.set(message.hash(seed), failureWordings.set(shape, tellsOfFailure(message.lineText)));
  }

  private learnTarget({ request, targetHash }: Answer, event?: AuditEvent): Target {
    const { requestNames } = this.tables;
    return this.targets.set(targetHash, {
      isStream: request.isStream,
      isHealthCheck: isHealthCheck(request),
      isEviction: request.subresource === 'eviction',
      verb: event ? requestNames.idOf(event.verb) : 0,
      resource: event ? requestNames.idOf(resourceOf(request)) : 0,
      namespace: event ? requestNames.idOf(event.namespace) : 0,
      written: event ? writtenBy(request) : 0,
      api: event ? `${request.resource} ${API_VERSION.exec(request.path)?.[1] ?? ''}` : '',
    });
  }

  private learnClient({ request, clientHash }: Answer, user: Bytes): { client: number; user: number } {
    const { clients, requestNames } = this.tables;
    return this.clients.set(clientHash, {
      client: clients.idOf(clientKey(request.agent, request.address)),
      user: requestNames.idOf(user),
    });
  }

  /** Notes how a request ended. Returns its evidence row, or -1 if it was neither slow nor failed. */
  private answer(record: number, role: Role, answer: Answer, target: Target, latencyMs: number): number {
    const { status } = answer;
    this.records.status[record] = status;
    if (status === TOO_MANY_REQUESTS && target.isEviction)
      this.records.subject[record] = this.tables.subjects.idOf(EVICTION);
    // A probe that says "not ready" has been answered correctly.
    const hasFailed = status >= 500 && !target.isHealthCheck;
    if (!hasFailed && (latencyMs < SLOW_MS || target.isStream)) return -1;
    const row = this.addRow(record, role);
    const hash = answer.targetHash + answer.clientHash;
    this.noteRequest(row, this.keys.get(hash) ?? this.keys.set(hash, requestKeyOf(answer.request, this.tables)));
    this.evidence.ms[row] = Math.max(0, latencyMs);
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
    const { requests } = this.tables;
    const row = requests.addFor(record);
    requests.ms[row] = Math.max(0, ms);
    requests.status[row] = status;
    return row;
  }

  private addRow(record: number, role: Role): number {
    const row = this.evidence.addFor(record);
    this.evidence.role[row] = role;
    return row;
  }

  private noteRequest(row: number, target: RequestKey): void {
    const { evidence } = this;
    this.records.client[evidence.record[row]] = target.client;
    evidence.flags[row] |= target.flags;
    evidence.lease[row] = target.lease;
    evidence.object[row] = target.object;
    evidence.family[row] = target.family;
  }
}
