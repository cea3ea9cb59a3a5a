import { Phase, type Component } from '../terms';

export const COREDNS: Component = {
  name: 'coredns',
  role: 'workload',
  aliases: /^coredns/,
  sites: /^coredns:/,
  phases: {},
  landmarks: [
    {
      texts: ['SIGTERM: Shutting down servers'],
      title: 'Shutdown begins',
      opens: Phase.Shutdown,
      example: 'SIGTERM: Shutting down servers then terminating',
    },
  ],
  messages: [
    {
      texts: ['plugin/errors: '],
      mustMatch: / HINFO: /,
      class: 'noise',
      meaning: 'As it starts, CoreDNS sends itself a made-up query to detect loops. Nobody waits for the answer.',
      example: 'plugin/errors: 2 1.2. HINFO: read udp 10.0.0.2:1->10.0.0.9:53: i/o timeout',
    },
    {
      texts: ['plugin/ready: Still waiting on', 'plugin/kubernetes: waiting for Kubernetes API'],
      title: 'CoreDNS was not ready, since it had not heard from the apiserver',
      class: 'transient',
      meaning: 'It answers for Services only once it has listed them.',
      nextStep: 'Whether pods reach the kubernetes Service: kube-proxy and the network plugin on that node.',
      example: 'plugin/ready: Still waiting on: "kubernetes"',
    },
  ],
};
