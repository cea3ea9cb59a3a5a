# The errors of the operating system, of DNS and of connections.
rules:
  - id: map-full
    reason: update map .{0,300}no space left on device
    harm: major
    means: An eBPF map is full, and no disk.
    check: '`bpftool map show` on that node, for its max_entries'
    examples: 'update map cilium_a: no space left on device'
    counterexamples: 'update mapping file: no space left on device'

  - id: disk-full
    reason: no space left on device(?<!(?:inotify|watch).{0,300})|disk quota exceeded
    harm: critical
    scope: node
    conditions: [diskFull]
    headline: a disk [is|was] full( on {nodes})
    check: '`df -h` and `df -i` on that machine'
    examples: 'write /var/lib/a: no space left on device'
    counterexamples: 'inotify_add_watch /a: no space left on device'

  - id: cgroup-limit
    reason: '/sys/fs/cgroup/\S*: (?:no space left on device|cannot allocate memory)'
    harm: critical
    means: The kernel has no more cgroups to give, as after a leak. No disk is involved.
    check: '`cat /proc/cgroups` on the node; a reboot frees them'
    examples: 'mkdir /sys/fs/cgroup/memory/a: no space left on device'
    counterexamples: 'mkdir /var/lib/a: no space left on device'

  - id: keyring-quota
    reason: 'session key: disk quota exceeded'
    harm: critical
    means: The kernel's quota of keys is used up, so the container gets no keyring.
    check: '`sysctl kernel.keys.maxkeys kernel.keys.maxbytes`, against /proc/key-users'
    examples: 'unable to create session key: disk quota exceeded'
    counterexamples: 'write /home/a: disk quota exceeded'

  - id: file-limit
    reason: too many open files|no space left on device
    harm: critical
    means: A limit on open files or inotify watches is reached.
    check: '`sysctl fs.inotify.max_user_instances fs.inotify.max_user_watches` and `ulimit -n`'
    headline: '{who} {cannot} open more files or watches'
    examples: 'inotify_init: too many open files'
    counterexamples: too many requests

  - id: disk-error
    reason: input/output error|structure needs cleaning
    harm: critical
    conditions: [diskFull]
    means: The disk, the volume or the server of a network filesystem is failing.
    check: '`dmesg --level=err,warn` on that machine'
    headline: '{who} [gets|got] I/O errors'
    examples: 'read /var/lib/a: input/output error'
    counterexamples: 'read tcp 10.0.0.1:1: i/o timeout'

  - id: read-only
    reason: '(?:([^\s":]*/[^\s":]+): )?read-only file system'
    harm: major
    commonplace: true
    check:
      - '`findmnt --target {1}`, and `dmesg` for a remount after disk errors'
      - '`findmnt`, and `dmesg` for a remount after disk errors'
    headline: '{who} {cannot} write (to {1}|to its disk)'
    examples: 'mkdir /a: read-only file system'
    counterexamples: opened the database read-only

  - id: thread-limit
    reason: failed to create new OS thread|fork/exec \S+ resource temporarily unavailable
    harm: critical
    means: The limit of processes is reached.
    check: '`ps -eLf` on the node, against the kubelet''s podPidsLimit and `sysctl kernel.pid_max`'
    headline: '{who} {cannot} start a thread or process'
    examples: 'runtime: failed to create new OS thread'
    counterexamples: 'read: resource temporarily unavailable'

  - id: dns
    reason: 'lookup (?!failed:|errors:)([\w.-]*\w)(?: on \S+)?: .*|no such host|[Cc]ould not resolve host'
    harm: major
    connection: failed
    transient: true
    means: The name does not resolve in DNS.
    check:
      - '`nslookup {1}` from where it runs'
      - /etc/resolv.conf where it runs
    headline: '{who} {cannot} resolve (the name {1}|a name)'
    examples: 'dial tcp: lookup a.example on 10.0.0.2:53: no such host'
    counterexamples: 'lookup failed: unknown account'

  - id: no-socket
    reason: 'connect: no such file or directory'
    harm: major
    connection: failed
    transient: true
    check: '`ls -l {address}`, and whether its server runs'
    examples: 'dial unix /run/a.sock: connect: no such file or directory'
    counterexamples: 'open /etc/a.key: no such file or directory'

  - id: refused
    reason: '[Cc]onnection refused|actively refused|connection to the server \S+ was refused|Cannot connect to the Docker daemon|docker daemon is not running.*|open \S+pipe/docker\w+: The system cannot find.*'
    harm: major
    connection: refused
    transient: true
    check: '`nc -vz {host} {port}` from where it runs'
    examples: 'dial tcp 10.0.0.1:443: connect: connection refused'
    counterexamples: the request was refused by a policy

  - id: no-route
    reason: no route to host|network is unreachable|host is down
    harm: major
    connection: failed
    transient: true
    check: '`ip route get {host}` where it runs, and any firewall on the way'
    examples: 'dial tcp 10.0.0.1:443: connect: no route to host'
    counterexamples: adding a route to host n1

  - id: socket-forbidden
    reason: 'dial unix (\S{1,200}): connect: permission denied'
    harm: major
    connection: failed
    means: The user may not open the socket.
    check: '`ls -l {1}`, against `id`'
    examples: 'dial unix /run/docker.sock: connect: permission denied'
    counterexamples: 'dial tcp 10.0.0.1:443: connect: permission denied'

  - id: connection-forbidden
    reason: '(?<!dial unix \S{1,200} )connect: (?:permission denied|operation not permitted)'
    harm: major
    connection: failed
    transient: true
    means: A firewall or a route on this machine forbids the connection.
    check: '`ip route get {host}`, and the machine''s firewall rules and network policies'
    examples: 'dial tcp 10.0.0.1:443: connect: permission denied'
    counterexamples: 'dial unix /run/a.sock: connect: permission denied'

  - id: proxy-refuses
    reason: 'https://[^\s"]+"?: (?:Forbidden|Proxy Authentication Required)(?:"|$)'
    harm: major
    connection: failed
    means: An HTTP proxy on the way refused it.
    check: HTTPS_PROXY and NO_PROXY in that process's environment
    examples: 'Get "https://10.0.0.1/x": Forbidden'
    counterexamples: 'Get "https://10.0.0.1/x": EOF'

  - id: no-tunnel
    reason: No agent available|no tunnels available|failed to find Session for client
    harm: major
    connection: failed
    transient: true
    means: No konnectivity agent or tunnel connects the apiserver to the nodes.
    check: '`kubectl get pods -n kube-system -o wide`, for the konnectivity or tunnel agents'
    examples: 'error dialing backend: No agent available'
    counterexamples: 'error dialing backend: EOF'

  - id: egress-proxy-error
    reason: proxy error from \S+ while dialing (\S+), code .*
    harm: major
    transient: true
    headline: '{who} {cannot} reach {1} through its egress proxy'
    means: The proxy answered. It has no tunnel to that node, or nothing answers at the tunnel's end.
    check: The log of that node's konnectivity, k3s or rke2 agent, and whether the node or pod at {1} is up
    examples: 'proxy error from 127.0.0.1:6443 while dialing 10.0.0.5:10250, code 502: 502 Bad Gateway'
    counterexamples: 'error dialing backend: EOF'

  - id: no-answer
    reason: i/o timeout|TLS handshake timeout|connection timed out|Client\.Timeout exceeded|client connection lost|request canceled while waiting|(?:https?://\S+|handshake failed:|connect endpoint .*|Error while dialing.*) (?:context )?deadline exceeded
    harm: major
    connection: timeout
    transient: true
    check: '`nc -vz {host} {port}` from where it runs; if that works, the load on the other side'
    examples: 'Get "https://10.0.0.1:443/x": dial tcp 10.0.0.1:443: i/o timeout'
    counterexamples: context deadline exceeded

  - id: no-file
    reason: '(?:open|stat|read|file|directory) "?([^\s":]*/[^\s":]+)"?.{0,20}: no such file(?: or directory)?|no such file or directory|cannot find the (?:file|path)'
    harm: major
    transient: true
    commonplace: true
    check: '`ls -l {1}` on the host, and in the container if it is mounted'
    headline: '{who} {cannot} find (the file {1}|a file)'
    examples: 'open /etc/a.key: no such file or directory'
    counterexamples: 'dial unix /run/a.sock: connect: no such file or directory'

  - id: permission
    reason: '(?:([^\s":]*/[^\s":]+): )?(?:(?<!etcdserver: |auth: )permission denied|operation not permitted)'
    harm: major
    commonplace: true
    check: '`ls -ld {1}`, against the user of the process; then SELinux or AppArmor'
    headline: '{who} [is|was] denied access( to {1})'
    examples: 'open /etc/a.key: permission denied'
    counterexamples: 'etcdserver: permission denied'

  - id: no-ipv6-tables
    reason: can't initialize (ip6tables) table .(\w+).*
    harm: major
    commonplace: true
    tolerable: true
    means: The kernel lacks that IPv6 table. A cluster on IPv4 alone does not need it.
    check: '`modprobe ip6table_{2}` on the node'
    examples: 'error creating chain: exit status 3: ip6tables v1.8.9 (legacy): can''t initialize ip6tables table `nat'''
    counterexamples: 'ip6tables-restore v1.8.9: unknown option'

  - id: ipv6-rules
    reason: ip6tables(?:-restore)? v\d(?!.*can't initialize).*
    harm: major
    commonplace: true
    tolerable: true
    means: A cluster on IPv4 alone does not need ip6tables.
    check: '`ip6tables -t nat -L` on the node'
    examples: 'ip6tables-restore v1.8.9: unknown option'
    counterexamples: 'iptables-restore v1.8.9: exit status 2'

  - id: iptables-locked
    reason: holding the xtables lock.*
    harm: major
    transient: true
    check: '`lslocks` on the node, for who holds /run/xtables.lock'
    headline: '{who} {cannot} get the iptables lock'
    examples: Another app is currently holding the xtables lock
    counterexamples: acquired the xtables lock

  - id: iptables
    reason: ip6?tables(?:-restore)?.{0,200}(?:exit status|[Ff]ailed|not found|does not exist)|Failed to execute iptables
    harm: major
    commonplace: true
    check: '`iptables --version` on the node and in the pod: both must be legacy or both nf_tables'
    examples: '"Failed to execute iptables-restore" err="exit status 2"'
    counterexamples: Using iptables Proxier

  - id: no-buffer-space
    reason: no buffer space available
    harm: critical
    headline: '{who} [is|was] out of network buffers'
    means: The kernel has no socket buffer or neighbour entry to give.
    check: '`cat /proc/net/sockstat` and `dmesg` on that machine'
    examples: 'write tcp 10.0.0.1:6443->10.0.0.2:1: write: no buffer space available'
    counterexamples: the buffer has space available

  - id: pod-task-canceled
    reason: (?:[Pp]ull|[Ss]andbox|Mount|StartContainer).{0,600}context canceled
    harm: minor
    transient: true
    means: It was cut off, as when it takes longer than the kubelet allows.
    fingerprint: canceled
    examples: 'Failed to pull image "a": rpc error: code = Canceled desc = context canceled'
    counterexamples: 'failed to list *v1.Pod: context canceled'

  - id: metric-registered-twice
    reason: duplicate metrics collector registration attempted
    harm: none
    examples: 'failed to register depth metric a: duplicate metrics collector registration attempted'
    counterexamples: 'failed to register depth metric a: odd'

  - id: no-cloud-provider
    reason: no cloud provider provided.*
    harm: none
    examples: 'failed to start cloud node lifecycle controller: no cloud provider provided'
    counterexamples: 'cloud provider could not be initialized: odd'

  - id: canceled
    reason: 'context canceled|operation was canceled|use of closed network|http: Server closed|broken pipe|stream closed|client disconnected|stream ID \d+; CANCEL'
    harm: none
    examples:
      - 'write tcp 10.0.0.1:1->10.0.0.2:2: write: broken pipe'
      - 'stream error: stream ID 7; CANCEL'
    counterexamples: context deadline exceeded

  - id: closed
    reason: connection reset by peer|\bEOF\b|GOAWAY|transport is closing|code = Unavailable
    harm: minor
    connection: failed
    transient: true
    check: The other side's log at that time
    examples: 'Get "https://10.0.0.1/x": EOF'
    counterexamples: 'connect: connection refused'

  - id: cache-not-synced
    reason: (?:waiting|wait) for .{0,60}caches? to (?:be )?sync|failed to sync \w+ cache
    harm: major
    conditions: [cacheStuck]
    transient: true
    check: '`klog-lens filter ''"failed to list"''` on this log'
    examples: timed out waiting for cache to be synced
    counterexamples: Caches are synced

  - id: timeout
    reason: '[Dd]eadline ?[Ee]xceeded|timed out|Timeout: |Handler timeout|in the time allotted|operation timeout'
    harm: minor
    conditions: [sideEffect]
    transient: true
    examples: context deadline exceeded
    counterexamples: set the timeout to 30s
