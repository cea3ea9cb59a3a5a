// Distributions that run the control plane inside one program, or supervise it.
import { APISERVER } from '../apiserver/component';
import { CONTROLLER_MANAGER } from '../controller-manager/component';
import { KUBELET } from '../kubelet/component';
import { VERSION } from '../libraries/serving';
import { PROXY } from '../proxy/component';
import { SCHEDULER } from '../scheduler/component';
import { Phase, type Component } from '../terms';

const ALL_IN_ONE = [APISERVER, CONTROLLER_MANAGER, SCHEDULER, KUBELET, PROXY];

export const K3S: Component = {
  name: 'k3s',
  role: 'control plane',
  aliases: /^k3s\b/,
  hosts: ALL_IN_ONE,
  phases: APISERVER.phases,
  landmarks: [
    {
      texts: ['Starting k3s '],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: 'Starting k3s v1.30.4+k3s1 (98262b5d)',
    },
    {
      texts: [
        'Kine available at',
        'Configuring sqlite3 database',
        'Configuring mysql database',
        'Configuring pgx database',
      ],
      effect: 'namesDatastore',
      example: 'Kine available at unix://kine.sock',
    },
    {
      texts: ['Slow SQL'],
      class: 'degraded',
      effect: 'namesDatastore',
      meaning: 'A query of the datastore took over a second.',
      example: 'Slow SQL (total time: 2s): SELECT',
    },
    {
      texts: ['k3s is up and running', 'k3s agent is up and running'],
      title: 'Up',
      opens: Phase.Running,
      example: 'k3s is up and running',
    },
  ],
  messages: [],
};

export const RKE2: Component = {
  name: 'rke2',
  role: 'control plane',
  aliases: /^rke2\b/,
  phases: {},
  landmarks: [
    {
      texts: ['Starting rke2 '],
      subject: VERSION,
      title: 'Version %s',
      effect: 'version',
      example: 'Starting rke2 v1.30.4+rke2r1 (9517eea5)',
    },
    {
      texts: ['rke2 is up and running', 'rke2 agent is up and running'],
      title: 'Up',
      opens: Phase.Running,
      example: 'rke2 is up and running',
    },
  ],
  messages: [],
};

export const KUBELITE: Component = { ...K3S, name: 'kubelite', aliases: /kubelite/, landmarks: [] };
