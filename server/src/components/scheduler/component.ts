import { VERSION } from '../libraries/serving';
import { Phase, type Component } from '../terms';

export const SCHEDULER: Component = {
  name: 'kube-scheduler',
  role: 'control plane',
  aliases: /^(?:kube-?)?scheduler/,
  sites: /^(?:schedule_one|scheduling_queue|generic_scheduler)\.go/,
  phases: { [Phase.Listening]: 'Listening', [Phase.CacheSync]: 'Cache sync', [Phase.Election]: 'Leader election' },
  landmarks: [
    {
      texts: ['command failed'],
      mustMatch: /finished without leader elect/,
      title: 'Exiting',
      opens: Phase.Shutdown,
      meaning: 'A scheduler without leader election ends so when it is told to stop.',
      example: '"command failed" err="finished without leader elect"',
    },
    {
      texts: ['Starting Kubernetes Scheduler'],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: '"Starting Kubernetes Scheduler" version="v1.29.4"',
    },
  ],
  messages: [
    {
      texts: ['Unable to schedule pod; no fit'],
      class: 'degraded',
      meaning: 'No node can take the pod. It stays Pending.',
      example: '"Unable to schedule pod; no fit; waiting" pod="shop/cart"',
    },
  ],
};
