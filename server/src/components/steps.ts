// What the traces and steps of a Trace block stand for. A step is logged after its work, so it names what came before.
import type { Bytes } from '../input/source';
import { Cause } from './terms';

export interface Meaning {
  name: RegExp;
  /** Unknown where the time could have gone to several places. */
  cause: Cause;
  spentOn: string;
  /** The row holds only inside a block of this name. */
  within?: RegExp;
}

const { Unknown, Etcd, Webhook, Response, Apiserver, Kms } = Cause;

export const HANDLER = /^(?:Get|List|Create|Update|Patch|Delete|WatchList)(?: \/|$)/;

/** Traces that are part of a request, whether nested in its block or, up to 1.25, printed beside it. */
export const PARTS: Meaning[] = [
  { name: /^Call (?:mutating|validating|conversion) webhook/, cause: Webhook, spentOn: 'the webhook' },
  { name: /^GuaranteedUpdate etcd3/, cause: Etcd, spentOn: 'reading, changing and writing the object in etcd' },
  { name: /^Create etcd3/, cause: Etcd, spentOn: 'writing the object to etcd' },
  { name: /^\S+ etcd3/, cause: Etcd, spentOn: 'reading from etcd, and decoding' },
  { name: /^cacher[ .]/, cause: Unknown, spentOn: 'the watch cache, or etcd behind it' },
  { name: /^SerializeObject/, cause: Response, spentOn: 'encoding the response and sending it' },
  { name: /with envelopeTransformer/, cause: Kms, spentOn: 'encryption through the KMS plugin' },
  { name: /^Proxy via /, cause: Unknown, spentOn: 'dialling through the egress proxy' },
];

/** The first row that matches counts. test/components/steps.test.ts has a real name for each. */
export const STEPS: Meaning[] = [
  { name: /^Txn call|^Transaction committed/, cause: Etcd, spentOn: 'the etcd write: disk sync, quorum and network' },
  { name: /^initial value restored/, cause: Etcd, spentOn: 'reading the current object from etcd' },
  { name: /^Retry value restored/, cause: Etcd, spentOn: 'reading again from etcd after a write conflict' },
  {
    name: /^Transaction prepared/,
    cause: Etcd,
    spentOn: 'getting an etcd lease for the key; up to 1.24 also admission',
  },
  { name: /^About to write a response/, within: /^Get/, cause: Etcd, spentOn: 'the read from storage, not writing' },
  { name: /^Object deleted from database/, cause: Etcd, spentOn: 'admission, then the etcd read and delete' },
  {
    name: /^Object stored in database|^Write to database call/,
    cause: Unknown,
    spentOn: 'admission, validation and the etcd write',
  },
  { name: /^About to Encode/, cause: Unknown, spentOn: 'the update logic with admission, not encoding' },
  { name: /^About to apply patch/, cause: Unknown, spentOn: 'loading the current object' },
  { name: /^Listing from storage done/, cause: Unknown, spentOn: 'reading from etcd or the watch cache' },
  { name: /^watchCache fresh enough/, cause: Unknown, spentOn: 'waiting for the watch cache to catch up with etcd' },
  { name: /^limitedReadBody/, cause: Unknown, spentOn: 'reading the request body from a slow client or network' },
  {
    name: /^About to convert to expected/,
    cause: Unknown,
    spentOn: 'request set-up; up to 1.24 also reading the body',
  },
  { name: /^Request completed/, cause: Webhook, spentOn: 'the round trip to the webhook' },
  {
    name: /^Writing http response|^Transformed response|^Self-link added|^Write call/,
    cause: Response,
    spentOn: 'encoding the response and sending it to the client',
  },
  { name: /^About to start writing response/, cause: Response, spentOn: 'encoding the response' },
  { name: /^Conversion done|^Decoded delete|^[dD]ecode /, cause: Apiserver, spentOn: 'decoding the object' },
  {
    name: /^Transform(?:To|From)Storage |\bDEK\b|^Data (?:en|de)cryption|^About to (?:en|de)crypt/,
    cause: Kms,
    spentOn: 'encryption through the KMS plugin',
  },
  { name: /^Writing initial events/, cause: Unknown, spentOn: 'reading the objects and streaming them to the client' },
  { name: /^Encode /, cause: Apiserver, spentOn: 'encoding the object' },
  { name: /^About to check admission|^Patch applied/, cause: Apiserver, spentOn: 'applying the patch' },
  { name: /^Ready$|^watchCache locked/, cause: Apiserver, spentOn: 'waiting for the watch cache to load or unlock' },
  { name: /from cache$|^Resized result|^Filtered items/, cause: Apiserver, spentOn: 'copying and filtering in memory' },
  {
    name: /^Objects (?:listed|streamed)/,
    cause: Unknown,
    spentOn: "the client's throttling, the network or the apiserver",
  },
  { name: /^Objects extracted|^SyncWith done|^Resource version/, cause: Unknown, spentOn: "the informer's own work" },
  { name: /^About to |^Recorded the audit event/, cause: Apiserver, spentOn: 'request set-up' },
];

/** The `apiserver.latency.k8s.io/*` annotations of audit events. */
export const LAYERS = new Map<string, Cause>([
  ['etcd', Etcd],
  ['mutating-webhook', Webhook],
  ['validating-webhook', Webhook],
  ['response-write', Response],
  ['serialize-response-object', Response],
  ['transform-response-object', Response],
  ['decode-response-object', Apiserver],
  ['apf-queue-wait', Apiserver],
  ['authentication', Cause.Authentication],
  ['authorization', Cause.Authorization],
]);

export function partMeaning(name: Bytes): Meaning | undefined {
  return PARTS.find((row) => row.name.test(name));
}

export function stepMeaning(name: Bytes, block: Bytes): Meaning | undefined {
  return STEPS.find((row) => row.name.test(name) && (row.within?.test(block) ?? true));
}
