component: containerd
rules:
  - id: containerd-version
    message: starting containerd
    subject: ' version="?([\w.+-]+)'
    effect: version
    headline: Version {subject}
    examples: '"starting containerd" revision=c507a02 version=v2.0.2'
    counterexamples: '"starting signal loop"'

  - id: containerd-up
    message: containerd successfully booted
    opens: running
    headline: Up
    examples: containerd successfully booted in 0.1s
    counterexamples: containerd is booting

  - id: containerd-stops
    message: Stop CRI service
    opens: shutdown
    examples: Stop CRI service
    counterexamples: Start CRI service

  - id: shim-cannot-watch-cgroup
    message: loading cgroup for
    harm: none
    means: The shim will not see that container's OOM kills. The container runs.
    examples: '"loading cgroup for 7" error="cgroups: cannot find cgroup mount destination"'
    counterexamples: loading plugin for cgroups

  - id: image-pulled
    message: PullImage
    where: returns image reference
    subject: 'PullImage \\?"([^"\\@]+)'
    resolves: [pullFails]
    examples: 'PullImage "a/b:1" returns image reference "sha256:0a"'
    counterexamples: 'PullImage "a/b:1" failed'

  - id: cri-serves
    message: Start event monitor
    resolves: [runtimeUnreachable]
    examples: Start event monitor
    counterexamples: Event monitor stopped
