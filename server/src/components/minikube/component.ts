import type { Component } from '../terms';

export const MINIKUBE: Component = {
  name: 'minikube',
  role: 'tool',
  aliases: /^last ?start\b/,
  sites: /^(?:ssh_runner|cli_runner|kic_runner)\.go/,
  phases: {},
  landmarks: [
    {
      texts: ['Guest: '],
      subject: /Remote: \S+ \S+ ([+-]\d{4})/,
      effect: 'showsZone',
      example: 'Guest: 2026-01-02 11:00:00.1 +0100 CET Remote: 2026-01-02 11:00:00.2 +0100 CET m=+9.1',
    },
  ],
  messages: [
    {
      texts: ['Exiting due to '],
      class: 'fatal',
      meaning: 'minikube gave up.',
      nextStep: "The kubelet's log inside the node: minikube ssh, then journalctl -u kubelet.",
      example: 'X Exiting due to GUEST_START: failed to start node',
    },
  ],
};
