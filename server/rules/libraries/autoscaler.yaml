# The cluster autoscaler, which each provider builds under its own name.
rules:
  - id: no-expansion
    message: No expansion options
    harm: major
    conditions: [cannotScaleUp]
    transient: true
    headline: the autoscaler {cannot} add a node for pending pods
    check: Its lines just above, for why it skips each node group
    examples: No expansion options
    counterexamples: Best option to resize

  - id: no-pod-waits
    message: No unschedulable pods
    resolves: [cannotScaleUp]
    examples: No unschedulable pods
    counterexamples: Pod a/b is unschedulable
