component: rke2
rules:
  - id: rke2-version
    message: 'Starting rke2 '
    subject: \b(v\d+\.\d+[\w.+-]*)
    effect: version
    headline: Version {subject}
    examples: Starting rke2 v1.30.4+rke2r1 (9517eea5)
    counterexamples: Starting etcd for rke2

  - id: rke2-up
    message:
      - rke2 is up and running
      - rke2 agent is up and running
    opens: running
    resolves: [awaitsServer]
    headline: Up
    examples: rke2 is up and running
    counterexamples: rke2 is starting
