# Whom a process could not reach. The one that is named last in the error counts. A port before `->` is the writer's.
rules:
  - id: http-proxy
    peer: proxyconnect tcp.*
    name: its HTTP proxy
    check: HTTPS_PROXY in that process's environment, and `nc -vz {host} {port}`
    fingerprint: its HTTP proxy
    examples: 'proxyconnect tcp: dial tcp 10.0.0.9:3128: connection refused'
    counterexamples: 'dial tcp 10.0.0.9:3128: connection refused'

  - id: docker-daemon
    peer: '[Dd]ocker daemon|pipe/docker'
    name: the Docker daemon
    harm: critical
    conditions: [runtimeUnreachable]
    ifSilent: runtimeSilent
    check: '`docker info`, and `journalctl -u docker`'
    fingerprint: the Docker daemon
    examples: 'Cannot connect to the Docker daemon: connection refused'
    counterexamples: 'docker pull: connection refused'

  - id: container-runtime
    peer: (?:containerd|crio|docker|dockershim|cri-dockerd)\.sock
    name: the container runtime
    harm: critical
    conditions: [runtimeUnreachable]
    ifSilent: runtimeSilent
    check: '`crictl info`, and the runtime''s log with `journalctl`'
    fingerprint: the container runtime
    examples: 'dial unix /run/containerd/containerd.sock: connection refused'
    counterexamples: 'dial unix /run/a.sock: connection refused'

  - id: etcd-peer
    peer: 'remote-peer-id|for peer \w+|reach the peerURL|:2380\b|on stream (?:Message|MsgApp)|on pipeline'
    name: an etcd peer
    harm: major
    conditions: [etcdPeerLost]
    check: '`etcdctl member list`, and whether etcd runs on {host}'
    fingerprint: an etcd peer
    examples: 'remote-peer-id="a1": connection refused'
    counterexamples: 'dial tcp 10.0.0.1:2379: connection refused'

  - id: etcd
    peer: ':2379\b(?!->)|etcd-endpoints:|etcd MemberList|etcd status'
    name: etcd
    harm: critical
    conditions: [etcdUnreachable]
    check: '`etcdctl --endpoints={address} endpoint health` from that machine'
    examples: 'dial tcp 10.0.0.1:2379: connection refused'
    counterexamples:
      - 'dial tcp 10.0.0.1:23790: connection refused'
      - 'read tcp 10.0.0.1:2379->10.0.0.7:5000: read: connection reset by peer'

  - id: default-server
    peer: '(?:http://|server )localhost:8080(?:/apis?\?timeout| was refused).*'
    name: the apiserver
    harm: critical
    conditions: [apiserverUnreachable]
    check: Its kubeconfig, since a client that has none asks localhost:8080
    fingerprint: the apiserver
    examples: 'Get "http://localhost:8080/api?timeout=32s": connection refused'
    counterexamples: 'Get "http://localhost:8080/api/carts": connection refused'

  - id: upstream-dns
    peer: '^plugin/errors: .*:53: '
    name: its upstream DNS server
    check: '`dig @{host} kubernetes.io` from the node'
    fingerprint: its upstream DNS server
    examples: 'plugin/errors: 2 a.example. A: read udp 10.0.0.2:1->10.0.0.9:53: i/o timeout: connection refused'
    counterexamples: 'dial tcp 10.0.0.9:53: connection refused'

  - id: kubelet
    peer: ':1025[05]\b(?!->)|:10248\b'
    name: a kubelet
    check: '`nc -vz {host} {port}` from where it runs, and `systemctl status kubelet` on that node'
    fingerprint: a kubelet
    examples: 'Get "https://10.0.0.1:10250/stats": connection refused'
    counterexamples:
      - 'dial tcp 10.0.0.1:10251: connection refused'
      - 'write tcp 10.0.0.1:10250->10.0.0.7:5000: write: connection reset by peer'

  - id: apiserver
    peer: '://[^\s/"]+/(?:api/v1/(?:namespaces|nodes|pods|services|endpoints|events|configmaps|secrets|persistentvolume|replicationcontrollers|serviceaccounts|resourcequotas|limitranges)|api/v1\?|apis/|apis?\?|version\?|healthz\?timeout|openapi/)|^stopped: https|:1?6443\b(?!->)|minikube\.internal:8443|connection to the server|10\.(?:96|43)\.0\.1:443'
    name: the apiserver
    harm: critical
    conditions: [apiserverUnreachable]
    ifSilent: apiserverSilent
    check: '`curl -k https://{address}/readyz` from where it runs'
    fingerprint: the apiserver
    examples: 'Get "https://10.0.0.1:1/api/v1/pods": connection refused'
    counterexamples:
      - 'Get "http://prometheus:9090/api/v1/query": connection refused'
      - 'write tcp 10.0.0.1:6443->10.0.0.7:5000: write: connection reset by peer'

  # An agent reaches its servers through a load balancer of its own, so that address says nothing.
  - id: k3s-server
    peer: '127\.0\.0\.1:6444/(?:cacerts|v1-(?:k3s|rke2))'
    name: its server
    check: The agent's server address, and `curl -k` on its /cacerts from that node
    fingerprint: its server
    examples: 'Get "https://127.0.0.1:6444/cacerts": EOF'
    counterexamples: 'Get "https://127.0.0.1:6444/api/v1/pods": EOF'

  - id: kms-plugin
    peer: (?i)\bkms|[/@-]kms|grpc_service|create connection to unix socket
    name: the KMS plugin
    harm: critical
    conditions: [kmsUnreachable]
    check: Whether the plugin runs, and its endpoint in the encryption configuration
    fingerprint: the KMS plugin
    examples: 'dial unix /run/kms.sock: connection refused'
    counterexamples: 'dial unix /run/a.sock: connection refused'

  - id: grpc-socket
    peer: createTransport(?=.*dial unix)(?!.*(?:konnectivity|kine))
    inApiserver: kms-plugin
    examples: 'createTransport failed: dial unix /a: connection refused'
    counterexamples: 'createTransport failed: dial unix /run/konnectivity.sock: connection refused'

  - id: grpc-address
    peer: createTransport(?!.*(?::4317|dial unix))
    inApiserver: etcd
    examples: 'createTransport failed: dial tcp 10.0.0.1:1: connection refused'
    counterexamples: 'createTransport failed: dial tcp 10.0.0.1:4317: connection refused'
