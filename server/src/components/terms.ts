// The terms in which the tables of this folder are written.

import type { Trouble } from './failures/terms';

export enum Cause {
  Unknown,
  Etcd,
  Webhook,
  Response,
  Apiserver,
  Authentication,
  Authorization,
  Kms,
}

export const CAUSE_NAMES = [
  'unknown',
  'etcd',
  'webhook',
  'response',
  'apiserver',
  'authentication',
  'authorization',
  'kms',
] as const;

/** Why a call failed. Where its records disagree, the later one here says more and wins. */
export enum CallFailure {
  None,
  ServerError,
  /** The timeout filter logs the same when the deadline passes as when the client leaves. */
  Abandoned,
  GaveUp,
  Error,
  Timeout,
  Etcd,
  Panic,
  Webhook,
}

/** In the order in which any run passes through them. */
export enum Phase {
  Start,
  Storage,
  Admission,
  Apis,
  Listening,
  CacheSync,
  Election,
  Controllers,
  Bootstrap,
  Registration,
  Running,
  Shutdown,
}

/** What is known of one program. */
export interface Component {
  /** Its program's name. */
  readonly name: string;
  /** A tool runs on the user's machine, and its log quotes those of others. A workload is anything that we do not know. */
  readonly role: 'control plane' | 'node' | 'host' | 'tool' | 'workload';
  /** What people call its file, its pod or its service. */
  readonly aliases?: RegExp;
  /** Call sites that no other program has. */
  readonly sites?: RegExp;
  /** The components that run inside it. It goes through the phases of the first. */
  readonly hosts?: readonly Component[];
  /** The phases between its start and "Running". */
  readonly phases: Partial<Record<Phase, string>>;
  /** A landmark starts its message. A row with a title is a milestone in the outline. */
  readonly landmarks: readonly MessageRule[];
  /** Its warnings and errors, and its noise. */
  readonly messages: readonly MessageRule[];
}

export type MessageClass = 'noise' | 'transient' | 'degraded' | 'failed' | 'fatal';

export type Level = 'error' | 'warning' | 'info';

/** What the analysis does with a message, beyond counting it. */
export type Effect =
  | 'flag'
  | 'starts'
  | 'version'
  | 'verbose'
  | 'serves'
  | 'showsClock'
  | 'finishes'
  | 'firstBoot'
  | 'bootstrapped'
  | 'service'
  | 'apiGroup'
  | 'cacheWait'
  | 'cacheSynced'
  | 'listens'
  | 'standsBy'
  | 'leads'
  | 'namesDatastore'
  | 'leaseFailed'
  | 'leaseLost'
  | 'electionLost'
  | 'failedOpen'
  | 'failedClosed'
  | 'unauthenticated'
  | 'namesRequest'
  | 'begins'
  | 'admitsFailure'
  | 'repeats';

/** One kind of message. */
export interface MessageRule {
  /** Any one of these starts the message. In a warning or error it may stand anywhere. */
  texts: string[];
  /** Must match too. Among rows that share a text, the first that fits wins. */
  mustMatch?: RegExp;
  /** Its first or second group names what the message is about. */
  subject?: RegExp;
  /** A few words for the outline or a finding. `%s` is the subject. */
  title?: string;
  class?: MessageClass;
  meaning?: string;
  nextStep?: string;
  /** Where the class alone would mislead. */
  level?: Level;
  effect?: Effect;
  /** The message is one of those that a failed call leaves. */
  failure?: CallFailure;
  /** It tells of a success, which ends these troubles of the pod or node that it names, or else of its process. */
  mends?: Trouble[];
  opens?: Phase;
  /** The phase that follows this message. */
  then?: Phase;
  /** A message that this row must win. */
  example: string;
}
