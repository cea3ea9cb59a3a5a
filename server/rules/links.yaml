# What can explain what. The two must also meet in time. The first link that fits gives an episode its cause.
links:
  - id: lists-load-the-server
    causes: [heavyLists]
    effects: [etcdStall, etcdErrors, etcdSlow, ownStall, otherStall]
    witness: server
    because: It came while those lists kept the apiserver and etcd busy.

  - id: oom-kills-process
    causes: [outOfMemory]
    effects: [processDown, killed]
    witness: name
    because: The kernel killed a process of that name.

  - id: disk-errors-stop-filesystem
    causes: [diskErrors]
    effects: [filesystemStopped]
    witness: node
    because: The kernel stops writing to a filesystem that has errors.

  - id: disk-fails-node
    causes: [diskFull]
    effects: [nodePressure, processDown, slowDisk, podFails, pullFails]
    witness: node
    because: The disk of that node was failing at that time.

  - id: member-down
    causes: [etcdDown]
    effects: [noQuorum, noLeader, etcdPeerLost]
    witness: member
    because: That member was down at that time.

  - id: member-rejects-peers
    causes: [rejectsClient]
    effects: [noQuorum, noLeader]
    witness: process
    loggedBy: etcd
    because: A member that turns its peers away has no majority.

  - id: peers-lost
    causes: [etcdPeerLost]
    effects: [noQuorum, noLeader]
    witness: server
    because: A member needs its peers for a majority.

  - id: no-quorum-no-leader
    causes: [noQuorum]
    effects: [noLeader]
    witness: server
    because: No leader can be elected without a majority.

  - id: slow-disk-stalls-etcd
    causes: [slowDisk]
    effects: [etcdStall, etcdErrors, etcdSlow, noLeader]
    witness: server
    sameFault: true
    because: etcd syncs every write to its disk, and logged slow syncs at that time.

  - id: no-leader-stalls-etcd
    causes: [noQuorum, noLeader]
    effects: [etcdStall, etcdErrors, etcdSlow, otherStall]
    witness: server
    because: etcd serves nothing without a leader.

  - id: etcd-rejects-client
    causes: [rejectsClient]
    effects: [etcdUnreachable]
    witness: server
    loggedBy: etcd
    because: etcd logged that it turned a client away at that time.

  - id: etcd-down
    causes: [etcdDown]
    effects: [etcdUnreachable, etcdStall, etcdErrors, etcdSlow]
    witness: port
    because: That etcd was down at that time.

  - id: no-quorum-no-clients
    causes: [noQuorum]
    effects: [etcdUnreachable, unitFails]
    witness: node
    because: etcd takes no clients until it has a quorum.

  - id: datastore-refuses
    causes: [etcdRefuses]
    effects: [etcdStall, etcdErrors, etcdSlow, otherStall]
    witness: server
    because: The datastore refused requests at that time.

  - id: storage-unreachable-stalls
    causes: [etcdUnreachable, kmsUnreachable]
    effects: [etcdStall, otherStall, ownStall, etcdErrors]
    witness: process
    because: That apiserver could not reach its storage at that time.

  - id: stall-seen-by-etcd
    causes: [etcdStall]
    effects: [etcdSlow, etcdErrors]
    witness: server
    sameFault: true
    because: It is the same stall, seen from another side.

  - id: slow-etcd-stalls-calls
    causes: [etcdSlow]
    effects: [etcdErrors, etcdStall]
    witness: server
    sameFault: true
    because: etcd's own log shows it slow at that time.

  - id: webhook-holds-calls
    causes: [webhookFails]
    effects: [webhookStall]
    witness: name
    because: These calls waited for that webhook.

  - id: process-lacks-dependency
    causes: [etcdUnreachable, kmsUnreachable, etcdStall, unreadableObjects, unknownKind, blocker]
    effects: [processDown, cacheStuck]
    witness: process
    because: That process logged it up to then, and cannot work without it.

  - id: death-fails-its-unit
    causes: [processDown]
    effects: [unitFails, crashLoop, staticPodFails, probeFails]
    witness: name
    because: It is that program's service or pod.

  - id: probe-kills-container
    causes: [probeKills]
    effects: [crashLoop]
    witness: pod
    because: That probe failed several times for each restart, and the kubelet kills a container for that.

  - id: rejected-pod-gets-no-volumes
    causes: [notAdmitted]
    effects: [podUntracked]
    witness: pod
    because: The kubelet fetches no Secret or ConfigMap for a pod that it has rejected.

  - id: lease-loss-fails-unit
    causes: [leaseLost]
    effects: [unitFails]
    witness: node
    because: A leader exits when it loses its lease.

  - id: runtime-down
    causes: [runtimeDown]
    effects: [runtimeUnreachable, kubeletDown]
    witness: node
    because: The runtime was down at that time.

  - id: apiserver-down
    causes: [apiserverDown]
    effects: [lease, apiserverUnreachable, apiserverUnhealthy, clientStall]
    witness: server
    because: The apiserver was down at that time.

  - id: apiserver-going-down
    causes: [apiserverDown]
    effects: [failedCalls, otherStall, sideEffect]
    witness: process
    because: That apiserver was going down or coming up.

  - id: in-stall
    causes: [etcdStall, apiserverStall]
    effects: [failedCalls, lease, apiserverUnhealthy, apiserverSilent, clientStall]
    witness: server
    because: It fell in that stall.

  - id: error-fails-calls
    causes: [failsCalls]
    effects: [failedCalls]
    witness: process
    because: It is the error that these calls ended with.

  - id: unreadable-objects-fail-calls
    causes: [unreadableObjects]
    effects: [failedCalls]
    witness: process
    because: A request for an object that cannot be read fails.

  - id: stall-fails-calls
    causes: [webhookFails, webhookStall, ownStall, otherStall]
    effects: [failedCalls]
    witness: process
    because: These calls failed at that time.

  - id: storage-fails-api
    causes: [etcdRefuses, noLeader, noQuorum, etcdUnreachable, kmsUnreachable, etcdErrors]
    effects: [failedCalls, lease, apiserverUnhealthy, apiserverSilent, clientStall, apiserverUnreachable]
    witness: server
    because: The apiserver could not use its storage at that time.

  - id: slow-disk-slows-api
    causes: [slowDisk]
    effects: [failedCalls, lease, apiserverUnhealthy, apiserverSilent, clientStall]
    witness: server
    because: Every write waits for etcd's disk.

  - id: webhook-outlasts-clients
    causes: [webhookHangs]
    effects: [lease, apiserverSilent]
    witness: server
    because: A webhook that does not answer uses up the time of the writes that it sees.

  - id: static-pod-down
    causes: [staticPodFails]
    effects: [apiserverUnreachable, awaitsControlPlane]
    witness: node
    because: The control plane's pods could not run at that time.

  - id: apiserver-rejects-credentials
    causes: [rejectsClient]
    effects: [unauthorized]
    witness: server
    loggedBy: kube-apiserver
    because: The apiserver logged why it turned credentials away.

  - id: process-lacks-apiserver
    causes: [apiserverUnreachable, refused, unauthorized, cannotRegister, staleCache, apiserverUnhealthy, lease]
    effects: [lease, cacheStuck, nodeUnknown, processDown, clientStall, sideEffect]
    witness: process
    because: That process could not use the apiserver at that time.

  - id: same-process-same-time
    causes: [etcdRefuses, noLeader, noQuorum, etcdUnreachable, kmsUnreachable, etcdErrors, etcdStall, apiserverStall, runtimeUnreachable]
    effects: [sideEffect, processDown]
    witness: process
    because: That process logged it at the same time.

  - id: node-lacks-dependency
    causes: [noPodNetwork, nodePressure, runtimeUnreachable, kubeletDown]
    effects: [nodeNotReady, podsWait, podFails]
    witness: node
    because: A node is not ready without that.

  - id: pods-wait-for-node
    causes: [nodeNotReady]
    effects: [podsWait]
    witness: node
    because: Pods wait for a node that is ready.

  - id: node-loss-evicts
    causes: [nodeNotReady]
    effects: [evicted]
    witness: node
    because: Pods are evicted five minutes after their node is lost.

  - id: discovery-needs-api
    causes: [aggregatedApiDown]
    effects: [discoveryFails]
    witness: server
    because: Discovery asks every aggregated API.

  - id: command-needs-control-plane
    causes: [apiserverDown, etcdDown, kubeletDown, runtimeDown]
    effects: [awaitsControlPlane]
    witness: node
    because: The control plane that the command waited for needs it.

  - id: command-needs-kubelet
    causes: [kubeletDown, runtimeDown]
    effects: [awaitsKubelet]
    witness: node
    because: The command waited for that kubelet.

  - id: command-kept-trying
    causes: [apiserverUnreachable, apiserverUnhealthy]
    effects: [awaitsControlPlane, commandFails]
    witness: process
    because: The command kept trying that up to its end.

  - id: command-needs-runtime
    causes: [runtimeUnreachable]
    effects: [commandFails]
    witness: process
    because: The command needs that runtime.

  - id: overload-slows-all
    causes: [overload]
    effects: [slowDisk, etcdStall, etcdErrors, etcdSlow, failedCalls, lease, apiserverUnhealthy, apiserverSilent, clientStall, otherStall, ownStall, runtimeSilent, probeFails, staticPodFails]
    witness: node
    because: Everything on an overloaded node is slow.

  - id: oidc-needs-issuer
    causes: [oidcUnready]
    effects: [oidcRejects]
    witness: process
    because: It cannot check a token before it has the issuer's keys.

  - id: stuck-cpu-stalls-all
    causes: [cpuStuck]
    effects: [slowDisk, etcdStall, etcdErrors, etcdSlow, failedCalls, lease, apiserverUnhealthy, apiserverSilent, clientStall, otherStall, ownStall, runtimeSilent, probeFails, staticPodFails]
    witness: node
    because: What ran on that CPU stood still.
