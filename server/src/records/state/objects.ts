// The facts in a Node, a Pod or an Event, as kubectl prints them.
import { capitalized } from '../../base/words';
import { readStamp } from '../stamp';
import { containerStatus, event, nodeCondition, podStatus, type DumpState, type Fact } from './facts';

/** Old releases of kubectl dump their internal types, whose keys begin in upper case and which have no `metadata`. */
function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => {
    const object = (typeof parent === 'object' && parent !== null ? parent : {}) as Record<string, unknown>;
    return object[key] ?? object[capitalized(key)] ?? (key === 'metadata' ? object : undefined);
  }, value);
}

function text(value: unknown, ...path: string[]): string {
  const found = at(value, ...path);
  return typeof found === 'string' ? found : '';
}

function list(value: unknown, ...path: string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

function nameOf(metadata: unknown): string {
  return [text(metadata, 'namespace'), text(metadata, 'name')].filter(Boolean).join('/');
}

function nodeFacts(node: unknown, state: DumpState): Fact[] {
  const name = text(node, 'metadata', 'name');
  state.nodes.add(name);
  return list(node, 'status', 'conditions').map((condition) => {
    const [type, status, reason, message] = ['type', 'status', 'reason', 'message'].map((key) => text(condition, key));
    const [since, seen] = [text(condition, 'lastTransitionTime'), text(condition, 'lastHeartbeatTime')];
    return nodeCondition({ node: name, type, status, reason, message, since, seen }, readStamp(seen || since));
  });
}

function containerFacts(pod: string, node: string, status: unknown, isFinished: boolean): Fact[] {
  const state = ['waiting', 'terminated', 'running'].find((key) => at(status, 'state', key)) ?? 'unknown';
  const now = at(status, 'state', state);
  const last = at(status, 'lastState', 'terminated') ?? at(status, 'lastTerminationState', 'terminated');
  const end = state === 'terminated' ? now : last;
  const [restarts, exitCode] = [Number(at(status, 'restartCount')) || 0, Number(at(end, 'exitCode')) || undefined];
  if (restarts === 0 && (state === 'running' || (state === 'terminated' && !exitCode))) return [];
  const since = text(now, 'finishedAt') || text(now, 'startedAt') || text(last, 'finishedAt');
  const fields = { pod, node, container: text(status, 'name'), state, reason: text(now, 'reason'), restarts, exitCode };
  const more = { lastReason: text(last, 'reason'), message: text(now, 'message'), since };
  return [containerStatus({ ...fields, ...more }, readStamp(since), isFinished)];
}

function podFacts(object: unknown, state: DumpState): Fact[] {
  const [pod, node] = [nameOf(at(object, 'metadata')), text(object, 'spec', 'nodeName')];
  if (node) state.nodesOfPods.set(pod, node);
  const status = at(object, 'status');
  const phase = text(status, 'phase');
  const conditionOf = (type: string): unknown =>
    list(status, 'conditions').find((condition) => text(condition, 'type') === type);
  const [scheduled, ready] = ['PodScheduled', 'Ready'].map(conditionOf);
  const problem = text(scheduled, 'status') === 'False' ? scheduled : phase === 'Failed' ? status : undefined;
  const since = text(problem, 'lastTransitionTime') || text(ready, 'lastTransitionTime') || text(status, 'startTime');
  const fields = {
    pod,
    node,
    phase: text(object, 'metadata', 'deletionTimestamp') ? 'Terminating' : phase,
    ready: text(ready, 'status'),
    reason: text(problem, 'reason'),
    message: text(problem, 'message'),
    since,
  };
  const containers = [...list(status, 'initContainerStatuses'), ...list(status, 'containerStatuses')];
  const ofContainers = containers.flatMap((container) => containerFacts(pod, node, container, phase === 'Succeeded'));
  return [podStatus(fields, readStamp(since)), ...ofContainers];
}

function eventFacts(object: unknown, about: unknown): Fact[] {
  // In events.k8s.io/v1, an Event that was written through the core API has its counts and times as "deprecated".
  const first = text(object, 'firstTimestamp') || text(object, 'deprecatedFirstTimestamp') || text(object, 'eventTime');
  const last = text(object, 'lastTimestamp') || text(object, 'deprecatedLastTimestamp') || first;
  const fields = {
    type: text(object, 'type'),
    reason: text(object, 'reason'),
    [text(about, 'kind').toLowerCase().replace(/\W/g, '') || 'object']: nameOf(about),
    message: text(object, 'message') || text(object, 'note'),
    count: Number(at(object, 'series', 'count') ?? at(object, 'count') ?? at(object, 'deprecatedCount')) || 1,
    since: first,
  };
  return [event(fields, readStamp(text(object, 'series', 'lastObservedTime') || last))];
}

/** Items of a typed list do not name their kind, so it is told from their fields. */
export function factsOf(object: unknown, state: DumpState): Fact[] {
  const about = at(object, 'involvedObject') ?? at(object, 'regarding');
  if (about) return eventFacts(object, about);
  if (at(object, 'status', 'nodeInfo')) return nodeFacts(object, state);
  return at(object, 'spec', 'containers') ? podFacts(object, state) : [];
}

/** A quick test of an object's text, which spares parsing the Deployments and Services of a dump. */
export function mayHaveFacts(text: string): boolean {
  return /nvolvedObject|regarding|odeInfo|hase"?: /.test(text);
}
