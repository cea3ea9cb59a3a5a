// All the components that are known, and how their names and call sites lead to them.
import type { Bytes } from '../input/source';
import { APISERVER } from './apiserver/component';
import { CONTROLLER_MANAGER } from './controller-manager/component';
import { COREDNS } from './coredns/component';
import { ETCD } from './etcd/component';
import { KERNEL, SYSTEMD } from './host/component';
import { K3S, KUBELITE, RKE2 } from './k3s/component';
import { KUBEADM } from './kubeadm/component';
import { KUBELET } from './kubelet/component';
import { MINIKUBE } from './minikube/component';
import { PROXY } from './proxy/component';
import { CONTAINERD, CRI_DOCKERD, CRI_O, DOCKER } from './runtimes/component';
import { SCHEDULER } from './scheduler/component';
import { Phase, type Component } from './terms';

export const COMPONENTS: readonly Component[] = [
  APISERVER,
  CONTROLLER_MANAGER,
  SCHEDULER,
  ETCD,
  KUBELET,
  PROXY,
  COREDNS,
  K3S,
  RKE2,
  KUBELITE,
  CONTAINERD,
  DOCKER,
  CRI_O,
  CRI_DOCKERD,
  SYSTEMD,
  KERNEL,
  MINIKUBE,
  KUBEADM,
];

/** A program that nothing names. It could be any, so every rule may fire on it. */
export const UNKNOWN: Component = {
  name: 'unknown',
  role: 'workload',
  phases: { [Phase.Election]: 'Leader election' },
  landmarks: [],
  messages: [],
};

const COMMON_PHASES: Component['phases'] = {
  [Phase.Start]: 'Process start',
  [Phase.Running]: 'Running',
  [Phase.Shutdown]: 'Shutdown',
};

/** Undefined if the component has no such phase. */
export function phaseName({ phases }: Component, phase: Phase): string | undefined {
  return phases[phase] ?? COMMON_PHASES[phase];
}

/** By the exact name of a container or a journal's program. Only the libraries' rules fire on one that is not known. */
export function componentNamed(name: string): Component {
  return COMPONENTS.find((known) => known.name === name) ?? { ...UNKNOWN, name };
}

/** By a name that a person chose, such as a file's. */
export function componentCalled(name: string): Component | undefined {
  const lower = name.toLowerCase();
  return COMPONENTS.find(({ aliases }) => aliases?.test(lower));
}

export function componentOfSite(site: Bytes): Component | undefined {
  return COMPONENTS.find(({ sites }) => sites?.test(site));
}

/** Whether a program is this component, or runs it inside itself. */
export function isOrHosts(program: Component, component: Component): boolean {
  return program === component || (program.hosts?.includes(component) ?? false);
}
