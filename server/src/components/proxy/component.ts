import type { Component } from '../terms';

export const PROXY: Component = {
  name: 'kube-proxy',
  role: 'node',
  aliases: /^kube-proxy/,
  sites: /^(?:proxier|server_others|server_linux|conntrack)\.go/,
  phases: {},
  landmarks: [],
  messages: [
    {
      texts: [
        'Error removing ipset',
        'Error cleaning up nftables',
        'Failed to load kernel module',
        'Running modprobe ip_vs',
        'Could not get ipvs family',
        "Can't use the IPVS proxier",
        'Error removing iptables rules in',
      ],
      class: 'noise',
      meaning: 'As it starts, kube-proxy tries out and cleans up after the modes that it does not use.',
      example: '"Error cleaning up nftables rules" err="could not run nftables command"',
    },
    {
      texts: ['Kube-proxy configuration may be incomplete'],
      class: 'noise',
      meaning: 'Advice on a setting. kube-proxy works without it.',
      example: '"Kube-proxy configuration may be incomplete or incorrect" err="nodePortAddresses is unset"',
    },
  ],
};
