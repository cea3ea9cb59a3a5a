// What shows that something works again. Success is evidence, just as failure is.
import type { Trouble } from '../failures/terms';
import type { MessageRule } from '../terms';

/** Of a process that the apiserver has answered. */
export const GOT_THROUGH: Trouble[] = [
  'apiserverUnreachable',
  'apiserverUnhealthy',
  'refused',
  'unauthorized',
  'cannotRegister',
  'nodeUnknown',
  'lease',
];
export const NODE_WORKS: Trouble[] = [
  ...GOT_THROUGH,
  'nodeNotReady',
  'noPodNetwork',
  'runtimeUnreachable',
  'unitFails',
];
const POD_STARTED: Trouble[] = ['podFails', 'pullFails', 'unscheduled'];

export const SUCCESSES: MessageRule[] = [
  {
    texts: ['Observed pod startup duration', 'Event" type="Normal" reason="Started"'],
    mends: POD_STARTED,
    example: '"Observed pod startup duration" pod="shop/cart"',
  },
  {
    texts: ['Successfully bound pod to node', 'Event" type="Normal" reason="Scheduled"'],
    mends: ['unscheduled'],
    example: '"Successfully bound pod to node" pod="shop/cart" node="n1"',
  },
  {
    texts: [
      'SyncLoop DELETE',
      'SyncLoop REMOVE',
      'SyncLoop (DELETE',
      'SyncLoop (REMOVE',
      'Cleaned up orphaned pod volumes dir',
      'Event" type="Normal" reason="SuccessfulDelete"',
    ],
    mends: [...POD_STARTED, 'crashLoop', 'probeFails'],
    meaning: 'The pod was deleted.',
    example: '"SyncLoop DELETE" source="api" pods=["shop/cart"]',
  },
  {
    texts: ['Recording event message for node', 'Event" type="Normal"', 'Event occurred', 'Event(v1.ObjectReference'],
    mustMatch: /\bNodeReady\b/,
    mends: NODE_WORKS,
    example: '"Recording event message for node" node="n1" event="NodeReady"',
  },
  {
    texts: ['Controller detected that some Nodes are Ready'],
    mends: ['nodeNotReady'],
    example: '"Controller detected that some Nodes are Ready. Exiting master disruption mode"',
  },
];
