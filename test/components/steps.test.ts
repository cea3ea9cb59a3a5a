import { expect, test } from 'vitest';
import { partMeaning, PARTS, stepMeaning, STEPS } from '../../server/src/components/steps';

/** A real name for each row, in the order of the rows. */
const PART_NAMES = [
  'Call mutating webhook',
  'GuaranteedUpdate etcd3',
  'Create etcd3',
  'List(recursive=true) etcd3',
  'cacher.Get',
  'SerializeObject',
  'TransformToStorage with envelopeTransformer',
  'Proxy via grpc protocol over uds',
];
const STEP_NAMES = [
  'Txn call completed',
  'initial value restored',
  'Retry value restored',
  'Transaction prepared',
  'About to write a response',
  'Object deleted from database',
  'Object stored in database',
  'About to Encode',
  'About to apply patch',
  'Listing from storage done',
  'watchCache fresh enough',
  'limitedReadBody succeeded',
  'About to convert to expected version',
  'Request completed',
  'Writing http response done',
  'About to start writing response',
  'Conversion done',
  'TransformToStorage succeeded',
  'Writing initial events done',
  'Encode succeeded',
  'About to check admission control',
  'watchCache locked acquired',
  'Listed items from cache',
  'Objects listed',
  'SyncWith done',
  'About to Get from storage',
];

test('every step and part wins its own example', () => {
  expect(STEP_NAMES.map((name, i) => stepMeaning(name, STEPS[i].within ? 'Get' : ''))).toEqual(STEPS);
  expect(PART_NAMES.map(partMeaning)).toEqual(PARTS);
});
