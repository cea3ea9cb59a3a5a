import { VERSION } from '../libraries/serving';
import { Phase, type Component } from '../terms';

export const KUBELET: Component = {
  name: 'kubelet',
  role: 'node',
  aliases: /kubelet(?!-client)/,
  sites:
    /^(?:kubelet(?:_\w+)?|kuberuntime_\w+|pod_workers|remote_(?:runtime|image)|eviction_manager|container_manager_linux|cpu_manager|pod_startup_latency_tracker|docker_service)\.go/,
  phases: { [Phase.Controllers]: 'Starting managers', [Phase.Registration]: 'Node registration' },
  landmarks: [
    {
      texts: ['Kubelet version'],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: '"Kubelet version" kubeletVersion="v1.30.1"',
    },
    {
      texts: ['Attempting to register node'],
      opens: Phase.Registration,
      example: '"Attempting to register node" node="n1"',
    },
    {
      texts: ['Successfully registered node'],
      title: 'Node registered',
      opens: Phase.Registration,
      then: Phase.Running,
      example: '"Successfully registered node" node="n1"',
    },
    { texts: ['Started kubelet'], title: 'Started', opens: Phase.Controllers, example: '"Started kubelet"' },
    {
      texts: ['Fast updating node status as it just became ready'],
      title: 'Node ready',
      example: '"Fast updating node status as it just became ready"',
    },
  ],
  messages: [],
};
