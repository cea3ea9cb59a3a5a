// The terms in which reasons, actions and peers are written. In their words, `[is|was]` is for ongoing and for ended.

/** How much a failure matters if it lasts. */
export enum Harm {
  /** Routine, however often it comes. */
  None,
  /** It says that something failed, and not why. */
  Vague,
  Plain,
  /** It stops a part of the cluster. */
  Grave,
}

/** What is wrong, as far as the links between causes and effects care. */
export type Trouble =
  | 'overload'
  | 'outOfMemory'
  | 'diskFull'
  | 'slowDisk'
  | 'etcdSlow'
  | 'etcdStall'
  | 'etcdErrors'
  | 'etcdRefuses'
  | 'noLeader'
  | 'noQuorum'
  | 'etcdPeerLost'
  | 'etcdDown'
  | 'etcdUnreachable'
  | 'rejectsClient'
  | 'heavyLists'
  | 'apiserverStall'
  | 'ownStall'
  | 'clientStall'
  | 'otherStall'
  | 'kmsUnreachable'
  | 'unreadableObjects'
  | 'apiserverDown'
  | 'apiserverUnreachable'
  | 'apiserverSilent'
  | 'runtimeSilent'
  | 'apiserverUnhealthy'
  | 'failsCalls'
  | 'failedCalls'
  | 'webhookStall'
  | 'webhookFails'
  | 'webhookHangs'
  | 'aggregatedApiDown'
  | 'discoveryFails'
  | 'refused'
  | 'unauthorized'
  | 'staleCache'
  | 'cacheStuck'
  | 'unknownKind'
  | 'lease'
  | 'leaseLost'
  | 'runtimeDown'
  | 'runtimeUnreachable'
  | 'kubeletDown'
  | 'killed'
  | 'processDown'
  | 'unitFails'
  | 'awaitsControlPlane'
  | 'awaitsKubelet'
  | 'commandFails'
  | 'cannotRegister'
  | 'nodeUnknown'
  | 'noPodNetwork'
  | 'nodePressure'
  | 'nodeNotReady'
  | 'staticPodFails'
  | 'podFails'
  | 'pullFails'
  | 'evicted'
  | 'podsWait'
  | 'unscheduled'
  | 'crashLoop'
  | 'probeFails'
  | 'blocker'
  | 'vague';

interface Row {
  /**
   * The groups that matched fill each `%s` of `says` and `nextStep` in turn. It must not depend on the value of a digit,
   * but for 401 and 403. A sign that ends in `.*` speaks for the rest of the chain.
   */
  sign: RegExp;
  says: string;
  harm: Harm;
  trouble?: Trouble;
  /** A healthy cluster shows it for a while as it starts. */
  isEarly?: boolean;
  /** A healthy cluster can take this long to get over it. */
  graceMs?: number;
  /** A message that this row must win. */
  example: string;
}

/** Why something failed: the innermost link of an error chain. */
export interface Reason extends Row {
  /** For `reason:` in a query. */
  id: string;
  nextStep: string;
  /** `cluster` and `node` are whole sentences that name what is at fault. A `connection` is about the peer. Others end a sentence. */
  form?: 'cluster' | 'node' | 'connection';
  /** It tells of a wait, and is judged by how long that was. */
  isSlowness?: boolean;
  /** It is logged once, when a state changes, and not for as long as that lasts. */
  isAnnouncement?: boolean;
  /** A node's daemons meet it all day in side tasks, such as gathering statistics. */
  isCommonplace?: boolean;
  /** A cluster can work in spite of it, so by itself it does not count where a node is seen to be Ready. */
  isTolerable?: boolean;
}

/** What was being done. It follows "cannot". */
export interface Action extends Row {
  /** It is done for a pod, which is then named as the one that suffers. */
  isForPod?: boolean;
  /** A controller's work on one object, which it retries. */
  isTask?: boolean;
  nextStep?: string;
}

export function reason(
  id: string,
  harm: Harm,
  sign: RegExp,
  says: string,
  nextStep: string,
  example: string,
  more: Partial<Reason> = {},
): Reason {
  return { id, harm, sign, says, nextStep, example, ...more };
}

/** Whether the reason names what is at fault, whoever logs it. */
export function isStory(own: Reason | undefined): boolean {
  return own?.form === 'cluster' || own?.form === 'node';
}
