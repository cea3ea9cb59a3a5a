// The tools that make a cluster with kubeadm.
import type { Component } from '../terms';

export const KUBEADM: Component = {
  name: 'kubeadm',
  role: 'tool',
  aliases: /^kubeadm/,
  phases: {},
  landmarks: [],
  messages: [
    {
      texts: ['error execution phase ', '[preflight] Some fatal errors'],
      class: 'fatal',
      meaning: 'kubeadm gave up.',
      nextStep: 'The same command with --v=5, and journalctl -u kubelet on that node.',
      example: 'error execution phase preflight: odd',
    },
  ],
};
