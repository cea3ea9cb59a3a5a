// What can explain what. The two must also meet in time. The first row that fits gives an outcome its cause.
import { APISERVER } from '../apiserver/component';
import { ETCD } from '../etcd/component';
import type { Component } from '../terms';
import type { Trouble } from './terms';

export interface Link {
  causes: Trouble[];
  effects: Trouble[];
  /**
   * What both must name. `server`: both are about the cluster's one etcd or its API. `port`: the same, and where both
   * give an address, one port. `member`: two members of that etcd. `name`: the effect names the cause's program or webhook.
   */
  witness: 'process' | 'node' | 'name' | 'member' | 'server' | 'port';
  /** The program that must have logged the cause. */
  by?: Component;
  /** Why the one explains the other. */
  evidence: string;
}

function link(causes: Trouble[], effects: Trouble[], witness: Link['witness'], evidence: string, by?: Component): Link {
  return { causes, effects, witness, evidence, by };
}

const STALLED: Trouble[] = ['etcdStall', 'etcdErrors', 'etcdSlow'];
/** What a slow apiserver does to its clients. It does not refuse their connections. */
const API_SUFFERS: Trouble[] = ['failedCalls', 'lease', 'apiserverUnhealthy', 'apiserverSilent', 'clientStall'];
const STORAGE_FAILS: Trouble[] = [
  'etcdRefuses',
  'noLeader',
  'noQuorum',
  'etcdUnreachable',
  'kmsUnreachable',
  'etcdErrors',
];

export const IN_STALL = link(['etcdStall', 'apiserverStall'], API_SUFFERS, 'server', 'It fell in that stall.');

export const IN_START = link([], [], 'server', 'What it needed was still starting.');

export const LINKS: Link[] = [
  link(
    ['heavyLists'],
    [...STALLED, 'ownStall', 'otherStall'],
    'server',
    'It came while those lists kept the apiserver and etcd busy.',
  ),
  link(['outOfMemory'], ['processDown', 'killed'], 'name', 'The kernel killed a process of that name.'),
  link(
    ['diskFull'],
    ['nodePressure', 'processDown', 'slowDisk', 'podFails', 'pullFails'],
    'node',
    'The disk of that node was failing at that time.',
  ),
  link(['etcdDown'], ['noQuorum', 'noLeader', 'etcdPeerLost'], 'member', 'That member was down at that time.'),
  link(
    ['rejectsClient'],
    ['noQuorum', 'noLeader'],
    'process',
    'A member that turns its peers away has no majority.',
    ETCD,
  ),
  link(['etcdPeerLost'], ['noQuorum', 'noLeader'], 'server', 'A member needs its peers for a majority.'),
  link(['noQuorum'], ['noLeader'], 'server', 'No leader can be elected without a majority.'),
  link(
    ['slowDisk'],
    [...STALLED, 'noLeader'],
    'server',
    'etcd syncs every write to its disk, and logged slow syncs at that time.',
  ),
  link(['noQuorum', 'noLeader'], [...STALLED, 'otherStall'], 'server', 'etcd serves nothing without a leader.'),
  link(
    ['rejectsClient'],
    ['etcdUnreachable'],
    'server',
    'etcd logged that it turned a client away at that time.',
    ETCD,
  ),
  link(['etcdDown'], ['etcdUnreachable', ...STALLED], 'port', 'That etcd was down at that time.'),
  link(['noQuorum'], ['etcdUnreachable', 'unitFails'], 'node', 'etcd takes no clients until it has a quorum.'),
  link(['etcdRefuses'], [...STALLED, 'otherStall'], 'server', 'The datastore refused requests at that time.'),
  link(
    ['etcdUnreachable', 'kmsUnreachable'],
    ['etcdStall', 'otherStall', 'ownStall', 'etcdErrors'],
    'process',
    'That apiserver could not reach its storage at that time.',
  ),
  link(['etcdStall'], ['etcdSlow', 'etcdErrors'], 'server', 'It is the same stall, seen from another side.'),
  link(['etcdSlow'], ['etcdErrors', 'etcdStall'], 'server', "etcd's own log shows it slow at that time."),
  link(['webhookFails'], ['webhookStall'], 'name', 'These calls waited for that webhook.'),
  link(
    ['etcdUnreachable', 'kmsUnreachable', 'etcdStall', 'unreadableObjects', 'unknownKind', 'blocker'],
    ['processDown', 'cacheStuck'],
    'process',
    'That process logged it up to then, and cannot work without it.',
  ),
  link(
    ['processDown'],
    ['unitFails', 'crashLoop', 'staticPodFails', 'probeFails'],
    'name',
    "It is that program's service or pod.",
  ),
  link(['leaseLost'], ['unitFails'], 'node', 'A leader exits when it loses its lease.'),
  link(['runtimeDown'], ['runtimeUnreachable', 'kubeletDown'], 'node', 'The runtime was down at that time.'),
  link(
    ['apiserverDown'],
    ['lease', 'apiserverUnreachable', 'apiserverUnhealthy', 'clientStall'],
    'server',
    'The apiserver was down at that time.',
  ),
  link(
    ['apiserverDown'],
    ['failedCalls', 'otherStall', 'vague'],
    'process',
    'That apiserver was going down or coming up.',
  ),
  IN_STALL,
  link(['failsCalls'], ['failedCalls'], 'process', 'It is the error that these calls ended with.'),
  link(['unreadableObjects'], ['failedCalls'], 'process', 'A request for an object that cannot be read fails.'),
  link(
    ['webhookFails', 'webhookStall', 'ownStall', 'otherStall'],
    ['failedCalls'],
    'process',
    'These calls failed at that time.',
  ),
  link(
    STORAGE_FAILS,
    [...API_SUFFERS, 'apiserverUnreachable'],
    'server',
    'The apiserver could not use its storage at that time.',
  ),
  link(['slowDisk'], API_SUFFERS, 'server', "Every write waits for etcd's disk."),
  link(
    ['webhookHangs'],
    ['lease', 'apiserverSilent'],
    'server',
    'A webhook that does not answer uses up the time of the writes that it sees.',
  ),
  link(
    ['staticPodFails'],
    ['apiserverUnreachable', 'awaitsControlPlane'],
    'node',
    "The control plane's pods could not run at that time.",
  ),
  link(
    ['rejectsClient'],
    ['unauthorized'],
    'server',
    'The apiserver logged why it turned credentials away.',
    APISERVER,
  ),
  link(
    ['apiserverUnreachable', 'refused', 'unauthorized', 'cannotRegister', 'staleCache', 'apiserverUnhealthy', 'lease'],
    ['lease', 'cacheStuck', 'nodeUnknown', 'processDown', 'clientStall', 'vague'],
    'process',
    'That process could not use the apiserver at that time.',
  ),
  link(
    [...STORAGE_FAILS, 'etcdStall', 'apiserverStall', 'runtimeUnreachable'],
    ['vague', 'processDown'],
    'process',
    'That process logged it at the same time.',
  ),
  link(
    ['noPodNetwork', 'nodePressure', 'runtimeUnreachable', 'kubeletDown'],
    ['nodeNotReady', 'podsWait', 'podFails'],
    'node',
    'A node is not ready without that.',
  ),
  link(['nodeNotReady'], ['podsWait'], 'node', 'Pods wait for a node that is ready.'),
  link(['nodeNotReady'], ['evicted'], 'node', 'Pods are evicted five minutes after their node is lost.'),
  link(['aggregatedApiDown'], ['discoveryFails'], 'server', 'Discovery asks every aggregated API.'),
  link(
    ['apiserverDown', 'etcdDown', 'kubeletDown', 'runtimeDown'],
    ['awaitsControlPlane'],
    'node',
    'The control plane that the command waited for needs it.',
  ),
  link(['kubeletDown', 'runtimeDown'], ['awaitsKubelet'], 'node', 'The command waited for that kubelet.'),
  link(
    ['apiserverUnreachable', 'apiserverUnhealthy'],
    ['awaitsControlPlane', 'commandFails'],
    'process',
    'The command kept trying that up to its end.',
  ),
  link(['runtimeUnreachable'], ['commandFails'], 'process', 'The command needs that runtime.'),
  link(
    ['overload'],
    ['slowDisk', ...STALLED, ...API_SUFFERS, 'otherStall', 'ownStall', 'runtimeSilent', 'probeFails', 'staticPodFails'],
    'node',
    'Everything on an overloaded node is slow.',
  ),
];
