# client-go, which every component and operator uses: informers and leader election.
rules:
  - id: caches-populated
    message: Caches populated
    effect: verbose
    examples: '"Caches populated" type="*v1.Pod"'
    counterexamples: Caches are synced for a

  - id: cache-waits
    message: Waiting for caches to sync
    subject: controller="([^"]+)"|sync(?:ed)? for ([^"\n]+)
    effect: cacheWait
    examples: '"Waiting for caches to sync" controller="configmaps"'
    counterexamples: Waiting for informer a

  - id: cache-synced
    message: Caches are synced
    subject: controller="([^"]+)"|sync(?:ed)? for ([^"\n]+)
    effect: cacheSynced
    resolves: [apiserverUnreachable, apiserverUnhealthy, refused, unauthorized, cannotRegister, nodeUnknown, lease]
    examples: Caches are synced for autoregister controller
    counterexamples: Caches populated

  - id: informers-awaited
    message: Waiting" for="cache
    subject: for="([^"]+)"
    effect: cacheWait
    examples: '"Waiting" for="caches"'
    counterexamples: '"Waiting" for="the database"'

  - id: informer-synced
    message: Done waiting" for="cache
    subject: for="([^"]+)"
    effect: cacheSynced
    examples: '"Done waiting" for="caches" instance="*v1.Pod"'
    counterexamples: '"Timed out waiting" for="caches"'

  - id: lease-awaited
    message:
      - attempting to acquire leader lease
      - Attempting to acquire leader lease
    subject: (?:lease|lock)[ =]+"?([\w.-]+/[\w.:-]*\w)|namespaces/([\w.-]+)/leases/([\w.:-]+)
    effect: standsBy
    opens: election
    headline: Waiting for lease {subject}
    means: A standby replica stays here until the leader goes. That is normal.
    examples: attempting to acquire leader lease kube-system/kube-scheduler...
    counterexamples: successfully acquired lease a/b

  - id: lease-acquired
    message:
      - successfully acquired lease
      - Successfully acquired lease
    subject: (?:lease|lock)[ =]+"?([\w.-]+/[\w.:-]*\w)|namespaces/([\w.-]+)/leases/([\w.:-]+)
    effect: leads
    resolves: [apiserverUnreachable, apiserverUnhealthy, refused, unauthorized, cannotRegister, nodeUnknown, lease]
    opens: election
    then: running
    headline: Became leader of {subject}
    examples: '"Successfully acquired lease" lock="kube-system/kube-scheduler"'
    counterexamples: attempting to acquire leader lease a/b...

  - id: warning-event
    message:
      - Event occurred
      - Event(v1.ObjectReference
    where: 'status is now: NodeNotReady|Marking for deletion Pod|type(?:="|: '')Warning'
    harm: major
    means: It recorded an Event that tells of trouble.
    examples: '"Event occurred" object="n1" type="Normal" message="Node n1 status is now: NodeNotReady"'
    counterexamples: '"Event occurred" object="a/b" type="Normal" reason="ScalingReplicaSet"'

  - id: watch-cache-behind
    message:
      - Too large resource version
      - storage is (re)initializing
    harm: minor
    transient: true
    headline: a watch cache was behind
    means: The cache is still loading or catching up. Clients retry.
    check: '`etcdctl endpoint status --cluster -w table`, and etcd''s log at that time'
    examples: 'could not read: storage is (re)initializing'
    counterexamples: 'too old resource version: 5 (9)'

  - id: write-conflict
    message: Operation cannot be fulfilled
    harm: none
    means: Two writers met on one object. The loser retries.
    examples: 'v1.apps failed with : Operation cannot be fulfilled on apiservices.apiregistration.k8s.io "v1.apps"'
    counterexamples: Operation succeeded

  - id: cache-sync-cut-short
    message:
      - unable to sync caches
      - Unable to sync caches
      - Timed out waiting" for="cache
    harm: minor
    transient: true
    headline: a cache sync was cut short
    means: The process was stopped before the sync finished.
    examples: unable to sync caches for configmaps
    counterexamples: Caches are synced for a

  - id: lease-fast-path-failed
    message:
      - Failed to update lock optimi
      - Failed to update lease optimi
    harm: minor
    transient: true
    headline: a lease had to be read before it was renewed
    means: The fast way to renew failed, and the slow way follows. Only if that fails too has a renewal failed.
    check: The apiserver's log at that time
    examples: 'Failed to update lock optimistically: context deadline exceeded, falling back to slow path'
    counterexamples: 'Failed to update lock: odd'

  - id: lease-call-failed
    message:
      - error retrieving resource lock
      - Failed to update lock
      - Error retrieving lease lock
    subject: (?:lease|lock)[ =]+"?([\w.-]+/[\w.:-]*\w)|namespaces/([\w.-]+)/leases/([\w.:-]+)
    harm: critical
    effect: leaseFailed
    means: A call to renew or read the lease failed. Leadership is at risk.
    check: The apiserver's log at that time
    examples: 'error retrieving resource lock kube-system/kube-scheduler: context deadline exceeded'
    counterexamples: 'Failed to update lock optimistically: odd'

  - id: lease-update-failed
    message: Failed to update lease
    where: ' lock='
    subject: (?:lease|lock)[ =]+"?([\w.-]+/[\w.:-]*\w)|namespaces/([\w.-]+)/leases/([\w.:-]+)
    harm: critical
    effect: leaseFailed
    means: A call to renew the lease failed. Leadership is at risk.
    check: The apiserver's log at that time
    examples: '"Failed to update lease" err="context deadline exceeded" lock="kube-system/kube-scheduler"'
    counterexamples: '"Failed to update lease" err="odd"'

  - id: heartbeat-lease-update
    message:
      - Failed to update lease
      - failed to update lease
    harm: minor
    transient: true
    headline: a heartbeat lease could not be renewed
    means: The lease of a node or of the apiserver itself, not a leader's. It is retried.
    check: '`etcdctl endpoint status --cluster -w table`, and etcd''s log at that time'
    examples: '"Failed to update lease" err="Timeout: request did not complete within requested timeout"'
    counterexamples: '"Failed to update lease" err="odd" lock="a/b"'

  - id: heartbeat-lease-create
    message:
      - Failed to ensure lease exists
      - failed to ensure lease exists
    harm: minor
    transient: true
    headline: a heartbeat lease could not be created
    means: On a first boot kube-system does not exist yet. It is retried.
    examples: '"Failed to ensure lease exists, will retry" err="namespaces \"kube-system\" not found"'
    counterexamples: Ensured that the lease exists

  - id: lease-lost
    message:
      - failed to renew lease
      - Failed to renew lease
    subject: (?:lease|lock)[ =]+"?([\w.-]+/[\w.:-]*\w)|namespaces/([\w.-]+)/leases/([\w.:-]+)
    harm: critical
    effect: leaseLost
    headline: Lost lease {subject}
    means: The renew deadline passed, so the leader steps down.
    check: The apiserver's log at that time
    examples: 'failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition'
    counterexamples: successfully renewed lease a/b

  - id: election-lost
    message:
      - leaderelection lost
      - Leaderelection lost
      - leader election lost
      - lost master
    harm: critical
    fatal: true
    effect: electionLost
    means: A leader exits once it no longer holds its lease.
    check: The apiserver's log in the 15 s before
    examples: '"leaderelection lost"'
    counterexamples: leader election won

  - id: lease-not-acquired
    message:
      - failed to acquire lease
      - Failed to acquire lease
    where: '^[^:]*$'
    harm: none
    means: A standby logs this at each try. An error has a line of its own.
    examples: '"Failed to acquire lease" lock="kube-system/a"'
    counterexamples: 'failed to acquire lease: odd'

  - id: election-given-up
    message: error received after stop sequence was engaged
    where: leader election lost|context deadline exceeded
    harm: none
    means: A controller-runtime manager that is stopping gives up its lease and its last tasks, and logs that as an error.
    examples:
      - '"error received after stop sequence was engaged" err="leader election lost"'
      - '"error received after stop sequence was engaged" err="context deadline exceeded"'
    counterexamples: '"error received after stop sequence was engaged" err="odd"'

  - id: nameserver-limits
    message:
      - Nameserver limits
      - Search Line limits
    harm: none
    means: Pods get only the first three of the node's name servers.
    examples: '"Nameserver limits exceeded"'
    counterexamples: Nameserver 10.0.0.2 is used

  - id: deprecation-warning
    message: ' is deprecated in v1.'
    harm: none
    means: The API still works, and a later release removes it.
    examples: a.io/v1 Widget is deprecated in v1.30+
    counterexamples: Flag --a has been deprecated

  - id: watchlist-fallback
    message: The watchlist request ended with an error
    harm: none
    means: The informer falls back to an ordinary list and watch.
    examples: '"The watchlist request ended with an error, falling back to the standard LIST/WATCH semantics"'
    counterexamples: The watchlist request has begun

  - id: informer-retry
    message:
      - 'failed to list '
      - 'Failed to list '
      - Failed to watch
      - ' ended with: '
      - 'Warning: watch ended with error'
    harm: minor
    transient: true
    headline: an informer had to retry
    means: Its list or watch failed.
    examples: 'k8s.io/client-go/informers/factory.go:159: failed to list *v1.Pod: pods is forbidden'
    counterexamples: Listing and watching *v1.Pod

  - id: client-throttling-long
    message:
      - 'Waited for '
      - Waited before sending request
      - Throttling request took
    where: (?:for |delay="|took )(?:\d+m\d|[2-9]\d\.\d+s).*(?:client-side throttling|request:)
    harm: major
    headline: '{who} [holds|held] its own requests back for 20 s or more'
    means: That is the client's own rate limit, and not the server's latency.
    check: The client's QPS and burst, such as --kube-api-qps, and the number of API groups that it discovers
    examples: 'Waited for 23.4s due to client-side throttling, not priority and fairness, request: GET:/api'
    counterexamples: 'Waited for 88.4ms due to client-side throttling, not priority and fairness, request: GET:/api'

  - id: client-throttling
    message:
      - 'Waited for '
      - Waited before sending request
      - Throttling request took
    where: (?i)throttling|before sending
    harm: none
    means: The client's own rate limit, not the server's latency.
    examples: Waited for 1.04s due to client-side throttling, not priority and fairness
    counterexamples: Waited for the cache
