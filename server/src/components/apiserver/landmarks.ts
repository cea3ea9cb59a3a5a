// The messages that show how far the apiserver has come.
import { CACHE } from '../libraries/client-go';
import { Phase, type MessageRule } from '../terms';

export const APISERVER_LANDMARKS: MessageRule[] = [
  {
    texts: ['external host was not specified'],
    effect: 'starts',
    example: 'external host was not specified, using 10.0.0.1',
  },
  {
    texts: ['Waiting for caches to sync'],
    mustMatch: /node_authorizer/,
    subject: CACHE,
    effect: 'cacheWait',
    opens: Phase.Admission,
    example: 'Waiting for caches to sync for node_authorizer',
  },
  {
    texts: ['Loaded '],
    mustMatch: /^Loaded \d+ \w+ admission/,
    subject: /(\d+ \w+) admission/,
    title: '%s admission plugins',
    opens: Phase.Admission,
    example: 'Loaded 12 mutating admission controller(s) successfully',
  },
  { texts: ['Using reconciler: '], opens: Phase.Admission, example: 'Using reconciler: lease' },
  {
    texts: ['Skipping API '],
    opens: Phase.Apis,
    class: 'noise',
    meaning: 'This API version is switched off. Every start prints dozens of these.',
    example: 'Skipping API batch/v1beta1 because it has no resources.',
  },
  {
    texts: ['API group "'],
    opens: Phase.Apis,
    example: 'API group "resource.k8s.io" is not enabled, skipping.',
  },
  {
    texts: ['Adding GroupVersion '],
    subject: /Version (\S*) /,
    effect: 'apiGroup',
    opens: Phase.Apis,
    example: 'Adding GroupVersion cilium.io v2 to ResourceManager',
  },
  {
    texts: ['Running API Priority and Fairness config worker'],
    title: 'Priority and fairness running',
    example: 'Running API Priority and Fairness config worker',
  },
  {
    texts: ['initial CRD sync complete'],
    title: 'CRDs synced',
    example: 'initial CRD sync complete...',
  },
  {
    texts: ['created PriorityClass '],
    subject: /Class (\S+)/,
    title: 'Created %s',
    effect: 'firstBoot',
    opens: Phase.Bootstrap,
    meaning: 'etcd was empty: this is the first boot of the cluster.',
    example: 'created PriorityClass system-node-critical with value 2000001000',
  },
  {
    texts: ['all system priority classes are created'],
    title: 'Priority classes in place',
    effect: 'bootstrapped',
    opens: Phase.Bootstrap,
    then: Phase.Running,
    example: 'all system priority classes are created successfully or already exist.',
  },
  {
    texts: ['allocated clusterIPs'],
    mustMatch: /"default\/kubernetes"/,
    title: 'Service default/kubernetes',
    effect: 'firstBoot',
    opens: Phase.Bootstrap,
    then: Phase.Running,
    example: '"allocated clusterIPs" service="default/kubernetes" clusterIPs={"IPv4":"10.96.0.1"}',
  },
  {
    texts: ['allocated clusterIPs'],
    subject: /service="?([^"\s]+)/,
    effect: 'service',
    example: '"allocated clusterIPs" service="shop/cart" clusterIPs={"IPv4":"10.96.0.7"}',
  },
  {
    texts: ['Resetting endpoints for master service'],
    class: 'noise',
    meaning: 'The set of apiserver addresses changed.',
    nextStep: 'Only if it keeps recurring: peers that come and go, and their advertise addresses.',
    example: 'Resetting endpoints for master service "kubernetes" to [10.0.0.1]',
  },
  {
    texts: ['Shutting down kubernetes service endpoint reconciler'],
    title: 'Shutdown begins',
    opens: Phase.Shutdown,
    example: 'Shutting down kubernetes service endpoint reconciler',
  },
];
