import type { Component } from '../terms';

export const MINIKUBE: Component = {
  name: 'minikube',
  role: 'tool',
  aliases: /^last ?start\b/,
  sites: /^(?:ssh_runner|cli_runner|kic_runner)\.go/,
  phases: {},
  landmarks: [
    {
      texts: ['Guest: ', 'docker info: '],
      subject: /(?:Remote: |SystemTime:)(\d{4}-\S+ \S+ [+-]\d{4})/,
      effect: 'showsClock',
      example: 'Guest: 2026-01-02 11:00:00.1 +0100 CET Remote: 2026-01-02 11:00:00.2 +0100 CET m=+9.1',
    },
    {
      texts: ['Done! '],
      title: 'Done',
      effect: 'finishes',
      example: '* Done! kubectl is now configured to use "minikube" cluster',
    },
  ],
  messages: [
    {
      texts: ['stopped: '],
      mustMatch: /^stopped: https/,
      class: 'transient',
      meaning: "minikube asks for the apiserver's health until it answers.",
      example: 'stopped: https://10.0.0.1:8443/healthz: connection refused',
    },
    {
      texts: ['Exiting due to '],
      class: 'fatal',
      meaning: 'minikube gave up.',
      nextStep: "The kubelet's log inside the node: minikube ssh, then journalctl -u kubelet.",
      example: 'X Exiting due to GUEST_START: failed to start node',
    },
  ],
};
