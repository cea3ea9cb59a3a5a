import { VERSION } from '../libraries/serving';
import { Phase, type Component } from '../terms';

export const CONTROLLER_MANAGER: Component = {
  name: 'kube-controller-manager',
  role: 'control plane',
  aliases: /^(?:kube-?)?controller-?manager|^kcm\b/,
  sites:
    /^(?:controllermanager|garbagecollector|node_lifecycle_controller|replica_set|deployment_controller|namespace_controller|resource_quota_(?:controller|monitor)|attach_detach_controller|range_allocator|horizontal|cronjob_controller(?:v2)?|endpointslice_controller|tokens_controller|daemon_controller|stateful_set)\.go/,
  phases: {
    [Phase.Listening]: 'Listening',
    [Phase.Election]: 'Leader election',
    [Phase.Controllers]: 'Starting controllers',
  },
  landmarks: [
    {
      texts: ['Starting" version='],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: '"Starting" version="v1.29.4"',
    },
    {
      texts: ['Started controller', 'Started "'],
      opens: Phase.Controllers,
      then: Phase.Running,
      example: '"Started controller" controller="namespace-controller"',
    },
  ],
  messages: [
    {
      texts: ['Error starting controllers', 'Error building controller context'],
      class: 'fatal',
      meaning: 'It exits, since it cannot start its controllers.',
      nextStep: 'The error at the end of the line.',
      example: '"Error starting controllers" err="odd"',
    },
    {
      texts: ['Node is NotReady', 'Node is unresponsive'],
      class: 'degraded',
      meaning: 'Its kubelet has stopped reporting, so its pods will be evicted.',
      example: '"Node is unresponsive. Adding it to the Taint queue" node="n1"',
    },
    {
      texts: ['Multi-Attach error'],
      class: 'degraded',
      meaning: 'A pod waits for a volume that another node still has.',
      example: '"Multi-Attach error: volume is already used by pods"',
    },
  ],
};
