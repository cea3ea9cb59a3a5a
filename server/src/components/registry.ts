// The programs that are known, and how their names and call sites lead to them. Their messages are in server/rules/.
import type { Bytes } from '../input/source';
import { Phase, type Component } from './terms';

function program(name: string, role: Component['role'], aliases?: RegExp, more?: Partial<Component>): Component {
  return { name, role, aliases, phases: {}, ...more };
}

export const APISERVER = program('kube-apiserver', 'control plane', /api-?server/, {
  sites:
    /^(?:apiservice_controller|crd_finalizer|autoregister_controller|storage_scheduling|storage_rbac|cidrallocator)\.go/,
  phases: {
    [Phase.Admission]: 'Admission and storage',
    [Phase.Apis]: 'API installation',
    [Phase.Listening]: 'Listening',
    [Phase.CacheSync]: 'Controllers and cache sync',
    [Phase.Bootstrap]: 'Bootstrap objects',
  },
});
const CONTROLLER_MANAGER = program(
  'kube-controller-manager',
  'control plane',
  /^(?:kube-?)?controller-?manager|^kcm\b/,
  {
    sites:
      /^(?:controllermanager|garbagecollector|node_lifecycle_controller|replica_set|deployment_controller|namespace_controller|resource_quota_(?:controller|monitor)|attach_detach_controller|range_allocator|horizontal|cronjob_controller(?:v2)?|endpointslice_controller|tokens_controller|daemon_controller|stateful_set)\.go/,
    phases: {
      [Phase.Listening]: 'Listening',
      [Phase.Election]: 'Leader election',
      [Phase.Controllers]: 'Starting controllers',
    },
  },
);
export const SCHEDULER = program('kube-scheduler', 'control plane', /^(?:kube-?)?scheduler/, {
  sites: /^(?:schedule_one|scheduling_queue|generic_scheduler)\.go/,
  phases: { [Phase.Listening]: 'Listening', [Phase.CacheSync]: 'Cache sync', [Phase.Election]: 'Leader election' },
});
export const ETCD = program('etcd', 'control plane', /^etcd(?![a-z])/, {
  sites: /^(?:etcdserver|etcdmain|embed|rafthttp|raft|mvcc|wal|membership|v3rpc|etcdhttp|traceutil)[/:]/,
  phases: { [Phase.Storage]: 'Opening its database', [Phase.Election]: 'Joining its cluster' },
});
export const KUBELET = program('kubelet', 'node', /kubelet(?!-client)|^kubenswrapper$/, {
  sites:
    /^(?:kubelet(?:_\w+)?|kuberuntime_\w+|pod_workers|remote_(?:runtime|image)|eviction_manager|container_manager_linux|cpu_manager|pod_startup_latency_tracker|docker_service)\.go/,
  phases: { [Phase.Controllers]: 'Starting managers', [Phase.Registration]: 'Node registration' },
});
const PROXY = program('kube-proxy', 'node', /^kube-proxy/, {
  sites: /^(?:proxier|server_others|server_linux|conntrack)\.go/,
});

/** k3s and MicroK8s run the control plane inside one program. */
const ALL_IN_ONE = { hosts: [APISERVER, CONTROLLER_MANAGER, SCHEDULER, KUBELET, PROXY], phases: APISERVER.phases };
export const KUBELITE = program('kubelite', 'control plane', /kubelite/, ALL_IN_ONE);

export const RUNTIMES = [
  program('containerd', 'node', /^containerd\b/),
  program('dockerd', 'node', /^dockerd?$/),
  program('crio', 'node', /^cri-?o\b/),
  program('cri-dockerd', 'node', /^cri-docker/),
];
const KERNEL = program('kernel', 'host');
export const MINIKUBE = program('minikube', 'tool', /^last ?start\b/, {
  sites: /^(?:ssh_runner|cli_runner|kic_runner|out_reason)\.go/,
});

export const COMPONENTS: readonly Component[] = [
  APISERVER,
  CONTROLLER_MANAGER,
  SCHEDULER,
  ETCD,
  KUBELET,
  PROXY,
  program('coredns', 'workload', /^coredns/, { sites: /^coredns:/ }),
  program('k3s', 'control plane', /^k3s\b/, ALL_IN_ONE),
  program('rke2', 'control plane', /^rke2\b/),
  KUBELITE,
  ...RUNTIMES,
  program('systemd', 'host', /^\(\S+\)$/),
  KERNEL,
  MINIKUBE,
  program('kubeadm', 'tool', /^kubeadm/),
];

/** No program: the conditions, statuses and events of a dump. */
export const CLUSTER_STATE = program('cluster state', 'host');

/** A program that nothing names. It could be any, so every rule may fire on it. */
export const UNKNOWN = program('unknown', 'workload', undefined, { phases: { [Phase.Election]: 'Leader election' } });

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
