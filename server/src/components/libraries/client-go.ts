// client-go, which every component and operator uses: informers and leader election.
import { CHECK_ETCD } from '../next-steps';
import { Phase, type MessageRule } from '../terms';
import { GOT_THROUGH } from './successes';

export const CACHE = /controller="([^"]+)"|sync(?:ed)? for ([^"\n]+)/;
export const LEASE = /(?:lease|lock)[ =]+"?([\w.-]+\/[\w.:-]*\w)|namespaces\/([\w.-]+\/leases\/[\w.:-]+)/;

export const CLIENT_GO_LANDMARKS: MessageRule[] = [
  { texts: ['Caches populated'], effect: 'verbose', example: '"Caches populated" type="*v1.Pod"' },
  {
    texts: ['Waiting for caches to sync'],
    subject: CACHE,
    effect: 'cacheWait',
    example: '"Waiting for caches to sync" controller="configmaps"',
  },
  {
    texts: ['Caches are synced'],
    subject: CACHE,
    effect: 'cacheSynced',
    mends: GOT_THROUGH,
    example: 'Caches are synced for autoregister controller',
  },
  {
    texts: ['attempting to acquire leader lease', 'Attempting to acquire leader lease'],
    subject: LEASE,
    title: 'Waiting for lease %s',
    effect: 'standsBy',
    opens: Phase.Election,
    meaning: 'A standby replica stays here until the leader goes. That is normal.',
    example: 'attempting to acquire leader lease kube-system/kube-scheduler...',
  },
  {
    texts: ['successfully acquired lease', 'Successfully acquired lease'],
    subject: LEASE,
    title: 'Became leader of %s',
    effect: 'leads',
    mends: GOT_THROUGH,
    opens: Phase.Election,
    then: Phase.Running,
    example: '"Successfully acquired lease" lock="kube-system/kube-scheduler"',
  },
];

export const CLIENT_GO_MESSAGES: MessageRule[] = [
  {
    texts: ['Event occurred', 'Event(v1.ObjectReference'],
    mustMatch: /status is now: NodeNotReady|Marking for deletion Pod|type(?:="|: ')Warning/,
    class: 'degraded',
    meaning: 'It recorded an Event that tells of trouble.',
    example: '"Event occurred" object="n1" type="Normal" message="Node n1 status is now: NodeNotReady"',
  },
  {
    texts: ['Too large resource version', 'storage is (re)initializing'],
    title: 'A watch cache was behind',
    class: 'transient',
    meaning: 'The cache is still loading or catching up. Clients retry.',
    nextStep: CHECK_ETCD,
    example: 'could not read: storage is (re)initializing',
  },
  {
    texts: ['Operation cannot be fulfilled'],
    class: 'noise',
    meaning: 'Two writers met on one object. The loser retries.',
    example: 'v1.apps failed with : Operation cannot be fulfilled on apiservices.apiregistration.k8s.io "v1.apps"',
  },
  {
    texts: ['unable to sync caches', 'Unable to sync caches'],
    title: 'A cache sync was cut short',
    class: 'transient',
    meaning: 'The process was stopped before the sync finished.',
    nextStep: 'The records before it.',
    example: 'unable to sync caches for configmaps',
  },
  {
    texts: ['Failed to update lock optimi', 'Failed to update lease optimi'],
    title: 'A lease had to be read before it was renewed',
    class: 'transient',
    meaning: 'The fast way to renew failed, and the slow way follows. Only if that fails too has a renewal failed.',
    nextStep: "The apiserver's log at this time.",
    example: 'Failed to update lock optimistically: context deadline exceeded, falling back to slow path',
  },
  {
    texts: ['error retrieving resource lock', 'Failed to update lock', 'Error retrieving lease lock'],
    subject: LEASE,
    class: 'failed',
    effect: 'leaseFailed',
    meaning: 'A call to renew or read the lease failed. Leadership is at risk.',
    nextStep: "The apiserver's log at this time.",
    example: 'error retrieving resource lock kube-system/kube-scheduler: context deadline exceeded',
  },
  {
    texts: ['Failed to update lease'],
    mustMatch: / lock=/,
    subject: LEASE,
    class: 'failed',
    effect: 'leaseFailed',
    meaning: 'A call to renew the lease failed. Leadership is at risk.',
    nextStep: "The apiserver's log at this time.",
    example: '"Failed to update lease" err="context deadline exceeded" lock="kube-system/kube-scheduler"',
  },
  {
    texts: ['Failed to update lease', 'failed to update lease'],
    title: 'A heartbeat lease could not be renewed',
    class: 'transient',
    meaning: "The lease of a node or of the apiserver itself, not a leader's. It is retried.",
    nextStep: CHECK_ETCD,
    example: '"Failed to update lease" err="Timeout: request did not complete within requested timeout"',
  },
  {
    texts: ['Failed to ensure lease exists', 'failed to ensure lease exists'],
    title: 'A heartbeat lease could not be created',
    class: 'transient',
    meaning: 'On a first boot kube-system does not exist yet. It is retried.',
    nextStep: 'If it lasts, the error at the end of the line.',
    example: '"Failed to ensure lease exists, will retry" err="namespaces \\"kube-system\\" not found"',
  },
  {
    texts: ['failed to renew lease', 'Failed to renew lease'],
    subject: LEASE,
    title: 'Lost lease %s',
    class: 'failed',
    effect: 'leaseLost',
    meaning: 'The renew deadline passed, so the leader steps down.',
    nextStep: "The apiserver's log at this time.",
    example: 'failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition',
  },
  {
    texts: ['leaderelection lost', 'Leaderelection lost', 'leader election lost'],
    class: 'fatal',
    effect: 'electionLost',
    meaning: 'It could not renew its lease in time, so it exits.',
    nextStep: "The apiserver's log in the 15 s before.",
    example: '"leaderelection lost"',
  },
  {
    texts: [' is deprecated in v1.'],
    class: 'noise',
    meaning: 'The API still works, and a later release removes it.',
    example: 'a.io/v1 Widget is deprecated in v1.30+',
  },
  {
    texts: ['The watchlist request ended with an error'],
    class: 'noise',
    meaning: 'The informer falls back to an ordinary list and watch.',
    example: '"The watchlist request ended with an error, falling back to the standard LIST/WATCH semantics"',
  },
  {
    texts: [
      'failed to list ',
      'Failed to list ',
      'Failed to watch',
      ' ended with: ',
      'Warning: watch ended with error',
    ],
    title: 'An informer had to retry',
    class: 'transient',
    meaning: 'Its list or watch failed.',
    nextStep: 'If it lasts: RBAC, a removed CRD, or the connection to the apiserver.',
    example: 'k8s.io/client-go/informers/factory.go:159: failed to list *v1.Pod: pods is forbidden',
  },
  {
    texts: ['Waited for ', 'Waited before sending request', 'Throttling request took'],
    mustMatch: /throttling|before sending/i,
    class: 'noise',
    meaning: "The client's own rate limit, not the server's latency.",
    example: 'Waited for 1.04s due to client-side throttling, not priority and fairness',
  },
];
