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
  | 'apiserverUnhealthy'
  | 'failsCalls'
  | 'failedCalls'
  | 'webhookStall'
  | 'webhookFails'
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
  | 'toolFails'
  | 'cannotRegister'
  | 'nodeUnknown'
  | 'noPodNetwork'
  | 'nodePressure'
  | 'nodeNotReady'
  | 'staticPodFails'
  | 'podFails'
  | 'podsWait'
  | 'crashLoop'
  | 'probeFails'
  | 'blocker'
  | 'vague';

interface Row {
  /** Its first group that matched is `%s` in `says`. It must not depend on the value of a digit. */
  sign: RegExp;
  says: string;
  harm: Harm;
  trouble?: Trouble;
  /** A healthy cluster shows it for a while as it starts. */
  isEarly?: boolean;
  /** A message that this row must win. */
  example: string;
}

/** Why something failed: the innermost link of an error chain. */
export interface Reason extends Row {
  /** For `reason:` in a query. */
  id: string;
  nextStep: string;
  /** A `story` names what is at fault, whoever logs it. A `connection` is about the peer. Others end a sentence. */
  form?: 'story' | 'connection';
  /** It counts only from this many repeats. */
  least?: number;
}

/** What was being done. It follows "cannot". */
export interface Action extends Row {
  /** It is done for a pod, which is then named as the one that suffers. */
  isForPod?: boolean;
  nextStep?: string;
}

export function reason(
  id: string,
  harm: Harm,
  sign: RegExp,
  says: string,
  nextStep: string,
  example: string,
  more: Pick<Reason, 'form' | 'trouble' | 'isEarly' | 'least'> = {},
): Reason {
  return { id, harm, sign, says, nextStep, example, ...more };
}
