// What can explain what. The two must also meet in time. The first row that fits gives a finding its cause.
import { APISERVER } from '../apiserver/component';
import { ETCD } from '../etcd/component';
import type { Component } from '../terms';
import type { Trouble } from './terms';

export interface Link {
  causes: Trouble[];
  effects: Trouble[];
  /** What the two must share. With `name`, the effect must name the cause's program or what it is about. */
  same?: 'process' | 'node' | 'name';
  /** The cause must be in another process. */
  isFromOther?: boolean;
  /** The program that must have logged the cause. */
  by?: Component;
  /** Why the one explains the other. */
  evidence: string;
}

const STALLED: Trouble[] = ['etcdStall', 'etcdErrors', 'etcdSlow'];
/** What an apiserver that cannot work does to itself and its clients. */
const API_SUFFERS: Trouble[] = [
  'failedCalls',
  'lease',
  'apiserverUnhealthy',
  'apiserverUnreachable',
  'clientStall',
  'vague',
];

export const LINKS: Link[] = [
  {
    causes: ['heavyLists'],
    effects: [...STALLED, 'ownStall', 'otherStall'],
    evidence: 'It came while those lists kept the apiserver and etcd busy.',
  },
  {
    causes: ['outOfMemory'],
    effects: ['processDown', 'killed'],
    same: 'name',
    evidence: 'The kernel killed a process of that name.',
  },
  {
    causes: ['diskFull'],
    effects: ['nodePressure', 'processDown', 'slowDisk', 'podFails'],
    same: 'node',
    evidence: 'The disk of that node was failing at that time.',
  },
  { causes: ['noQuorum'], effects: ['noLeader'], evidence: 'No leader can be elected without a majority.' },
  {
    causes: ['slowDisk'],
    effects: [...STALLED, 'noLeader'],
    evidence: 'etcd syncs every write to its disk, and logged slow syncs at that time.',
  },
  {
    causes: ['noQuorum', 'noLeader'],
    effects: [...STALLED, 'otherStall'],
    evidence: 'etcd serves nothing without a leader.',
  },
  {
    causes: ['rejectsClient'],
    by: ETCD,
    effects: ['etcdUnreachable'],
    evidence: 'etcd logged that it turned a client away at that time.',
  },
  {
    causes: ['etcdDown'],
    effects: ['noQuorum', 'noLeader', 'etcdPeerLost'],
    isFromOther: true,
    evidence: 'That member was down at that time.',
  },
  { causes: ['etcdPeerLost'], effects: ['noQuorum', 'noLeader'], evidence: 'A member needs its peers for a majority.' },
  {
    causes: ['noQuorum'],
    effects: ['etcdUnreachable', 'unitFails'],
    evidence: 'etcd takes no clients until it has a quorum.',
  },
  { causes: ['etcdDown'], effects: ['etcdUnreachable', ...STALLED], evidence: 'That etcd was down at that time.' },
  {
    causes: ['etcdRefuses'],
    effects: [...STALLED, 'otherStall'],
    evidence: 'The datastore refused requests at that time.',
  },
  {
    causes: ['etcdUnreachable', 'kmsUnreachable'],
    effects: ['etcdStall', 'otherStall', 'ownStall', 'etcdErrors'],
    same: 'process',
    evidence: 'That apiserver could not reach its storage at that time.',
  },
  {
    causes: ['etcdStall'],
    effects: ['etcdSlow', 'etcdErrors'],
    evidence: 'It is the same stall, seen from another side.',
  },
  { causes: ['etcdSlow'], effects: ['etcdErrors'], evidence: "etcd's own log shows it slow at that time." },
  {
    causes: ['webhookFails'],
    effects: ['webhookStall'],
    same: 'name',
    evidence: 'These calls waited for that webhook.',
  },
  {
    causes: ['etcdUnreachable', 'kmsUnreachable', 'etcdStall', 'unreadableObjects', 'unknownKind', 'blocker'],
    effects: ['processDown', 'cacheStuck'],
    same: 'process',
    evidence: 'That process logged it up to then, and cannot work without it.',
  },
  {
    causes: ['processDown'],
    effects: ['unitFails', 'crashLoop', 'staticPodFails', 'probeFails'],
    same: 'name',
    evidence: "It is that program's service or pod.",
  },
  {
    causes: ['leaseLost'],
    effects: ['unitFails'],
    same: 'node',
    evidence: 'A leader exits when it loses its lease.',
  },
  {
    causes: ['runtimeDown'],
    effects: ['runtimeUnreachable', 'kubeletDown'],
    same: 'node',
    evidence: 'The runtime was down at that time.',
  },
  {
    causes: ['apiserverDown'],
    effects: ['lease', 'apiserverUnreachable', 'apiserverUnhealthy', 'clientStall'],
    evidence: 'The apiserver was down at that time.',
  },
  {
    causes: ['apiserverDown'],
    effects: ['failedCalls', 'otherStall', 'vague'],
    same: 'process',
    evidence: 'That apiserver was going down or coming up.',
  },
  { causes: ['etcdStall', 'apiserverStall'], effects: API_SUFFERS, evidence: 'It fell in that stall.' },
  {
    causes: ['failsCalls'],
    effects: ['failedCalls'],
    same: 'process',
    evidence: 'It is the error that these calls ended with.',
  },
  {
    causes: ['unreadableObjects'],
    effects: ['failedCalls'],
    evidence: 'A request for an object that cannot be read fails.',
  },
  {
    causes: ['webhookFails', 'webhookStall', 'ownStall', 'otherStall'],
    effects: ['failedCalls'],
    evidence: 'These calls failed at that time.',
  },
  {
    causes: ['etcdRefuses', 'noLeader', 'noQuorum', 'etcdUnreachable', 'kmsUnreachable', 'etcdErrors'],
    effects: API_SUFFERS,
    evidence: 'The apiserver could not use its storage at that time.',
  },
  { causes: ['slowDisk'], effects: API_SUFFERS, evidence: "Every write waits for etcd's disk." },
  {
    causes: ['staticPodFails'],
    effects: ['apiserverUnreachable', 'toolFails'],
    same: 'node',
    evidence: "The control plane's pods could not run at that time.",
  },
  {
    causes: ['rejectsClient'],
    effects: ['unauthorized'],
    by: APISERVER,
    evidence: 'The apiserver logged why it turned credentials away.',
  },
  {
    causes: [
      'apiserverUnreachable',
      'refused',
      'unauthorized',
      'cannotRegister',
      'staleCache',
      'apiserverUnhealthy',
      'runtimeUnreachable',
      'lease',
    ],
    effects: ['lease', 'cacheStuck', 'nodeUnknown', 'processDown', 'clientStall', 'vague'],
    same: 'process',
    evidence: 'That process logged it at the same time.',
  },
  {
    causes: ['noPodNetwork', 'nodePressure', 'runtimeUnreachable', 'kubeletDown'],
    effects: ['nodeNotReady', 'podsWait', 'podFails'],
    same: 'node',
    evidence: 'A node is not ready without that.',
  },
  { causes: ['nodeNotReady'], effects: ['podsWait'], evidence: 'Pods wait for a node that is ready.' },
  { causes: ['aggregatedApiDown'], effects: ['discoveryFails'], evidence: 'Discovery asks every aggregated API.' },
  {
    causes: ['blocker', 'apiserverDown', 'etcdDown', 'kubeletDown', 'runtimeDown', 'runtimeUnreachable'],
    effects: ['toolFails'],
    evidence: 'The tool waited for a cluster that had this failure.',
  },
  {
    causes: ['overload'],
    effects: [
      'slowDisk',
      ...STALLED,
      ...API_SUFFERS,
      'otherStall',
      'ownStall',
      'runtimeUnreachable',
      'etcdUnreachable',
      'crashLoop',
      'probeFails',
      'processDown',
    ],
    same: 'node',
    evidence: 'Everything on an overloaded node is slow.',
  },
];
