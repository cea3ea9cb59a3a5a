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
      texts: ['Starting Kubernetes Scheduler'],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: '"Starting Kubernetes Scheduler" version="v1.29.4"',
    },
  ],
  messages: [],
};
