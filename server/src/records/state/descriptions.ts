// What `kubectl describe` prints: whose description it is, and for a pod its status and those of its containers.
import type { Mapped } from '../../input/mapped';
import { stampOfUtc } from '../stamp';
import { containerStatus, objectStatus, podStatus, type Fact } from './facts';
import { isoOf } from './tables';

type Pair = { key: string; value: string; indent: number };
/** The lines below one heading, by their keys. */
type Values = Partial<Record<string, { value: string; line: Mapped }>>;

const PAIR = /^[*>]?(\s*)([A-Za-z][\w -]{0,62}):(?:\s+(.*))?$/;
const READY = /^[*>]?\s*Ready\s+(True|False|Unknown)$/;
/** A row of a workload's conditions. An autoscaler's has a message too. */
const CONDITION = /^[*>]?\s*((\w+)\s+(True|False)\s+(\w+)(?: {2}.*)?)$/;
const STATE = /^(?:Waiting|Running|Terminated)$/;
const PHASE = /^(?:Pending|Running|Succeeded|Failed|Unknown|Terminating)\b/;
/** Volumes and custom resources have a `Name:` too, but none of these follows it. */
const AFTER_NAME = /^(?:Namespace|Roles?|Labels)$/;
const POD_KEY = /^(?:Node|Status|Reason|Message|Start Time|Kind)$/;
const CONDITION_KEY = /^(?:Message|Reason|Status)$/;
const FAILURE = /^(?!No[A-Z]).*(?:Failed|Error)|DeadlineExceeded|BackoffLimit/;
const STATE_KEY = /^(?:Reason|Message|Exit Code|Started|Finished)$/;
/** The keys by which a kind is known, since a description does not name it. */
const KINDS = new Map([
  ['Node', 'pod'],
  ['Roles', 'node'],
  ['Role', 'node'],
  ['StrategyType', 'deployment'],
  ['Used By', 'persistentvolumeclaim'],
  ['Mounted By', 'persistentvolumeclaim'],
  ['Session Affinity', 'service'],
  ['Parallelism', 'job'],
  ['Desired Number of Nodes Scheduled', 'daemonset'],
]);

export class Description {
  kind = '';
  name = '';
  namespace = '';
  /** Its Events have begun, and they come last. */
  private isAtEvents = false;
  private indent = Infinity;
  private previous: Pair = { key: '', value: '', indent: 0 };
  private pod: Values = {};
  private ready = '';
  /** Its first condition that is bad stands for it. */
  private hasFault = false;
  /** Of a custom resource, whose keys are sorted, so that a condition ends with its type. */
  private condition: Values = {};
  private containers: { name: string; state: Values; last: Values; restarts: number }[] = [];
  /** Where the pairs go that are being read. */
  private values: Values | undefined;
  private heading = '';
  private container = '';

  constructor(private readonly emit: (fact: Fact, line: Mapped) => void) {}

  get isOpen(): boolean {
    return this.name !== '' || this.containers.length > 0 || this.previous.key === 'Name';
  }

  /** Whether the line is of a description. `keep` makes a copy of it that lasts. */
  takes(text: string, keep: () => Mapped): boolean {
    const pair: (string | undefined)[] | null = PAIR.exec(text);
    const { previous } = this;
    const [, margin = '', key = '', value = ''] = pair ?? [];
    this.previous = { key, value, indent: margin.length };
    if (!pair) {
      this.ready = READY.exec(text)?.[1] ?? this.ready;
      const row = CONDITION.exec(text);
      if (row) this.noteCondition(row[2], row[3], row[4], { value: row[1], line: keep() });
      return false;
    }
    if (previous.key === 'Name' && AFTER_NAME.test(key) && (previous.indent <= this.indent || this.isAtEvents)) {
      this.begin('', previous.value, key === 'Namespace' ? value : '');
      [this.indent, this.values] = [previous.indent, this.pod];
    }
    if (key === 'Events') this.endAtEvents();
    else if (!this.isAtEvents) this.takePair(this.previous, previous, keep);
    return this.name !== '' || this.containers.length > 0;
  }

  /** Ends the description before. A command may say what the next is of, for a paste that has only its Events. */
  begin(kind = '', name = '', namespace = ''): void {
    this.endAtEvents();
    Object.assign(this, { kind, name, namespace, isAtEvents: false, indent: Infinity, heading: '', container: '' });
  }

  private takePair({ key, value, indent }: Pair, previous: Pair, keep: () => Mapped): void {
    const last = this.containers.at(-1);
    if (indent === this.indent) this.kind ||= key === 'Kind' ? value.toLowerCase() : (KINDS.get(key) ?? '');
    if (CONDITION_KEY.test(key) && indent > this.indent) this.condition[key] = { value, line: keep() };
    if (key === 'Type') this.endCondition(value);
    if (/^(?:Init |Ephemeral )?Containers$/.test(key)) [this.heading, this.values] = [key, undefined];
    else if (/^(?:Container ID|Image)$/.test(key) && previous.value === '') this.container = previous.key;
    else if (key === 'State' && STATE.test(value) && this.heading !== 'Ephemeral Containers') {
      this.values = { State: { value, line: keep() } };
      this.containers.push({ name: this.container, state: this.values, last: {}, restarts: 0 });
    } else if (key === 'Last State') this.values = last?.last;
    else if (key === 'Restart Count' && last && this.values)
      [last.restarts, this.values] = [Number(value) || 0, undefined];
    else if (this.values === this.pod ? POD_KEY.test(key) && indent === this.indent : STATE_KEY.test(key))
      if (this.values) this.values[key] ??= { value, line: keep() };
  }

  private endCondition(type: string): void {
    const { Status: status, Reason: reason, Message: message } = this.condition;
    if (status) this.noteCondition(type, status.value, reason?.value ?? '', message ?? reason ?? status);
    this.condition = {};
  }

  /** One condition says whether the object is ready. Any other counts if its reason is a failure. */
  private noteCondition(
    type: string,
    status: string,
    reason: string,
    { value, line }: NonNullable<Values[string]>,
  ): void {
    if (!this.name || this.hasFault || /^(?:pod|node)$/.test(this.kind)) return;
    const ofReady = status === 'True' ? 'fine' : 'not ready';
    const state = /^(?:Ready|Available)$/.test(type) ? ofReady : FAILURE.test(reason) && 'failed';
    if (!state) return;
    this.hasFault = state !== 'fine';
    this.emit(objectStatus(this, state, value), line);
  }

  private endAtEvents(): void {
    const { Status: status, Reason: reason, Message: message, Node: host } = this.pod;
    const pod = [this.namespace, this.name].filter(Boolean).join('/');
    const node = /^[^/<]+/.exec(host?.value ?? '')?.[0];
    const phase = this.kind === 'pod' ? PHASE.exec(status?.value ?? '')?.[0] : undefined;
    if (status && phase) {
      const times = this.containers.map(({ state }) => isoOf((state.Finished ?? state.Started)?.value ?? ''));
      const since = times.filter(Boolean).sort().at(-1) ?? isoOf(this.pod['Start Time']?.value ?? '');
      // A paste may lack the conditions.
      const ready =
        this.ready || (this.containers.some(({ state }) => state.State?.value === 'Waiting') ? 'False' : '');
      const fields = { pod, node, phase, ready, reason: reason?.value, message: message?.value, since };
      const fact = podStatus(fields, stampOfUtc(Date.parse(since)));
      this.emit({ ...fact, key: `pod ${pod}` }, (message ?? reason ?? status).line);
    }
    for (const { name, state: now, last, restarts } of this.containers) {
      const state = now.State?.value.toLowerCase() ?? '';
      const since = isoOf((now.Finished ?? now.Started ?? last.Finished)?.value ?? '');
      const exitCode = Number((state === 'terminated' ? now : last)['Exit Code']?.value) || undefined;
      const fields = { pod, node, container: name, state, reason: now.Reason?.value, restarts, exitCode };
      const more = { lastReason: last.Reason?.value, message: now.Message?.value, since };
      const fact = containerStatus({ ...fields, ...more }, stampOfUtc(Date.parse(since)), phase === 'Succeeded');
      const line = (now.Message ?? now.Reason ?? now.State)?.line;
      if (line) this.emit({ ...fact, key: pod && name && `container ${pod} ${name}` }, line);
    }
    Object.assign(this, {
      pod: {},
      ready: '',
      hasFault: false,
      condition: {},
      containers: [],
      values: undefined,
      isAtEvents: true,
    });
  }
}
