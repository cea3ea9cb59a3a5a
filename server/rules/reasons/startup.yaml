# Why a program does not start: its flags, its files and its machine.
rules:
  - id: feature-gate
    reason: '(?:flag|err|rror|fail).*(?:unrecognized feature gate: |cannot set feature gate )(\w+)'
    harm: critical
    means: This release has removed or locked that feature gate.
    check: Remove {1} from --feature-gates
    examples: 'invalid argument "A=true" for "--feature-gates" flag: unrecognized feature gate: A'
    counterexamples: 'feature gates: {map[A:true]}'

  - id: unknown-flag
    reason: 'unknown (?:shorthand )?flag: (\S*\w)|flag provided but not defined: (\S*\w)'
    harm: critical
    check: '{1} in its manifest or unit, against this release''s --help'
    examples: 'Error: unknown flag: --fast'
    counterexamples: Flag --fast has been deprecated

  - id: bad-flag
    reason: invalid (?:argument|value) ".*" for (?:flag )?"?(-[\w-]+)(?!.*feature gate).*|(--[\w-]+) (?:must be|is required|is not|can ?not|should|requires)|([\w-]+) is a required flag|(enable-admission-plugins) plugin
    harm: critical
    check: '{1} in its manifest or unit, against this release''s --help'
    examples: '--etcd-servers must be specified'
    counterexamples: 'FLAG: --etcd-servers="[]"'

  - id: kubelet-certificate-expired
    reason: existing bootstrap client certificate.* is expired
    harm: critical
    scope: node
    conditions: [blocker]
    headline: the kubelet's client certificate has expired( on {nodes})
    means: A kubelet cannot renew a certificate that has already run out.
    check: Make a new kubelet.conf with `kubeadm kubeconfig user`, or join the node again
    examples: 'part of the existing bootstrap client certificate is expired: 2025-01-01'
    counterexamples: Certificate rotation is enabled

  - id: no-kubelet-credentials
    reason: unable to load bootstrap kubeconfig.*
    harm: critical
    conditions: [cannotRegister]
    means: It has no valid client certificate, and no bootstrap kubeconfig with which to get one.
    check: '`openssl x509 -noout -dates -in /var/lib/kubelet/pki/kubelet-client-current.pem` on the node'
    examples: 'unable to load bootstrap kubeconfig: stat /etc/a.conf: no such file or directory'
    counterexamples: Using bootstrap kubeconfig to generate a client certificate

  - id: kernel-flag
    reason: 'invalid kernel flag: ([\w/]+)'
    harm: critical
    means: '--protect-kernel-defaults demands another kernel setting.'
    check: '`sysctl {1}` on the node'
    examples: 'invalid kernel flag: vm/overcommit_memory, expected value: 1'
    counterexamples: 'Updating kernel flag: vm/overcommit_memory'

  - id: swap-on
    reason: swap on is not supported
    harm: critical
    check: '`swapoff -a` on the node, or failSwapOn: false in the kubelet''s configuration'
    examples: running with swap on is not supported, please disable swap
    counterexamples: Swap is on, and allowed

  - id: cgroup-driver
    reason: 'driver: "(\w+)" is different from docker cgroup driver: "(\w+)"|expected cgroupsPath to be of format'
    harm: critical
    means: The kubelet and the container runtime must use one cgroup driver.
    check: cgroupDriver in /var/lib/kubelet/config.yaml, against the runtime's
    examples: 'kubelet cgroup driver: "cgroupfs" is different from docker cgroup driver: "systemd"'
    counterexamples: Setting cgroupDriver to systemd

  - id: cgroup-v1
    reason: not run on a host using cgroup v\d|cgroup v\d support is (?:unsupported|disabled)
    harm: critical
    check: 'Boot the host with cgroup v2, or set failCgroupV1: false in the kubelet''s configuration'
    examples: kubelet is configured to not run on a host using cgroup v1
    counterexamples: cgroup v1 support is in maintenance mode

  - id: cgroups
    reason: '[Ff]ailed to (?:find (?:memory|cpuset|cpu|pids) cgroup|start ContainerManager.*cgroup(?!.*(?:v1|driver)).*)|[Cc]group subsystem not mounted|missing (?:required )?cgroups|mountpoint for \w+ not found|cgroup .{0,40}has some missing'
    harm: critical
    means: A cgroup controller that it needs is missing or not delegated.
    check: '`cat /proc/cgroups /sys/fs/cgroup/cgroup.controllers` on the node'
    examples: failed to find memory cgroup (v2)
    counterexamples: Creating cgroup /kubepods

  - id: over-reserved
    reason: Expected capacity >= reservation
    harm: critical
    means: More is reserved for the system than the node has.
    check: kubeReserved, systemReserved and evictionHard in the kubelet's configuration
    examples: has a reservation of 4Gi but capacity of 2Gi. Expected capacity >= reservation.
    counterexamples: has a reservation of 1Gi

  - id: docker-version
    reason: client version ([\d.]*\d) is too (?:old|new)(?:\. M\w+ supported API version is ([\d.]*\d))?|docker API version is older
    harm: critical
    means: It and Docker have no API version in common.
    check: '`docker version`'
    examples: client version 1.24 is too old. Minimum supported API version is 1.44
    counterexamples: client version 1.44 is supported

  - id: cri-version
    reason: unknown service runtime\.v
    harm: critical
    means: The container runtime is too old for this CRI, or its CRI plugin is disabled.
    check: '`crictl version`, and disabled_plugins in /etc/containerd/config.toml'
    examples: unknown service runtime.v1.RuntimeService
    counterexamples: unknown service grpc.health.v1.Health

  - id: port-in-use
    reason: '(?::(\d+): bind: )?(?<!that IP, )address already in use|Port (\d+) is in use|(?<!provided )port is already allocated|Only one usage of each socket'
    harm: critical
    check:
      - '`ss -ltnp sport = :{1}` on that machine'
      - '`ss -ltnp` on that machine'
    examples: 'listen tcp 0.0.0.0:6443: bind: address already in use'
    counterexamples: can't create with that IP, address already in use

  - id: address-in-use
    reason: with that IP, address already in use
    harm: critical
    means: Another container has its IP address.
    check: '`docker network inspect minikube`'
    examples: can't create with that IP, address already in use
    counterexamples: 'listen tcp :80: bind: address already in use'

  - id: wrong-address
    reason: '(?:tcp (\S+):\d+: )?bind: cannot assign requested address'
    harm: critical
    means: That address is not one of this machine's. The node's IP may have changed.
    check: '`ip address` on the node'
    examples: 'listen tcp 10.0.0.9:2380: bind: cannot assign requested address'
    counterexamples: 'connect: cannot assign requested address'

  - id: no-kubeconfig
    reason: no configuration has been provided|unable to load in-cluster configuration
    harm: critical
    means: It has no kubeconfig, and is not in a pod.
    check: Its --kubeconfig flag
    examples: 'invalid configuration: no configuration has been provided'
    counterexamples: Using the in-cluster configuration

  - id: stale-checkpoint
    reason: could not restore state from checkpoint.*|checkpoint is corrupted
    harm: critical
    means: Its saved state does not fit its configuration.
    check: Drain the node, and remove the state file that the line names
    examples: 'could not restore state from checkpoint: configured policy differs'
    counterexamples: restored state from checkpoint

  - id: bootstrap-token
    reason: encrypted with different token|token CA hash does not match
    harm: critical
    means: Its token is not the one that the cluster was made with.
    check: On the first server, /var/lib/rancher/k3s/server/token, or the same under rke2
    examples: bootstrap data already found and encrypted with different token
    counterexamples: bootstrap data saved

  - id: bad-syntax
    reason: 'yaml: (?:line \d+|unmarshal)|error converting YAML|strict decoding error|couldn''t parse as pod|(?<![.\w])toml: |invalid character ''.{1,3}'' (?:looking|after)|cannot unmarshal'
    harm: major
    commonplace: true
    examples: 'error converting YAML to JSON: yaml: line 4: did not find expected key'
    counterexamples: 'reading config.yaml: done'

  - id: bug
    reason: '(?:runtime error: |fatal error: |panic: )(?:invalid memory address or )?(nil pointer dereference|index out of range|concurrent map [a-z ]*writes?|assignment to entry in nil map|slice bounds out of range)'
    harm: critical
    means: It is a bug in the program.
    check: The top of the stack below that line, against the known issues of this version
    examples: 'panic: runtime error: invalid memory address or nil pointer dereference'
    counterexamples: '"Observed a panic" panic="odd"'
