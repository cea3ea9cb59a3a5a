// The facts in what `minikube logs` prints for people: `kubectl describe nodes`, `crictl ps -a`, `uptime` and its audit table.
import { stampOfUtc } from '../stamp';
import type { DumpState, Fact } from './facts';
import { command, containerStatus, loadAverage, nodeCondition, nodeLease, podStatus, unitStatus } from './facts';

const DATE = String.raw`\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}`;
const NAME = /^(?:\* )?Name:(?: {2,}|\t+)([\w.-]+)$/;
const CPUS = /^(?:\*)? +cpu: +(\d+)$/;
const CONDITION = new RegExp(
  String.raw`^(?:\*)?\s+(\w+)\s+(True|False|Unknown)\s+(${DATE})\s+(${DATE})\s+(\w+)\s*(.*)`,
);
/** A row of `kubectl get nodes`: the name, the status, the roles, the age and the version. */
const NODE = /^[*>]?\s*(?:node\/)?(([a-z\d][\w.-]*)\s+(Ready|NotReady|Unknown)(?:,\w+)?)\s+\S+\s+\d\w+\s+v1\.\d/;
const RENEWAL = new RegExp(String.raw`^(?:\*)? +RenewTime: +(${DATE})`);
/** Its cells are the namespace, the name, four amounts and the age. */
const POD = /^(?:\*)? +([a-z\d-]+) {2,}([a-z\d.-]+)(?: +\S+ \(\d+%\S*\)){4} +(\w+)\s*$/;
const CONTAINER =
  /^(?:\* )?[\da-f]{13} +\S+ +(\w[\w ]{1,30} ago) +(Running|Exited|Created|Unknown) +(\S+) +(\d+) +[\da-f]{13}(?: +(\S+))?(?: +([a-z\d-]+))?/;
const MINUTE = String.raw`\d\d [A-Z][a-z]{2} \d\d \d\d:\d\d \S+`;
/** Its cells are the command, its arguments, the profile, the user, the version, the start and the end. */
const COMMAND = new RegExp(
  String.raw`^(?:\* )?[|│] ([a-z-]+) *[|│] (.*?) *[|│] (\S*) *[|│] [^|│]*[|│] v\S+ *[|│] (${MINUTE}) *[|│] (${MINUTE})? *[|│]$`,
);
/** The first line of `systemctl status`. */
const UNIT = /^(?:\S{1,3} )?([\w.@-]+)\.service - /;
const NODE_UNIT =
  /^(?:kubelet|kube-[\w-]+|etcd(?:\d|-member|@.*)?|k3s[\w-]*|rke2-\w+|containerd|docker|cri-dockerd?|cri-?o)$/;
const UPTIME = /^(?:\*)? *\d\d:\d\d:\d\d +up .{1,60} load average: ([\d.]+),/;
const STATES: Record<string, string | undefined> = { Running: 'running', Exited: 'terminated' };

export function isoOf(date: string): string {
  return Date.parse(date) > 0 ? new Date(date).toISOString() : '';
}

export class TableReader {
  private node = '';
  /** The unit whose status is being printed. */
  unit = '';
  private cpus: number | undefined;

  constructor(private readonly state: DumpState) {}

  read(line: string): Fact | undefined {
    this.node = NAME.exec(line)?.[1] ?? this.node;
    this.cpus = Number(CPUS.exec(line)?.[1]) || this.cpus;
    this.unit = UNIT.exec(line)?.[1] ?? this.unit;
    if (NODE_UNIT.test(this.unit) && /^\s*Active: /.test(line)) return unitStatus(this.unit, line.trim());
    const condition = CONDITION.exec(line);
    if (condition) {
      const [, type, status, heartbeat, transition, reason, message] = condition;
      if (this.node) this.state.nodes.add(this.node);
      const [since, seen] = [transition, heartbeat].map(isoOf);
      const fields = { node: this.node, type, status, reason, message, since, seen };
      return nodeCondition(fields, stampOfUtc(Date.parse(heartbeat)));
    }
    const ofNode = NODE.exec(line);
    if (ofNode) {
      const [, message, node, status] = ofNode;
      this.state.nodes.add(node);
      const fields = { node, type: 'Ready', status: status === 'Ready' ? 'True' : 'False', reason: '', message };
      return { ...nodeCondition(fields), key: `row ${node}` };
    }
    const renewal = RENEWAL.exec(line);
    if (renewal) return nodeLease(this.node, isoOf(renewal[1]));
    const listed = POD.exec(line);
    if (listed) {
      const fields = { pod: `${listed[1]}/${listed[2]}`, node: this.node, age: listed[3] };
      return { ...podStatus(fields), isOfWholeList: true };
    }
    const row: (string | undefined)[] | null = CONTAINER.exec(line);
    if (row) {
      const [, created, state = '', container = '', restarts, name, namespace] = row;
      const pod = namespace && name !== 'unknown' ? `${namespace}/${name}` : name;
      const fields = { pod, container, state: STATES[state] ?? 'created', restarts: Number(restarts), created };
      return containerStatus(fields);
    }
    const audited: (string | undefined)[] | null = COMMAND.exec(line);
    if (audited) {
      const [, name = '', args = '', profile = '', start = '', end = ''] = audited;
      return command({ command: name, args, profile, start, end });
    }
    const load = UPTIME.exec(line);
    return load ? loadAverage(Number(load[1]), this.cpus) : undefined;
  }
}
