import { VERSION } from '../libraries/serving';
import { Phase, type Component } from '../terms';

export const CONTROLLER_MANAGER: Component = {
  name: 'kube-controller-manager',
  role: 'control plane',
  aliases: /^(?:kube-?)?controller-?manager|^kcm\b/,
  sites:
    /^(?:controllermanager|garbagecollector|node_lifecycle_controller|replica_set|deployment_controller|namespace_controller|resource_quota_(?:controller|monitor)|attach_detach_controller|range_allocator)\.go/,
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
  messages: [],
};
