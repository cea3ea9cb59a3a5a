# What kubeadm and minikube were waiting for when they gave up. `[^"]*` stops at a URL, whose error says more.
rules:
  - id: never-appeared
    reason: apiserver process never appeared|wait-control-plane(?!.{0,25}while waiting for the).{0,200}(?:timed out|deadline|not healthy).*|could(?:n't| not) initialize a Kubernetes cluster.*|control plane to start:.*kube-apiserver check failed.*
    harm: critical
    conditions: [awaitsControlPlane]
    headline: the apiserver never came up
    check: '`crictl ps -a` and `journalctl -u kubelet` on the node'
    examples:
      - 'wait for apiserver proc: apiserver process never appeared'
      - 'failed while waiting for the control plane to start: [kube-scheduler check failed, kube-apiserver check failed: EOF]'
    counterexamples:
      - waiting for apiserver process to appear
      - 'wait-control-plane: failed while waiting for the kubelet to start: context deadline exceeded'

  - id: never-healthy
    reason: apiserver healthz never reported healthy|controlPlane never updated to
    harm: critical
    conditions: [awaitsControlPlane]
    headline: the apiserver never passed its health check
    check: '`crictl ps -a --name kube-apiserver` on the node; if it runs, a VPN, proxy or firewall on the way to its port'
    examples: apiserver healthz never reported healthy
    counterexamples: waiting for apiserver healthz status

  - id: controller-never-healthy
    reason: 'control plane to start: (?!.*kube-apiserver check)\[?([\w-]+) check failed.*'
    harm: critical
    headline: '{1} never became healthy'
    check: '`crictl ps -a --name {1}` on the node, and `crictl logs` of that container'
    examples: 'failed while waiting for the control plane to start: kube-scheduler check failed at a: connection refused'
    counterexamples: 'failed while waiting for the control plane to start: kube-apiserver check failed at a: EOF'

  - id: kubelet-never-healthy
    reason: (?:kubelet (?:isn't running or healthy|is not healthy after)|waiting for the kubelet to start|HTTP call equal to 'curl [^']*/healthz').*
    harm: critical
    conditions: [awaitsKubelet]
    headline: the kubelet never became healthy
    check: '`journalctl -u kubelet` on the node'
    examples:
      - The kubelet is not healthy after 4m0s
      - 'The HTTP call equal to ''curl -sSL http://localhost:10248/healthz'' returned error: connection refused'
    counterexamples: The kubelet is healthy after 1s

  - id: kubelet-never-bootstrapped
    reason: 'phase kubelet-(?:start|wait-bootstrap): (?:timed out waiting|context deadline)'
    harm: critical
    conditions: [awaitsKubelet]
    headline: the kubelet never finished its TLS bootstrap
    means: kubeadm waited for it to get a client certificate and write /etc/kubernetes/kubelet.conf.
    check: '`journalctl -u kubelet` on the node, and `kubectl get csr`'
    fingerprint: timeout
    examples: 'error execution phase kubelet-start: timed out waiting for the condition'
    counterexamples: 'error execution phase kubelet-start: error uploading crisocket: timed out waiting for the condition'

  - id: node-never-appeared
    reason: '(?:(?:writing|uploading) (?:Crisocket|crisocket|CRISocket)[^:]*|phase (?:control-plane-join/)?mark-control-plane): (?:error applying [^:]*: )?(?:timed out waiting|context deadline|nodes "[^"]+" not found)'
    harm: critical
    conditions: [awaitsKubelet]
    headline: it could not find or update this machine's Node
    means: kubeadm waited for the kubelet to register a Node of this name.
    check: '`journalctl -u kubelet` on the node, and `kubectl get nodes` for another name'
    fingerprint: timeout
    examples: 'Error writing Crisocket information for the control-plane node: timed out waiting for the condition'
    counterexamples: 'Error writing Crisocket information for the control-plane node: Unauthorized'

  - id: upload-timed-out
    reason: execution phase (?:upload-config|upload-certs|bootstrap-token|addon)(?![^"]*Crisocket)[^"]*(?:timed out waiting|deadline)
    harm: critical
    conditions: [awaitsControlPlane]
    headline: its upload to the apiserver timed out
    means: The control plane had come up, and then the address in admin.conf took no write.
    check: '`crictl ps -a` on the node for restarts, and whether controlPlaneEndpoint leads to this apiserver'
    fingerprint: timeout
    examples: 'error execution phase addon/coredns: unable to create deployment: context deadline exceeded'
    counterexamples: 'error execution phase addon/coredns: Post "https://10.0.0.1:6443/apis/apps": context deadline exceeded'

  - id: etcd-member-never-joined
    reason: phase (?:control-plane-join/etcd|etcd-join)[^"]*(?:timeout waiting for etcd|deadline exceeded|is not started|in sync with leader)
    harm: critical
    conditions: [awaitsControlPlane]
    headline: this node's etcd member never joined its cluster
    check: '`crictl ps -a --name etcd` on the node, port 2380 between the members, and `etcdctl member list` for a leftover'
    fingerprint: timeout
    examples: 'error execution phase etcd-join: error creating local etcd static pod manifest file: the etcd member a1 is not started'
    counterexamples: 'error execution phase etcd-join: odd'

  - id: etcd-member-silent
    reason: phase check-etcd[^"]*deadline exceeded
    harm: critical
    headline: an existing etcd member did not answer
    means: kubeadm asks every member before it adds one. A node that was removed may still be listed.
    check: '`etcdctl member list` on a control-plane node, and port 2379 of each member from this one'
    fingerprint: timeout
    examples: 'error execution phase check-etcd: error syncing endpoints with etcd: context deadline exceeded'
    counterexamples: '[check-etcd] Checking that the etcd cluster is healthy'

  - id: discovery-timed-out
    reason: validate the identity of the API Server[^"]*(?:after timeout|timed out waiting|deadline)
    harm: critical
    headline: it never got valid cluster-info from the apiserver
    means: The address of the join command does not answer, or its token has expired.
    check: '`curl -k` of that address from this machine, and `kubeadm token list` on a control-plane node'
    fingerprint: timeout
    examples: 'couldn''t validate the identity of the API Server: context deadline exceeded'
    counterexamples: 'couldn''t validate the identity of the API Server: Get "https://a/api": context deadline exceeded'

  - id: join-token-unknown
    reason: (?:could not find a JWS signature|there is no JWS signed token) in the cluster-info ConfigMap
    harm: critical
    headline: the cluster does not know its join token
    means: A token expires after 24 hours. A new one is signed by kube-controller-manager, which must run.
    check: '`kubeadm token create --print-join-command` on a control-plane node'
    examples:
      - could not find a JWS signature in the cluster-info ConfigMap for token ID "a"
      - there is no JWS signed token in the cluster-info ConfigMap
    counterexamples: Cluster info signature and contents are valid

  - id: static-pod-never-restarted
    reason: static Pod hash for component ([\w-]+) [^"]*(?:timed out waiting|deadline)
    harm: critical
    headline: the upgraded {1} pod never showed in the API
    check: '`crictl ps -a --name {1}` and `journalctl -u kubelet` on the node'
    fingerprint: timeout
    examples: 'static Pod hash for component etcd on Node n1 did not change after 5m0s: timed out waiting for the condition'
    counterexamples: 'Static pod: etcd-n1 hash: a1'

  - id: node-never-ready
    reason: 'for node: waiting for node to be ready: [^"]*(?:timed out waiting|deadline)'
    harm: critical
    headline: its node never became Ready
    check: '`minikube kubectl -- describe nodes`, under Conditions'
    fingerprint: timeout
    examples: 'wait 6m0s for node: waiting for node to be ready: WaitNodeCondition: context deadline exceeded'
    counterexamples: waiting up to 6m0s for node "a" to be "Ready"

  - id: pods-never-ready
    reason: '(?:WaitExtra|waiting for (\S+=\S+) pods|waiting for (?:system pods|apps_running)): [^"]*(?:timed out waiting|deadline)'
    harm: critical
    headline: the (pods with the label {1}|kube-system pods) never became ready
    check: '`minikube kubectl -- get pods -A`, then `describe` one that is not ready'
    fingerprint: timeout
    examples: 'waiting for app=a pods: context deadline exceeded'
    counterexamples: waiting for kube-system pods to appear ...

  - id: service-account-never-made
    reason: 'for node: waiting for default service account: [^"]*(?:timed out waiting|deadline)'
    harm: critical
    headline: kube-controller-manager never made the default ServiceAccount
    check: '`minikube logs`, under kube-controller-manager'
    fingerprint: timeout
    examples: 'wait 6m0s for node: waiting for default service account: waited 6m0s for SA: context deadline exceeded'
    counterexamples: waiting for default service account to be created ...

  - id: machine-never-made
    reason: create host timed out in
    harm: critical
    conditions: [commandFails]
    headline: its driver never brought the node's machine up
    check: '`docker logs` of the node''s container, or the console of its virtual machine'
    fingerprint: timeout
    examples: 'creating host: create host timed out in 360.000000 seconds'
    counterexamples: 'duration metric: took 9s to createHost'
