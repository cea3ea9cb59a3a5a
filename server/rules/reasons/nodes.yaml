# Why a node is not well.
rules:
  - id: runtime-not-heard
    reason: pleg has yet to be successful(?!.*(?:[Nn]etwork|cni))
    harm: major
    transient: true
    means: It has not heard from the container runtime yet, as is usual just after a start.
    check: '`crictl ps` on the node'
    examples: 'PLEG is not healthy: pleg has yet to be successful'
    counterexamples: 'PLEG is not healthy: pleg was last seen active 3m5s ago'

  - id: disk-not-measured-yet
    reason: InvalidDiskCapacity.*invalid capacity 0 on image filesystem.*
    harm: none
    means: The kubelet records this as it starts, before it has measured the disk.
    examples: 'reason="InvalidDiskCapacity" message="invalid capacity 0 on image filesystem"'
    counterexamples: 'Failed to start ContainerManager: invalid capacity 0 on image filesystem'

  - id: gone
    reason: '[Nn]o such container: "?[\da-f]+\b.*|container \S+ not found|to (?:find|get) (?:container|sandbox|task) \S+ not found|could not find container.*|ID does not exist|not found in pod''s containers|checkpoint is not found|UID in precondition.*'
    harm: none
    examples: 'Error response from daemon: No such container: 5feceb66ffc8'
    counterexamples: 'Error response from daemon: No such container: minikube'

  - id: machine-missing
    reason: '(?:No such container: |no container with name or ID ")(?![\da-f]+\b)([\w-]+).*|machine "?([\w-]+)"? does not exist'
    harm: critical
    means: The node's container or machine does not exist.
    check: '`minikube delete`, then `minikube start`'
    examples: 'Error response from daemon: No such container: minikube'
    counterexamples: 'No such container: 5feceb66ffc8'

  - id: veth-exists
    reason: container veth name (?:provided \(|\(")([\w-]+).*already exists
    harm: major
    means: Two CNI plugins may be active, or an earlier attempt left its interface.
    check: '`ls /etc/cni/net.d` on the node'
    examples: container veth name provided (eth0) already exists
    counterexamples: pods "a" already exists

  - id: pods-evicted
    reason: Marking for deletion Pod|is deleting pod
    harm: major
    scope: node
    conditions: [evicted]
    loggedOnce: true
    headline: pods [are|were] evicted from lost or tainted nodes
    check: '`kubectl get nodes`'
    examples: Marking for deletion Pod shop/cart
    counterexamples: Cancelling deletion of Pod shop/cart

  - id: no-cni
    reason: NetworkPluginNotReady|cni (?:plugin not initialized|config uninitialized)|no networks? (?:config )?found in|[Nn]o CNI configuration file
    harm: critical
    scope: node
    conditions: [noPodNetwork]
    transient: true
    graceSeconds: 60
    headline: '{nodes} [has|had] no network plugin (CNI)'
    means: Pods get no network until a CNI add-on runs there.
    check: '`ls /etc/cni/net.d` on the node, and `kubectl get daemonsets -A`'
    examples: 'Network plugin returns error: cni plugin not initialized'
    counterexamples: cni plugin initialized

  - id: no-node-range
    reason: no remaining CIDRs|CIDRNotAvailable
    harm: major
    means: The pod network has no range left for another node.
    check: '--cluster-cidr, against --node-cidr-mask-size and the number of nodes'
    headline: '{who} {cannot} give a node its pod CIDR'
    examples: CIDR allocation failed; there are no remaining CIDRs left to allocate
    counterexamples: Set node PodCIDR

  - id: subnet-full
    reason: InsufficientFreeAddressesInSubnet|InsufficientCidrBlocks|SubnetIsFull|IP_SPACE_EXHAUSTED
    harm: major
    means: The cloud's subnet has no free address.
    check: The free addresses of that subnet, and how many each node keeps in reserve
    headline: '{who} {cannot} get addresses from the subnet'
    examples: 'InsufficientFreeAddressesInSubnet: none left'
    counterexamples: Allocated an address in the subnet

  - id: address-taken
    reason: '[Nn]ode ''([^'']+)'' is already using the IPv\d address'
    harm: critical
    scope: node
    headline: Calico [finds|found] its address on node {1} too
    check: IP_AUTODETECTION_METHOD, and `calicoctl get nodes -o wide` for nodes that were removed
    examples: Calico node 'n1' is already using the IPv4 address 10.0.0.1.
    counterexamples: Calico node 'n1' is using the IPv4 address 10.0.0.1

  - id: dns-loop
    reason: Loop \(.{0,80}\) detected for zone|[Ff]orwarding loop detected|more than twice, loop detected
    harm: critical
    means: CoreDNS forwards queries back to itself.
    check: A loopback address in the node's resolv.conf, and the kubelet's resolvConf
    examples:
      - 'plugin/loop: Loop (127.0.0.1:1 -> :53) detected for zone "."'
      - 'plugin/loop: Forwarding loop detected in "." zone'
      - 'plugin/loop: Seen "HINFO IN 1.2." more than twice, loop detected'
    counterexamples: 'plugin/loop: no loop detected'

  - id: dns-server-failure
    reason: '" SERVFAIL '
    harm: minor
    transient: true
    headline: CoreDNS [answers|answered] queries with SERVFAIL
    check: CoreDNS's lines of plugin/errors, and the upstream servers in its Corefile
    examples: '10.0.0.2:1 - 1 "A IN a.example. udp 9 false 512" SERVFAIL qr,rd 9 2s'
    counterexamples: '10.0.0.2:1 - 1 "A IN a.example. udp 9 false 512" NOERROR qr,rd 9 0.1s'

  - id: no-kernel-module
    reason: '(?:open |stat )?/proc/sys/net/(?:netfilter/(nf_conntrack)|(bridge))\S*(?:: no such file.*| does not exist)'
    harm: critical
    means: The kernel module for it is not loaded.
    check: '`modprobe -a nf_conntrack br_netfilter` on the node'
    examples: 'open /proc/sys/net/netfilter/nf_conntrack_max: no such file or directory'
    counterexamples: 'open /proc/sys/net/ipv4/a: no such file or directory'

  - id: no-pod-address
    reason: no IP addresses available|range is full
    harm: major
    means: No IP address is free.
    check: The size of that range, and leaked addresses in /var/lib/cni/networks on the node
    examples: 'failed to allocate for range 0: no IP addresses available in range set'
    counterexamples: assigned an IP address

  - id: no-vpc-address
    reason: failed to assign an IP address
    harm: major
    means: The VPC CNI gave the pod no address.
    check: The subnet's free addresses, and /var/log/aws-routed-eni/ipamd.log on the node
    fingerprint: no-pod-address
    examples: 'add cmd: failed to assign an IP address to container'
    counterexamples: assigned an IP address

  - id: no-pod-cidr
    reason: pod cidr not assigned|doesn't contain "[\d./]+" PodCIDR|required IPv\d PodCIDR not available
    harm: major
    conditions: [noPodCidr]
    headline: '{who} {cannot} use the node''s pod CIDR'
    means: The node has no pod CIDR, or not the one that the network plugin expects.
    check: '`kubectl get nodes -o custom-columns=NAME:.metadata.name,CIDR:.spec.podCIDR`'
    examples: node "n1" pod cidr not assigned
    counterexamples: pod cidr assigned

  - id: stale-bridge
    reason: '"?(\w+)"? already has an IP address different from'
    harm: major
    means: The bridge still has the address of an earlier network.
    check: '`ip link delete {1}` on the node; the plugin makes it again'
    examples: '"cni0" already has an IP address different from 10.244.1.1/24'
    counterexamples: '"cni0" has an IP address'

  - id: cni-missing
    reason: failed to find plugin "([\w-]+)"|/run/(flannel)/subnet\.env.*|/var/lib/(calico)/nodename.*|unable to connect to (Cilium).*
    harm: major
    transient: true
    means: The CNI plugin is not installed or not running.
    check: '`ls /opt/cni/bin` on the node, and that plugin''s pod there'
    examples: failed to find plugin "bridge" in path [/opt/cni/bin]
    counterexamples: found plugin "bridge"

  - id: machine-stopped
    reason: not running container|get port \d+ for .*index out of range|[Cc]ontainer \S+ is not running(?=.*ssh)
    harm: critical
    means: The node's container is not running.
    check: '`docker ps -a`, and `docker logs` of that container'
    examples: unable to inspect a not running container to get SSH port
    counterexamples: the container is running

  - id: pleg
    reason: '(?:PLEG is not healthy: )?pleg was last seen active|container runtime is down'
    harm: critical
    scope: node
    conditions: [runtimeUnreachable, runtimeSilent]
    transient: true
    headline: the container runtime [does|did] not answer the kubelet( on {nodes})
    check: '`crictl ps` and `uptime` on the node'
    examples: 'PLEG is not healthy: pleg was last seen active 3m5s ago'
    counterexamples: pleg has yet to be successful

  - id: overload
    reason: '^"Load average" load=([\d.]+)(?: cpus=(\d+))?'
    harm: critical
    scope: node
    conditions: [overload]
    tolerable: true
    headline: '{nodes} [is|was] overloaded(: load average {1})( on {2} CPUs)'
    check: '`top` on the node'
    examples: '"Load average" load=40 cpus=2'
    counterexamples: the load balancer is ready

  - id: slow-housekeeping
    reason: Housekeeping took longer.*
    harm: major
    scope: node
    slowness: true
    headline: the kubelet's housekeeping [is|was] slow( on {nodes})
    check: '`uptime` and `iostat -x 1` on the node'
    examples: '"Housekeeping took longer than expected" actual="3s"'
    counterexamples: Start housekeeping

  - id: oom-kill
    reason: 'Killed process \d+ \(([^)]+)\)|OOMKilled|System OOM|SystemOOM|runtime: out of memory|cannot allocate memory'
    harm: major
    conditions: [outOfMemory]
    headline: ({1} was OOM-killed|memory ran out)
    check: Its memory limit, and `free -m` on the node
    examples: Killed process 7 (etcd) total-vm:9kB
    counterexamples: Setting oom_score_adj to -999

  - id: disk-pressure
    reason: 'type="DiskPressure".*|low on resource: ephemeral|(?:reclaim|Attempting to reclaim).{1,20}(?:ephemeral-storage|nodefs|imagefs|inodes)|condition: \[DiskPressure'
    harm: critical
    scope: node
    conditions: [nodePressure]
    headline: '{nodes} [is|was] short of disk space (DiskPressure)'
    means: The kubelet evicts pods until there is room.
    check: '`df -h` and `df -i` on the node'
    examples: '"Eviction manager: attempting to reclaim" resourceName="ephemeral-storage"'
    counterexamples: '"Eviction manager: attempting to reclaim" resourceName="memory"'

  - id: images-not-freed
    reason: garbage collect required amount|FreeDiskSpaceFailed|Insufficient free disk space on the node's image filesystem \((\d+%).*
    harm: critical
    scope: node
    conditions: [nodePressure]
    headline: the disk( of {nodes}) [is|was] nearly full(, at {1})
    means: Deleting unused images does not free enough.
    check: '`df -h` and `du -xh -d2 /var` on the node'
    examples: failed to garbage collect required amount of images
    counterexamples: Image garbage collection succeeded

  - id: memory-pressure
    reason: 'type="(?:Memory|PID)Pressure".*|low on resource: (?:memory|pids)|reclaim.{1,20}(?:memory|pids)|condition: \[(?:Memory|PID)Pressure'
    harm: critical
    scope: node
    conditions: [nodePressure]
    headline: '{nodes} [is|was] short of memory or process ids'
    means: The kubelet evicts pods until there is room.
    check: '`kubectl top pods -A --sort-by=memory`'
    examples: 'The node was low on resource: memory'
    counterexamples: 'The node was low on resource: ephemeral-storage'

  - id: node-not-ready
    reason: '^"Node condition".* type="Ready"|stopped posting node status|Node is (?:NotReady|unresponsive)|Node became not ready|status is now: NodeNotReady|"NodeNotReady" .*Node is not ready|all Nodes are not-Ready'
    harm: critical
    scope: node
    conditions: [nodeNotReady]
    transient: true
    graceSeconds: 60
    loggedOnce: true
    headline: '{nodes} [is|was] NotReady'
    check:
      - '`kubectl describe node {node}`, and `journalctl -u kubelet` there'
      - '`kubectl get nodes`, and `journalctl -u kubelet` on that node'
    examples: '"Node condition" node="n1" type="Ready" status="Unknown"'
    counterexamples: 'status is now: NodeReady'

  - id: node-unknown
    reason: \bnodes? "[^"]+" not found|nodes have not yet been read|node not synced
    harm: minor
    conditions: [nodeUnknown]
    transient: true
    means: The node is not registered.
    headline: '{who} [finds|found] no Node of its name'
    check: The earlier lines of the kubelet's log, for why it could not register
    examples: node "n1" not found
    counterexamples: pods "n1" not found

  - id: node-address
    reason: 'node IP: "?([\da-f.:]+)"? not found in the host'
    harm: critical
    means: That IP is on none of the node's interfaces.
    check: '--node-ip, against `ip address`'
    examples: 'node IP: "10.0.0.9" not found in the host''s network interfaces'
    counterexamples: 'Using node IP: "10.0.0.9"'

  - id: no-default-route
    reason: '[Uu]nable to find default route|no default routes found'
    harm: critical
    check: '`ip route`; or name the interface or address to use'
    examples: no default routes found in "/proc/net/route"
    counterexamples: Found the default route

  - id: no-instance
    reason: instance not found|failed to get instance metadata|cloud provider could not be initialized
    harm: major
    transient: true
    means: The cloud provider cannot find or describe the machine.
    check: The node's name and providerID, against the cloud's list of machines
    examples: 'failed to get external ID from cloud provider: instance not found'
    counterexamples: instance found

  - id: no-overlay
    reason: (?:snapshotter cannot be enabled|failed to mount overlay).*|filesystem on \S+ not supported as upperdir|does not support d_type
    harm: critical
    means: overlayfs does not work on that file system.
    check: '`df -T` on the runtime''s data directory, or use another snapshotter'
    examples: '"overlayfs" snapshotter cannot be enabled for "/data"'
    counterexamples: using the "overlayfs" snapshotter

  - id: unit-fails
    reason: \b(kubelet|containerd|docker|cri-docker|crio|etcd|k3s[\w-]*|rke2-\w+|kube-[\w-]+)\.service:? (?:Failed with result|[Mm]ain process exited, code=\w+, status=(?!0)|start operation timed out|entered failed state|Start request repeated|Scheduled restart job, restart counter is at (?:[5-9]|\d\d)|failed\b)|Job for ([\w-]+)\.service failed|^"Unit status" unit="([\w.@-]+)
    harm: critical
    scope: node
    conditions: [unitFails]
    transient: true
    headline: the service {1} [is failing|failed] under systemd( on {nodes})
    check: '`journalctl -u {1}`, just before each exit'
    examples: 'kubelet.service: Failed with result ''exit-code''.'
    counterexamples: 'kubelet.service: Main process exited, code=exited, status=0/SUCCESS'

  - id: node-stays
    reason: '[Nn]ode \S+ cannot be removed: .*'
    harm: none
    means: The autoscaler says why it keeps that node.
    examples: 'node n1 cannot be removed: odd'
    counterexamples: node n1 may be removed
