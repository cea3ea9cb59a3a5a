import { toBytes } from '../../input/source';
import type { Component } from '../terms';

/** minikube speaks its user's language, but for the codes with which it exits. */
const DONE = [
  'Done! ',
  'Fertig! ',
  'Terminé ! ',
  'Selesai! ',
  'Qediya! ',
  'Готово! ',
  'Έτοιμο! ',
  '完成！',
  '終了しました！',
  '끝났습니다! ',
];
const CODE_GROUPS = 'DRV ENV GUEST HOST IF INET K8S MK PR PROVIDER RSRC RT RUNTIME SVC'.split(' ');
export const EXIT_CODE = new RegExp(
  String.raw`^(?:X|[\x80-\xff]{3,7}) +[^:]{0,60}?\b((?:${CODE_GROUPS.join('|')})_[A-Z\d_]+)[^:]{0,60}(?::|\xef\xbc\x9a)`,
);

export const MINIKUBE: Component = {
  name: 'minikube',
  role: 'tool',
  aliases: /^last ?start\b/,
  sites: /^(?:ssh_runner|cli_runner|kic_runner|out_reason)\.go/,
  phases: {},
  landmarks: [
    {
      texts: ['Guest: ', 'docker info: '],
      subject: /(?:Remote: |SystemTime:)(\d{4}-\S+ \S+ [+-]\d{4})/,
      effect: 'showsClock',
      example: 'Guest: 2026-01-02 11:00:00.1 +0100 CET Remote: 2026-01-02 11:00:00.2 +0100 CET m=+9.1',
    },
    { texts: ['hostinfo: {'], effect: 'begins', example: 'hostinfo: {"hostname":"desk"}' },
    {
      texts: DONE.map(toBytes),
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
      texts: ['not recommending '],
      mustMatch: / due to health: /,
      class: 'transient',
      meaning: 'minikube looks at each driver, and passes over one that does not work.',
      example: 'not recommending "docker" due to health: exit status 1',
    },
    {
      texts: CODE_GROUPS.map((group) => `${group}_`),
      mustMatch: EXIT_CODE,
      class: 'fatal',
      meaning: 'minikube gave up.',
      nextStep: "The kubelet's log inside the node: minikube ssh, then journalctl -u kubelet.",
      example: 'X Exiting due to GUEST_START: failed to start node',
    },
  ],
};
