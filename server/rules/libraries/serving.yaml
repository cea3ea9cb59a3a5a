# How any component starts, serves and stops.
rules:
  - id: verbose-flag
    message: 'FLAG: --'
    where: '^FLAG: --v="(?:[2-9]|\d\d)'
    effect: verbose
    examples: 'FLAG: --v="2"'
    counterexamples: 'FLAG: --v="1"'

  - id: flag
    message: 'FLAG: --'
    effect: flag
    examples: 'FLAG: --v="1"'
    counterexamples: 'FLAG: --v="2"'

  - id: self-signed-certificate
    message: Generated self-signed cert in-memory
    effect: flag
    examples: Generated self-signed cert in-memory
    counterexamples: Generated a new key

  - id: watch-starts
    message:
      - Starting watch
      - WatchList initial events sent
    effect: namesRequest
    examples: '"Starting watch" path="/api/v1/pods" audit-ID="a1"'
    counterexamples: Starting workers

  - id: version
    message: 'Version: v'
    subject: \b(v\d+\.\d+[\w.+-]*)
    effect: version
    headline: Version {subject}
    examples: 'Version: v1.28.13'
    counterexamples: 'Go Version: go1.22'

  - id: serving-certificate-controller
    message:
      - Starting controller" name="serving-cert
      - Starting serving-cert
    opens: listening
    examples: '"Starting controller" name="serving-cert::a.crt::a.key"'
    counterexamples: '"Starting controller" name="client-ca::a.crt"'

  - id: serving
    message: 'Serving securely on '
    subject: ' on (\S+)'
    effect: serves
    opens: listening
    then: cacheSync
    headline: Serving securely on {subject}
    means: 'The port is open. That is not readiness: caches and bootstrap objects come next.'
    examples: Serving securely on [::]:6443
    counterexamples: Serving insecurely on :8080

  - id: shutdown-event
    message: '[graceful-termination] shutdown event'
    subject: name="(\w+)
    opens: shutdown
    headline: '{subject}'
    examples: '"[graceful-termination] shutdown event" name="ShutdownInitiated"'
    counterexamples: '[graceful-termination] waiting for shutdown to be initiated'

  - id: watches-not-drained
    message: '[graceful-termination] not going to wait for active watch'
    conditions: [leavesWatchesOpen]
    opens: shutdown
    headline: Watches are left open
    means: It does not end open watches, so its HTTP server waits for them until --request-timeout is up.
    check: Set --shutdown-watch-termination-grace-period, or --shutdown-send-retry-after
    examples: '[graceful-termination] not going to wait for active watch request(s) to drain'
    counterexamples: '[graceful-termination] in-flight non long-running request(s) have drained'

  - id: stopped-listening
    message: 'Stopped listening on '
    opens: shutdown
    headline: Stopped listening
    conditions: [drains]
    means: An apiserver then waits for open requests and watches, for up to --request-timeout.
    check: Set --shutdown-watch-termination-grace-period, or --shutdown-send-retry-after
    examples: Stopped listening on [::]:6443
    counterexamples: Stopped the controller

  - id: connections-outlasted-shutdown
    message: 'Failed to shutdown server: context deadline exceeded'
    conditions: [leavesWatchesOpen]
    opens: shutdown
    headline: Gave up on open connections
    means: Requests were still open when the time to shut down was up. These are usually watches.
    check: Set --shutdown-watch-termination-grace-period, or --shutdown-send-retry-after
    examples: 'Failed to shutdown server: context deadline exceeded'
    counterexamples: 'Failed to shutdown server: odd'

  - id: exiting
    message:
      - Requested to terminate, exiting
      - Received SIGTERM, exiting gracefully
      - '[graceful-termination] apiserver is exiting'
      - '[graceful-termination] secure server is exiting'
    opens: shutdown
    headline: Exiting
    examples: '"Requested to terminate, exiting"'
    counterexamples: Requested a certificate

  - id: request-unauthenticated
    message: Unable to authenticate the request
    subject: '(?:err="|an error: )\[?((?:x509: |verifying cert)?[A-Za-z][A-Za-z ,]{0,80})'
    harm: critical
    effect: unauthenticated
    means: The request got a 401.
    check: '`klog-lens stats --where status:401 --by client` on the audit log, for who sends it'
    examples: '"Unable to authenticate the request" err="invalid bearer token"'
    counterexamples: Authenticated the request

  - id: auth-webhook-failed
    message:
      - Failed to make webhook authenticator request
      - Failed to make webhook authorizer request
    harm: critical
    headline: the external auth service was unreachable
    means: Requests that depend on it are refused.
    check: The webhook's own log. Its address is in the kubeconfig that the apiserver's webhook flags or --authorization-config name
    examples: 'Failed to make webhook authorizer request: Post "https://auth:443": connection refused'
    counterexamples: Made a webhook authorizer request

  - id: post-start-hook-failed
    message: 'PostStartHook '
    where: '" failed: '
    harm: critical
    fatal: true
    means: Bootstrap did not finish in time, usually because etcd was slow or gone.
    check: '`etcdctl endpoint status --cluster -w table`, and etcd''s log at that time'
    examples: 'PostStartHook "rbac/bootstrap-roles" failed: unable to initialize roles: timed out'
    counterexamples: PostStartHook "a" finished

  - id: operator-exits
    message:
      - unable to start manager
      - problem running manager
      - unable to create controller
    harm: critical
    fatal: true
    means: An operator exits after this.
    examples: '"problem running manager" error="odd"'
    counterexamples: starting manager

  - id: command-failed
    message: command failed
    where: ^"?command failed
    harm: critical
    fatal: true
    means: The process gave up.
    examples: '"command failed" err="context deadline exceeded"'
    counterexamples: the exec command failed

  - id: health-check-failed
    message:
      - poststarthook/
      - informer-sync
      - autoregister-completion
      - etcd
      - kms-provider
      - shutdown
    where: '^\S+ check failed: \w+z'
    harm: minor
    transient: true
    headline: a health check failed
    means: Normal during bring-up and shutdown.
    check: '`kubectl get --raw ''/readyz?verbose''`'
    examples: 'etcd,etcd-readiness check failed: readyz'
    counterexamples: etcd check passed

  - id: watcher-left
    message:
      - unable to encode watch object
      - Failed to encode watch event
      - Failed to flush watch response
      - Failed to close watch response writer
    where: stream closed|client disconnected|broken pipe|connection reset|connection timed out|i/o timeout|no route to host
    harm: none
    means: The watcher hung up, or its machine went away.
    examples:
      - 'unable to encode watch object *v1.WatchEvent: http2: stream closed (&streaming.encoderWithAllocator{})'
      - '"Failed to encode watch event" err="write: connection reset by peer"'
    counterexamples: 'unable to encode watch object *v1.Pod: odd'

  - id: stream-ended
    message:
      - Error proxying data from
      - 'Error on socket receive: '
      - error encountered while streaming results via websocket
    harm: none
    means: An exec, attach, port-forward or log stream ended abruptly.
    check: The network, but only if users lose connections
    examples: 'Error proxying data from client to backend: write tcp 10.0.0.1:4321->10.0.0.2:10250: write: broken pipe'
    counterexamples: Proxying data from client to backend
