# The agent that k3s and RKE2 share.
rules:
  - id: agent-waits-for-server
    message:
      - Waiting to retrieve agent configuration
      - Waiting to retrieve kube-proxy configuration
    harm: major
    conditions: [awaitsServer]
    transient: true
    headline: the node waits for its server, which is not ready
    means: The server answers once its datastore and its apiserver are up.
    check: The logs of etcd and the apiserver on the server, and the node's token and server address
    examples: 'Waiting to retrieve agent configuration; server is not ready: 503 Service Unavailable'
    counterexamples: Retrieved agent configuration
