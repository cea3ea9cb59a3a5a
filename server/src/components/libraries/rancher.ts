// The agent that k3s and RKE2 share.
import type { MessageRule } from '../terms';

export const RANCHER_MESSAGES: MessageRule[] = [
  {
    texts: ['Waiting to retrieve agent configuration', 'Waiting to retrieve kube-proxy configuration'],
    title: 'The node waits for its server, which is not ready',
    class: 'degraded',
    meaning: 'The server answers once its datastore and its apiserver are up.',
    nextStep: "The logs of etcd and the apiserver on the server, and the node's token and server address.",
    example: 'Waiting to retrieve agent configuration; server is not ready: 503 Service Unavailable',
  },
];
