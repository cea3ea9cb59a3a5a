# What shows that something works again.
rules:
  - id: pod-started
    message:
      - Observed pod startup duration
      - Event" type="Normal" reason="Started"
    resolves: [podFails, pullFails, unscheduled]
    examples: '"Observed pod startup duration" pod="shop/cart"'
    counterexamples: '"Event" type="Normal" reason="Pulling"'

  - id: pod-scheduled
    message:
      - Successfully bound pod to node
      - Event" type="Normal" reason="Scheduled"
    resolves: [unscheduled]
    examples: '"Successfully bound pod to node" pod="shop/cart" node="n1"'
    counterexamples: '"Attempting to bind pod to node"'

  - id: pod-deleted
    message:
      - SyncLoop DELETE
      - SyncLoop REMOVE
      - SyncLoop (DELETE
      - SyncLoop (REMOVE
      - Cleaned up orphaned pod volumes dir
      - Event" type="Normal" reason="SuccessfulDelete"
    resolves: [podFails, pullFails, unscheduled, crashLoop, probeFails]
    means: The pod was deleted.
    examples: '"SyncLoop DELETE" source="api" pods=["shop/cart"]'
    counterexamples: '"SyncLoop ADD" source="api"'

  - id: node-ready
    message:
      - Recording event message for node
      - Event" type="Normal"
      - Event occurred
      - Event(v1.ObjectReference
    where: \bNodeReady\b
    resolves: [apiserverUnreachable, apiserverUnhealthy, refused, unauthorized, cannotRegister, nodeUnknown, lease, nodeNotReady, noPodNetwork, runtimeUnreachable, unitFails]
    examples: '"Recording event message for node" node="n1" event="NodeReady"'
    counterexamples: '"Recording event message for node" node="n1" event="NodeNotReady"'

  - id: some-nodes-ready
    message: Controller detected that some Nodes are Ready
    resolves: [nodeNotReady]
    examples: '"Controller detected that some Nodes are Ready. Exiting master disruption mode"'
    counterexamples: '"Controller detected that all Nodes are not-Ready"'

  - id: pod-cidr-received
    message: Received own node information from API server
    resolves: [noPodCidr]
    examples: '"Received own node information from API server" nodeName=n1'
    counterexamples: '"Waiting for k8s node information"'

  - id: node-drained
    message: node/
    where: ' drained$'
    resolves: [cannotDrain]
    examples: node/n1 drained
    counterexamples: node/n1 cordoned
