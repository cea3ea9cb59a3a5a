import type { Component } from '../terms';

export const PROXY: Component = {
  name: 'kube-proxy',
  role: 'node',
  aliases: /^kube-proxy/,
  sites: /^(?:proxier|server_others|server_linux|conntrack)\.go/,
  phases: {},
  landmarks: [],
  messages: [],
};
