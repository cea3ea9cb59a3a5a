// Whom a process could not reach. gRPC writes one line for etcd, a KMS plugin and a runtime: the address says who.
import { APISERVER } from '../apiserver/component';
import { isOrHosts } from '../registry';
import type { Component } from '../terms';
import type { Trouble } from './terms';

export interface Peer {
  name: string;
  /** In the message. */
  sign: RegExp;
  trouble?: Trouble;
  example: string;
}

const KMS: Peer = {
  name: 'the KMS plugin',
  sign: /\bkms|[/@-]kms|grpc_service|create connection to unix socket/i,
  trouble: 'kmsUnreachable',
  example: 'dial unix /run/kms.sock',
};
const ETCD: Peer = {
  name: 'etcd',
  sign: /:2379\b|etcd-endpoints:|etcd MemberList|etcd status/,
  trouble: 'etcdUnreachable',
  example: 'dial tcp 10.0.0.1:2379',
};
const GRPC_SOCKET: Peer = {
  name: '',
  sign: /createTransport(?=.*dial unix)(?!.*(?:konnectivity|kine))/,
  example: 'createTransport failed: dial unix /a',
};
const GRPC: Peer = {
  name: '',
  sign: /createTransport(?!.*(?::4317|dial unix))/,
  example: 'createTransport failed: dial tcp 10.0.0.1:1',
};

export const PEERS: Peer[] = [
  { name: 'its HTTP proxy', sign: /proxyconnect tcp.*/, example: 'proxyconnect tcp: dial tcp 10.0.0.9:3128' },
  {
    name: 'the Docker daemon',
    sign: /[Dd]ocker daemon|pipe\/docker/,
    trouble: 'runtimeUnreachable',
    example: 'Cannot connect to the Docker daemon',
  },
  {
    name: 'the container runtime',
    sign: /(?:containerd|crio|docker|dockershim|cri-dockerd)\.sock/,
    trouble: 'runtimeUnreachable',
    example: 'dial unix /run/containerd/containerd.sock',
  },
  {
    name: 'an etcd peer',
    sign: /remote-peer-id|for peer \w+|reach the peerURL|:2380\b/,
    trouble: 'etcdPeerLost',
    example: 'remote-peer-id="a1"',
  },
  ETCD,
  {
    name: 'its upstream DNS server',
    sign: /^plugin\/errors: .*:53: /,
    example: 'plugin/errors: 2 a.example. A: read udp 10.0.0.2:1->10.0.0.9:53: i/o timeout',
  },
  { name: 'a kubelet', sign: /:1025[05]\b|:10248\b/, example: 'Get "https://10.0.0.1:10250/stats"' },
  {
    name: 'the apiserver',
    // Prometheus, Alertmanager and others have an /api/v1 too, so the resource must be Kubernetes' own.
    sign: /:\/\/[^\s/"]+\/(?:api\/v1\/(?:namespaces|nodes|pods|services|endpoints|events|configmaps|secrets|persistentvolume|replicationcontrollers|serviceaccounts|resourcequotas|limitranges)|api\/v1\?|apis\/|apis?\?|version\?|healthz\?timeout|openapi\/)|^stopped: https|:1?6443\b|minikube\.internal:8443|connection to the server|10\.(?:96|43)\.0\.1:443/,
    trouble: 'apiserverUnreachable',
    example: 'Get "https://10.0.0.1:1/api/v1/pods"',
  },
  KMS,
  GRPC_SOCKET,
  GRPC,
];

/** Only in an apiserver can an unknown gRPC address be told: it has a socket for KMS, and TCP for etcd. */
export function peerFor(peer: Peer | undefined, program: Component): Peer | undefined {
  if (peer !== GRPC && peer !== GRPC_SOCKET) return peer;
  return !isOrHosts(program, APISERVER) ? undefined : peer === GRPC ? ETCD : KMS;
}

const ADDRESS =
  /:\/\/(?!0x)(?:[^\s/"@]{1,200}@)?([\w.:[\]-]*[\w\]])|dial (?:tcp|udp|unix)(?: |: lookup )([^\s"]*[^\s":])|Addr: "([^"]+)|to the server (\S+) was|(?:read|write) (?:tcp|udp) (?:\S+->)?(\S+:\d+): /;

export function addressIn(message: string): string {
  // Through a proxy, the address in the URL was never dialled.
  return (
    ADDRESS.exec(message.replace(/^.*proxyconnect /, ''))
      ?.slice(1)
      .find(Boolean) ?? ''
  );
}
