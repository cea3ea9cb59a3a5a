// The node's operating system.
import type { Component } from '../terms';

export const SYSTEMD: Component = {
  name: 'systemd',
  role: 'host',
  aliases: /^\(\S+\)$/,
  phases: {},
  landmarks: [],
  messages: [
    {
      texts: ['Failed to start '],
      class: 'noise',
      meaning: 'It repeats the line before it, which names the unit.',
      example: 'Failed to start The Node Agent.',
    },
  ],
};
export const KERNEL: Component = {
  name: 'kernel',
  role: 'host',
  phases: {},
  landmarks: [],
  messages: [
    {
      texts: ['invoked oom-killer'],
      class: 'noise',
      meaning: 'It names who asked for memory. A later line names who was killed.',
      example: 'a invoked oom-killer: order=0',
    },
  ],
};

/** No program: the conditions, statuses and events of a dump. */
export const CLUSTER_STATE: Component = {
  name: 'cluster state',
  role: 'host',
  phases: {},
  landmarks: [],
  messages: [],
};
