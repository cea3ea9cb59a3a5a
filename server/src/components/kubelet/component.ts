import { VERSION } from '../libraries/serving';
import { GOT_THROUGH, NODE_WORKS } from '../libraries/successes';
import { Phase, type Component } from '../terms';

export const KUBELET: Component = {
  name: 'kubelet',
  role: 'node',
  aliases: /kubelet(?!-client)|^kubenswrapper$/,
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

      mends: GOT_THROUGH,
      opens: Phase.Registration,
      then: Phase.Running,
      example: '"Successfully registered node" node="n1"',
    },
    { texts: ['Started kubelet'], title: 'Started', opens: Phase.Controllers, example: '"Started kubelet"' },
    {
      texts: ['Fast updating node status as it just became ready'],
      title: 'Node ready',
      mends: NODE_WORKS,
      example: '"Fast updating node status as it just became ready"',
    },
  ],
  messages: [
    {
      texts: [
        'Failed to start ContainerManager',
        'Failed to run kubelet',
        'Failed to load kubelet config file',
        'Failed to start cAdvisor',
        'Failed to validate kubelet flags',
        'Failed to parse kubelet flag',
      ],
      class: 'fatal',
      meaning: 'The kubelet exits.',
      nextStep: 'The error at the end of the line.',
      example: '"Failed to run kubelet" err="odd"',
    },
    {
      texts: ['Node became not ready'],
      class: 'degraded',
      meaning: 'The condition in the line says why.',
      example: '"Node became not ready" node="n1"',
    },
    {
      texts: ['Pod admission denied', 'Failed to admit pod'],
      class: 'degraded',
      meaning: 'The pod was scheduled here, and the node cannot run it.',
      example: '"Pod admission denied" pod="a/b" reason="OutOfcpu"',
    },
    {
      texts: ['Eviction manager: attempting to reclaim', 'eviction manager: attempting to reclaim'],
      class: 'degraded',
      meaning: 'The node is short of that resource, and evicts pods if cleaning up does not help.',
      example: '"Eviction manager: attempting to reclaim" resourceName="memory"',
    },
    {
      texts: ['Failed creating a mirror pod'],
      mustMatch: /^(?!.*(?:PodSecurity|denied the request|exceeded quota))/,
      class: 'noise',
      meaning: 'The static pod runs without its copy in the API, which is made again later.',
      example: '"Failed creating a mirror pod" err="already exists"',
    },
    {
      texts: [
        'No need to create a mirror pod',
        'Image garbage collection failed once',
        'failed to check if we have separate container filesystem',
        'Failed to get system UUID',
        'Could not set up iptables canary',
      ],
      class: 'noise',
      meaning: 'The kubelet logs this while it starts, and goes on without harm.',
      example: '"Image garbage collection failed once" err="invalid capacity 0"',
    },
    {
      texts: [
        'RemoveStaleState',
        'Partial failure issuing cadvisor',
        'Unable to fetch container log stats',
        'failed to collect filesystem stats',
        'Failed to get system container stats',
        'Failed to get the info of the filesystem with mountpoint',
      ],
      class: 'noise',
      meaning: 'Bookkeeping or statistics for a container that has just come or gone. No pod suffers from it.',
      example: '"RemoveStaleState: removing container" podUID="a1"',
    },
  ],
};
