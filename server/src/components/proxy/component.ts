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

        'Error removing iptables rules in',
      ],
      class: 'noise',
      meaning: 'As it starts, kube-proxy tries out and cleans up after the modes that it does not use.',
      example: '"Error cleaning up nftables rules" err="could not run nftables command"',
    },
    {
      texts: ['Error in deleting real server', 'Try flush graceful termination list error'],
      mustMatch: /can't find the real server|list error/,
      class: 'noise',
      meaning: 'The backend that it went to remove was gone already, which it counts as done.',
      example: '"Error in deleting real server" err="can\'t find the real server"',
    },
    {
      texts: ["Can't use the IPVS proxier"],
      title: 'kube-proxy was asked for IPVS, and cannot use it',
      class: 'degraded',
      meaning: 'It falls back to iptables, or exits.',
      nextStep: 'The ip_vs kernel modules and ipset on the node.',
      example: '"Can\'t use the IPVS proxier" err="odd"',
    },
    {
      texts: ['Kube-proxy configuration may be incomplete'],
      class: 'noise',
      meaning: 'Advice on a setting. kube-proxy works without it.',
      example: '"Kube-proxy configuration may be incomplete or incorrect" err="nodePortAddresses is unset"',
    },
  ],
};
