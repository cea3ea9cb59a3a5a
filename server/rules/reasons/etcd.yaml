# What etcd, its clients and the stores that stand in for it say of it.
rules:
  - id: etcd-full
    reason: 'database space exceeded|(?<!disarmed.{0,40})NOSPACE|etcdserver: no space(?! left)|would exceed quota|exceeded backend quota'
    harm: critical
    scope: cluster
    conditions: [etcdRefuses]
    headline: etcd [refuses|refused] writes
    means: Its database has reached its space quota, --quota-backend-bytes.
    check: '`etcdctl endpoint status -w table`; then compact, `etcdctl defrag` and `etcdctl alarm disarm`'
    examples: 'etcdserver: mvcc: database space exceeded'
    counterexamples: '"alarm disarmed" alarm="NOSPACE"'

  - id: etcd-corrupt
    reason: 'invalid database|corrupt cluster|(?<!disarmed.{0,80})alarm.{1,12}CORRUPT|crc mismatch|freepages: failed|invalid freelist page|[Pp]age \d+ already freed|Page expected to be|failed to find database snapshot|snapshot file doesn''t exist|wal: (?:max entry size|file not found)|walpb: |tocommit\(\d+\) is out of range|data inconsistency with peers|database disk image is malformed'
    harm: critical
    scope: cluster
    conditions: [etcdRefuses]
    headline: etcd's database is corrupt or incomplete
    means: The member cannot run on this data directory.
    check: Restore it with `etcdutl snapshot restore`, or remove the member and add it again with an empty data directory
    examples: '"failed to open database" error="invalid database"'
    counterexamples: '"alarm disarmed" alarm="CORRUPT"'

  - id: etcd-file-locked
    reason: db file is flocked|another etcd process is using|(?<!failed to lock file.*)file already locked
    harm: critical
    scope: cluster
    conditions: [blocker]
    headline: etcd [cannot|could not] open its database
    means: Another process holds the file, or the disk is very slow.
    check: '`pgrep -a etcd` on that machine'
    examples: db file is flocked by another process, or taking too long
    counterexamples: '"failed to lock file" path="1.wal" error="file already locked"'

  - id: cluster-id-mismatch
    reason: (?i)cluster ID mismatch
    harm: critical
    scope: cluster
    conditions: [etcdPeerLost]
    headline: an etcd peer belongs to another cluster
    means: One member has an old data directory, or was started as a new cluster.
    check: '`etcdctl endpoint status -w json` on each member, for its cluster_id'
    examples: request cluster ID mismatch (got a1 want b2)
    counterexamples: set the cluster ID to a1

  - id: etcd-membership
    reason: has already been bootstrapped|member count is unequal|unmatched member while checking|couldn't find local name|not a member of the etcd cluster|duplicate node name found|error validating peerURLs
    harm: critical
    scope: cluster
    conditions: [etcdPeerLost]
    headline: an etcd member does not fit its cluster's list of members
    check: '`etcdctl member list`, against its --name, peer URL and data directory'
    examples: member a1 has already been bootstrapped
    counterexamples: added member a1 to the cluster

  - id: member-removed
    reason: permanently removed from the cluster
    harm: critical
    scope: cluster
    conditions: [etcdDown]
    loggedOnce: true
    headline: an etcd member was removed from its cluster
    means: To join again it needs an empty data directory.
    check: '`etcdctl member list` on another member'
    examples: the member has been permanently removed from the cluster
    counterexamples: removed remote peer a1

  - id: clock-drift
    reason: clock drift|clock difference against peer
    harm: major
    scope: cluster
    headline: the clocks of etcd's members [are|were] apart
    check: '`timedatectl` on each control-plane node'
    examples: '"prober found high clock drift" clock-drift="4s"'
    counterexamples: set the clock to 10:00

  - id: slow-disk
    reason: slow fdatasync|sync duration of|slow disk
    harm: major
    scope: cluster
    conditions: [slowDisk]
    slowness: true
    headline: etcd's disk [is|was] slow( on {nodes})
    check: '`iostat -x 1` on etcd''s machine, and its etcd_disk_wal_fsync_duration_seconds'
    examples: '"slow fdatasync" took="1.5s"'
    counterexamples: 'wal: syncing'

  - id: peer-lags
    reason: sending buffer is full \((?:bad/)?overloaded network\)
    harm: major
    scope: cluster
    conditions: [etcdPeerLost]
    transient: true
    headline: etcd [drops|dropped] messages to a member that lags
    check: '`etcdctl endpoint status --cluster -w table`, and that member''s disk and network'
    examples: dropped internal Raft message since sending buffer is full (overloaded network)
    counterexamples: the sending buffer is empty

  - id: no-quorum
    reason: 'is starting a new election|(?:failed to publish local member|publish error: etcdserver).*|quorum is not active'
    harm: critical
    scope: cluster
    conditions: [noQuorum]
    transient: true
    headline: etcd [has|had] no quorum
    means: Fewer than a majority of its members run and reach each other.
    check: '`etcdctl endpoint status --cluster -w table`'
    examples: a1 is starting a new election at term 4
    counterexamples: a1 became leader at term 4

  - id: no-leader
    reason: 'etcdserver: no leader|RAFT NO LEADER|no leader at term'
    harm: critical
    scope: cluster
    conditions: [noLeader]
    transient: true
    headline: etcd [has|had] no leader
    check: '`etcdctl endpoint status --cluster -w table`'
    examples: 'etcdserver: no leader'
    counterexamples: a1 became leader at term 4

  - id: leader-changed
    reason: 'etcdserver: leader changed|lost leader|changed leader from'
    harm: major
    scope: cluster
    conditions: [noLeader]
    loggedOnce: true
    headline: etcd lost its leader
    check: The old leader's log just before that time
    examples: 'raft.node: a1 lost leader b2 at term 3'
    counterexamples: 'raft.node: a1 elected leader b2 at term 3'

  - id: etcd-slow
    reason: '(?:request took too long|took too long \().*|apply entries took too long|ReadIndex response took too long|waiting for read index|server is likely overloaded|failed to send out heartbeat|etcdserver: too many requests'
    harm: major
    scope: cluster
    conditions: [etcdSlow]
    slowness: true
    headline: etcd [is|was] slow to answer
    check: '`iostat -x 1` and `top` on etcd''s machine'
    examples: '"apply request took too long" took="1.2s"'
    counterexamples: '"finished scheduled compaction" took="1.2s"'

  - id: etcd-timeout
    reason: 'etcdserver: request timed out|etcd (?:status|MemberList)[^:]*: context deadline exceeded'
    harm: major
    scope: cluster
    conditions: [etcdErrors]
    headline: requests to etcd [time|timed] out
    check: etcd's log at that time, and `etcdctl endpoint status --cluster -w table`
    examples: 'etcdserver: request timed out'
    counterexamples: the request timed out

  - id: database-locked
    reason: database (?:table )?is locked
    harm: critical
    scope: cluster
    conditions: [etcdRefuses, sqliteLocked]
    headline: the SQLite datastore [is|was] locked
    check: '`iostat -x 1` on that machine, and `fuser` on the database file'
    examples: sqlite3.Error{Code:5, err:"database is locked"}
    counterexamples: the database is open

  - id: database-login
    reason: Access denied for user|password authentication failed for user|no pg_hba\.conf entry|invalid user ID or password
    harm: critical
    means: The database refused the login.
    check: The user and password in the connection string, and the database's grants
    headline: '{who} {cannot} log in to its database'
    examples: 'Error 1045: Access denied for user ''a'''
    counterexamples: pull access denied

  - id: slow-sql
    reason: Slow SQL.*
    harm: major
    scope: cluster
    conditions: [etcdSlow]
    slowness: true
    headline: the SQL datastore [is|was] slow
    check: '`iostat -x 1` on the datastore''s machine, and the size of its kine table'
    examples: 'Slow SQL (total time: 2.1s): SELECT'
    counterexamples: Running SQL migration

  - id: too-large
    reason: request is too large|larger than max|[Rr]equest entity too large
    harm: major
    means: The object is over the size limit.
    check: '`klog-lens filter status:5xx` on the audit log, for the client and object'
    headline: an object [is|was] too large to be stored
    examples: 'etcdserver: request is too large'
    counterexamples: 'Too large resource version: 9, current: 5'

  - id: list-too-large
    reason: cacher \(([^)]+)\)(?!.*(?:conversion webhook|transform key)).*message larger than max
    harm: critical
    scope: cluster
    conditions: [unreadableObjects]
    headline: the stored {1} [are|were] too large for etcd to list
    means: One answer of etcd can hold 2 GiB, and these objects together are more.
    check: '`kubectl get --raw /metrics`, for their number in apiserver_storage_objects or apiserver_resource_objects'
    examples: 'cacher (secrets): unexpected ListAndWatch error: grpc: trying to send message larger than max (9 vs. 5)'
    counterexamples: 'grpc: trying to send message larger than max (9 vs. 5)'

  - id: cannot-decode
    reason: 'cacher \(([^)]+)\)(?!.*(?:conversion webhook|transform key)).*(?:is registered for version|: proto: |object not decodable).*'
    harm: critical
    scope: cluster
    conditions: [unreadableObjects]
    headline: stored {1} {cannot} be decoded
    means: An object in etcd is damaged, or has a version that this release lacks. One such object fails every full list.
    check: '`etcdctl get --prefix --keys-only /registry/`, for their keys; `kubectl get` of each by name finds the bad one'
    examples: 'cacher (pods): unexpected ListAndWatch error: failed to list *core.Pod: proto: Pod: illegal tag 0'
    counterexamples:
      - 'no kind "Config" is registered for version "v9"'
      - 'cacher (a.io): conversion webhook for a.io/v1, Kind=A failed: no kind "A" is registered for version "v2"'

  - id: stored-version-removed
    reason: 'ailed to list .{1,200}request to convert CR from an invalid group/version: ([\w./-]*\w)'
    harm: critical
    scope: cluster
    conditions: [unreadableObjects]
    transient: true
    headline: objects stored as {1} {cannot} be read
    means: Their CRD no longer lists that version.
    check: Put the version back in the CRD's spec.versions, and write each object again before you remove it
    examples: 'failed to list a.io/v1, Kind=A: request to convert CR from an invalid group/version: a.io/v1alpha1'
    counterexamples: 'failed to prune fields: request to convert CR from an invalid group/version: a.io/v1'

  - id: etcd-refuses-member
    reason: 'etcdserver: unhealthy cluster'
    harm: major
    headline: '{who} {cannot} add or remove an etcd member'
    means: etcd adds or removes a member only while that cannot cost it its quorum. Another member is down or not connected.
    check: '`etcdctl endpoint health --cluster` and `etcdctl member list`'
    examples: 'rpc error: code = Unavailable desc = etcdserver: unhealthy cluster'
    counterexamples: etcd cluster is healthy

  - id: etcd-not-ready
    reason: 'etcd not started|runtime core not ready|etcdserver: server stopped|rpc not supported for learner'
    harm: minor
    conditions: [etcdErrors]
    transient: true
    examples: 'failed to get etcd MemberList: etcd not started'
    counterexamples: etcd started

  - id: compacted
    reason: 'has been compacted|too old resource version.*|provided watch is too old|lease not found|key not found, Code: 1, Key: \S*/masterleases/.*'
    harm: none
    examples:
      - 'mvcc: required revision has been compacted'
      - 'StorageError: key not found, Code: 1, Key: /registry/masterleases/10.0.0.1, ResourceVersion: 0'
    counterexamples: '"finished scheduled compaction"'

  - id: watch-cache-differs
    reason: Cache consistency check failed
    harm: critical
    scope: cluster
    loggedOnce: true
    headline: a watch cache [disagrees|disagreed] with etcd
    means: Clients may have read stale objects.
    check: '`kubectl get --raw /metrics`, for apiserver_storage_consistency_checks_total; a restart rebuilds the cache'
    examples: '"Cache consistency check failed" resource="pods"'
    counterexamples: Cache consistency check passed
