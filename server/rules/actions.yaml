# What a process was doing when it failed. The first rule that fits has the message.
rules:
  - id: be-ready
    action: '^"Object status" object="([^"]+)" state="not ready"'
    harm: major
    scope: object
    conditions: [objectUnready]
    headline: '{object} [is|was] not ready'
    check: '`kubectl describe` on it, for its conditions and Events'
    fingerprint: 'ready %s'
    examples: '"Object status" object="deployment cart" state="not ready" message="cart 0/3"'
    counterexamples: '"Object status" object="deployment cart" state="fine"'

  - id: be-served
    action: '^"Object status" object="([^"]+)" state="waiting"'
    harm: major
    scope: object
    conditions: [objectUnready, objectWaits]
    headline: '{object} [is|was] listed as pending or unknown'
    check: '`kubectl describe` on it, for its conditions and Events'
    fingerprint: 'served %s'
    examples: '"Object status" object="pvc data" state="waiting" message="data Pending"'
    counterexamples: '"Object status" object="pvc data" state="fine"'

  - id: be-deleted
    action: '^"Object status" object="([^"]+)" state="terminating"'
    harm: major
    scope: object
    conditions: [objectUnready, objectWaits]
    headline: '{object} [is|was] still terminating'
    check: Its finalizers and conditions, in `kubectl get -o yaml`
    fingerprint: 'deleted %s'
    examples: '"Object status" object="ns shop" state="terminating" message="shop Terminating"'
    counterexamples: '"Object status" object="ns shop" state="fine"'

  - id: succeed
    action: '^"Object status" object="([^"]+)" state="failed"'
    harm: major
    scope: object
    conditions: [objectUnready]
    headline: '{object} [is|was] listed as failed or degraded'
    check: '`kubectl describe` on it, for its conditions and Events'
    fingerprint: 'succeed %s'
    examples: '"Object status" object="job migrate" state="failed" message="migrate Failed"'
    counterexamples: '"Object status" object="job migrate" state="fine"'

  - id: stay-valid
    action: '^"Object status" object="([^"]+)" state="expired"'
    harm: critical
    scope: object
    headline: '{object} [has|had] an expired certificate'
    check: Unless an authority's has expired too, `kubeadm certs renew all`, and then restart the control plane's pods
    fingerprint: 'valid %s'
    examples: '"Object status" object="apiserver" state="expired" message="apiserver <invalid>"'
    counterexamples: '"Object status" object="apiserver" state="fine"'

  - id: pass-health-check
    action: '^(?:https?://)?(\S+:\d+) is unhealthy: '
    harm: major
    scope: object
    headline: etcd at {object} [is|was] unhealthy
    check: That member's log
    fingerprint: 'healthy %s'
    examples: 'https://10.0.0.3:2379 is unhealthy: odd'
    counterexamples: 'https://10.0.0.3:2379 is healthy: successfully committed proposal'

  - id: evict
    action: '^error when evicting pods?\b'
    harm: major
    conditions: [cannotDrain]
    headline: '{who} {cannot} evict a pod'
    check: '`kubectl get pdb -A`'
    fingerprint: evict a pod
    examples: 'error when evicting pods/"a" -n "b" (will retry after 5s): odd'
    counterexamples: evicting pod b/a

  - id: load-cri-plugin
    action: 'failed to load plugin(?: |.* id="?)io\.containerd\.(?:grpc\.v1\.cri|cri\.v1\.)'
    harm: critical
    conditions: [runtimeUnreachable]
    loggedOnce: true
    untilResolved: true
    headline: '{who} {cannot} load its CRI plugin'
    means: containerd runs on without it, but cannot serve a kubelet.
    check: '`ctr plugins ls`, and /etc/containerd/config.toml'
    fingerprint: load its CRI plugin
    examples: '"failed to load plugin" error="odd" id=io.containerd.grpc.v1.cri'
    counterexamples: '"failed to load plugin io.containerd.snapshotter.v1.zfs" error="odd"'

  - id: authenticate
    action: Unable to authenticate the request
    harm: major
    conditions: [rejectsClient]
    transient: true
    perReason: true
    code: auth-failed
    headline: '{who} {cannot} authenticate requests'
    fingerprint: authenticate requests
    examples: '"Unable to authenticate the request" err="odd"'
    counterexamples: Authenticated the request

  - id: accept-tls
    action: TLS handshake error from (\S+):\d+|rejected connection.*?(?:from "|remote-addr=")(\S+):\d+
    harm: minor
    conditions: [rejectsClient]
    perReason: true
    headline: '{who} {cannot} complete TLS with (the client at {object}|a client)'
    fingerprint: complete TLS with the client( at %s)
    examples: 'http: TLS handshake error from 10.0.0.7:4321: odd'
    counterexamples: Serving securely on [::]:6443

  - id: post-start-hook
    action: PostStartHook "([^"]+)" failed
    harm: minor
    headline: '{who} {cannot} finish the start-up step {object}'
    fingerprint: finish the start-up step %s
    examples: 'PostStartHook "rbac/bootstrap-roles" failed: odd'
    counterexamples: PostStartHook "a" finished

  - id: convert-answered
    action: 'conversion webhook for \S+ Kind=(\w+) (?:returned |failed: (?!Post |context |client rate limiter))'
    harm: critical
    conditions: [unreadableObjects]
    transient: true
    headline: '{object} objects {cannot} be read: their conversion webhook [answers|answered] with an error'
    means: The webhook was reached, so its Service and certificate work.
    check: The webhook's own log; `kubectl get crd -o yaml` names its Service under spec.conversion of {object}
    fingerprint: call the conversion webhook of %s, so those objects [cannot|could not] be read
    examples: 'conversion webhook for a.io/v1, Kind=Widget failed: no conversion from v1 to v2'
    counterexamples: 'conversion webhook for a.io/v1, Kind=Widget failed: Post "https://a.b.svc:443/convert": EOF'

  - id: convert
    action: conversion webhook for \S+ Kind=(\w+)
    harm: critical
    conditions: [unreadableObjects]
    transient: true
    headline: '{object} objects {cannot} be read: their conversion webhook [fails|failed]'
    check: '`kubectl get crd -o yaml`, for the Service under spec.conversion of {object}, and that Service''s pods'
    fingerprint: call the conversion webhook of %s, so those objects [cannot|could not] be read
    examples: 'conversion webhook for a.io/v1, Kind=Widget failed: Post "https://a.b.svc:443/convert": EOF'
    counterexamples: conversion of a.io/v1 is done

  - id: pass-webhook
    action: failed calling (?:admission )?webhook "([^"]+)"
    harm: major
    conditions: [failedCalls]
    transient: true
    headline: '{who} {cannot} get past the webhook {object}'
    check: '`kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations`, and the pods behind {object}'
    fingerprint: get past the webhook %s
    examples: 'Internal error occurred: failed calling webhook "a.io": odd'
    counterexamples: 'admission webhook "a.io" denied the request: no'

  - id: ask-auth-webhook
    action: webhook (authenticator|authorizer) request
    harm: critical
    headline: '{who} {cannot} ask its webhook {object}'
    fingerprint: ask its webhook %s
    examples: 'Failed to make webhook authorizer request: odd'
    counterexamples: 'failed calling webhook "a.io": odd'

  - id: discover-oidc-issuer
    action: 'oidc authenticator: initializing plugin: (?:Get "?https://(\S+?)/\.well-known/)?'
    harm: major
    conditions: [oidcUnready]
    transient: true
    headline: '{who} {cannot} set up OIDC( with the issuer {object})'
    means: Tokens of that issuer get a 401 until it can.
    check:
      - '`curl https://{object}/.well-known/openid-configuration` from the apiserver''s machine'
      - --oidc-issuer-url, or issuer.url in --authentication-config, against "issuer" in the provider's /.well-known/openid-configuration
    examples: 'oidc authenticator: initializing plugin: 404 Not Found'
    counterexamples: 'oidc: authenticator not initialized'

  - id: reload-authentication
    action: '^"failed to (?:read|load|validate|update) authentication config(?: file)?"'
    harm: major
    conditions: [staleAuthentication]
    loggedOnce: true
    untilResolved: true
    headline: '{who} {cannot} reload its authentication configuration'
    means: It goes on with the old one, and may not start again with the new one.
    check: The file of --authentication-config
    examples: '"failed to validate authentication config" err="odd"'
    counterexamples: '"reloaded authentication config"'

  - id: reload-authorization
    action: '^"reloading authorization config"'
    harm: major
    conditions: [staleAuthorization]
    loggedOnce: true
    untilResolved: true
    headline: '{who} {cannot} reload its authorization configuration'
    means: It goes on with the old one, and would not start with the new one.
    check: The file of --authorization-config
    examples: '"reloading authorization config" err="odd"'
    counterexamples: '"found new authorization config"'

  - id: reload-encryption
    action: 'error processing encryption config file (\S+): '
    harm: major
    headline: '{who} {cannot} reload its encryption configuration'
    means: It goes on with the old keys, so a key rotation has not taken effect.
    check: '{object}, and the health of each KMS plugin that it names'
    examples: 'error processing encryption config file /etc/enc.yaml: odd'
    counterexamples: Loaded new kms encryption config content

  - id: reload-certificate
    action: '\bkey failed with : (?:tls: |missing content for serving|invalid serving cert)'
    harm: major
    transient: true
    headline: '{who} {cannot} reload a certificate'
    means: It goes on with the one that it has, until that expires.
    check: The files of --tls-cert-file and --tls-private-key-file, and of any --tls-sni-cert-key
    examples: 'key failed with : tls: private key does not match public key'
    counterexamples: 'key failed with : open /a/tls.crt: no such file or directory'

  - id: write-audit-events
    action: Error in audit plugin '(log|webhook)'
    harm: major
    headline: '{who} [loses|lost] events of its audit {object}'
    check:
      - '`nc -vz {host} {port}` from the apiserver''s machine, and the log of the server in --audit-webhook-config-file'
      - The file of --audit-log-path, or the log of the server in --audit-webhook-config-file
    examples: 'Error in audit plugin ''webhook'' affecting 9 audit events: odd'
    counterexamples: 'Error in audit plugin ''buffered'' affecting 1 audit events: audit buffer queue blocked'

  - id: use-peer-apiserver
    action: proxying request to destination apiserver|syncing discovery for peer lease|finding serviceable-by apiservers
    harm: major
    transient: true
    graceSeconds: 180
    headline: '{who} {cannot} use a peer apiserver'
    means: Only requests for resources that it does not serve itself go to a peer, as during an upgrade.
    check:
      - '`curl -k https://{address}/readyz` from its machine, and --peer-advertise-ip of that peer'
      - --peer-ca-file, and --peer-advertise-ip of the other apiservers
    examples: '"Error while proxying request to destination apiserver" err="odd"'
    counterexamples: Proxying request for a from b to c

  - id: delete-crd
    action: '(?:^|: )(?!v\d)([a-z][a-z\d-]*\.[a-z\d.-]+\.[a-z]+) failed with: (?:timed out waiting for the condition|context deadline exceeded)$'
    harm: major
    transient: true
    headline: the CRD {object} {cannot} be deleted
    means: Objects of it remain, usually for a finalizer whose operator is gone.
    check: '`kubectl get {object} -A -o yaml`, for their finalizers'
    examples: 'widgets.example.com failed with: timed out waiting for the condition'
    counterexamples: 'v1.metrics.example.com failed with: context deadline exceeded'

  - id: use-aggregated-api
    action: (v\d\w*\.[\w.-]*\w)"? failed with(?! :|.*Operation cannot)|(?:OpenAPI spec for|APIService|failed to download) "?(v\d\w*\.[\w.-]*\w)|error resolving ([\w-]+/[\w-]+)
    harm: major
    conditions: [aggregatedApiDown]
    transient: true
    graceSeconds: 180
    headline: '{who} {cannot} use the aggregated API {object}'
    check: '`kubectl get apiservices`, and the pods behind the one that is not Available'
    fingerprint: use the aggregated API %s
    examples: 'v1beta1.metrics.k8s.io failed with: failing or missing response'
    counterexamples: 'v1.apps failed with : Operation cannot be fulfilled'

  - id: discover-api
    action: '(?:complete list of server APIs: |get resource list for |failed to discover some groups.{1,30}?)([a-z][\w.-]+/v\w+)'
    harm: major
    conditions: [discoveryFails]
    transient: true
    graceSeconds: 180
    means: That also holds up the deletion of namespaces.
    headline: '{who} {cannot} discover the aggregated API {object}'
    check: '`kubectl get apiservices`, and the pods behind the one that is not Available'
    fingerprint: discover the aggregated API %s, which also holds up the deletion of namespaces
    examples: 'unable to retrieve the complete list of server APIs: a.io/v1: odd'
    counterexamples: discovered a.io/v1

  - id: pull-image
    action: (?:get sandbox image|pull(?:ing)? (?:and unpack )?image|[Cc]ontainer image|PullImage|image (?:tag|name)) "([^"@]+)|(?:PullImage from image service|Failed to pull image).* image="([^"@]+)|Unable to find image '([^'@]+)|pull after error|/images/create returned|Error getting v2 registry|(?:ErrImage|ImagePullBackOff|InvalidImageName)(?!.*(?:image|tag|name) ")
    harm: major
    scope: pod
    conditions: [pullFails]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} pull (the image {object}|an image)'
    check: '`crictl pull {object}` on the node'
    fingerprint: pull the image( %s)
    examples: 'failed to pull image "shop/cart:9": odd'
    counterexamples: Successfully pulled image

  - id: stay-up
    action: CrashLoopBackOff|[Bb]ack-off (?:\S+ )?restarting failed
    harm: major
    scope: pod
    conditions: [crashLoop]
    transient: true
    graceSeconds: 60
    headline: '{who} [is|was] in CrashLoopBackOff'
    check: '`kubectl logs --previous( -n {namespace}) {pod}`'
    fingerprint: stay up
    examples: 'with CrashLoopBackOff: "back-off 10s"'
    counterexamples: Back-off pulling image "a"

  - id: create-sandbox
    action: '(?:[Cc]reate|Run)(?: pod |Pod)?[Ss]and[Bb]ox|create sandbox for pod|FailedCreatePodSandBox'
    harm: major
    scope: pod
    conditions: [podFails]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} get a sandbox'
    fingerprint: get a sandbox
    examples: '"Failed to create sandbox for pod" err="odd"'
    counterexamples: No sandbox for pod can be found

  - id: remove-sandbox
    action: KillPodSandbox|destroy network for sandbox
    harm: major
    scope: pod
    conditions: [podFails]
    transient: true
    graceSeconds: 300
    headline: '{who} {cannot} be taken off the network'
    fingerprint: be taken off the network
    examples: 'failed to destroy network for sandbox "a1": odd'
    counterexamples: TearDown network for sandbox "a1" successfully

  - id: admit-pod
    action: Pod admission denied|Failed to admit pod|UnexpectedAdmissionError
    harm: major
    scope: pod
    loggedOnce: true
    conditions: [podFails, notAdmitted]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} be admitted by the kubelet'
    fingerprint: be admitted by the kubelet
    examples: '"Pod admission denied" pod="a/b"'
    counterexamples: Topology Admit Handler

  - id: provision-volume
    action: failed to provision volume with StorageClass "([^"]+)"
    harm: major
    scope: object
    transient: true
    headline: '{who} {cannot} provision a volume of the class {object}'
    check: '`kubectl describe storageclass {object}`, and its provisioner''s log'
    fingerprint: provision a volume of the class %s
    examples: 'failed to provision volume with StorageClass "a": odd'
    counterexamples: successfully provisioned volume a

  - id: ensure-load-balancer
    action: failed to ensure load balancer
    harm: major
    transient: true
    headline: '{who} {cannot} set up a load balancer'
    fingerprint: set up a load balancer
    examples: 'failed to ensure load balancer: odd'
    counterexamples: Ensured load balancer

  - id: mount-volume
    action: MountVolume\.|AttachVolume\.|FailedMount|FailedAttachVolume|(?:attach or )?mount volumes|preparing data for projected|Couldn't get (?:secret|configMap) |unmounted volumes=
    harm: major
    scope: pod
    conditions: [podFails, mountFails]
    transient: true
    graceSeconds: 300
    headline: '{who} {cannot} mount a volume'
    fingerprint: mount a volume
    examples: MountVolume.SetUp failed for volume "a"
    counterexamples: Volume detached for volume "a"

  - id: schedule-pod
    action: FailedScheduling|Unschedulable|[Uu]nable to schedule|Error scheduling|selecting node for pod|reason="OutOf
    harm: major
    scope: pod
    conditions: [unscheduled]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} be scheduled'
    fingerprint: be scheduled
    examples: '"Unable to schedule pod; no fit; waiting" pod="a/b"'
    counterexamples: Successfully bound pod to node

  - id: pass-probe
    action: '(Liveness|Readiness|Startup) probe (?:failed|errored)|(Liveness|Readiness|Startup) probe for .{1,300} failed|^"Probe failed" probeType="(\w+)'
    harm: minor
    scope: pod
    conditions: [probeFails]
    transient: true
    graceSeconds: 60
    headline: '{who} [fails|failed] the {object} probe'
    fingerprint: pass the %s probe
    examples: 'Liveness probe failed: HTTP probe failed'
    counterexamples: Liveness probe succeeded

  - id: start-container
    action: '"StartContainer"|StartContainer from runtime|CreateContainer\w*Error|RunContainerError|Container creation error|start failed in pod|StartContainer "|reason="Failed".*: Error: (?!Err|Image)'
    harm: major
    scope: pod
    conditions: [podFails, startFails]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} start a container'
    fingerprint: run a container
    examples: failed to "StartContainer" for "app"
    counterexamples: Started container app

  - id: run-pod
    action: ^"(?:Container|Pod) status"|reason="Failed" pod=|^"?Error syncing pod
    harm: major
    scope: pod
    conditions: [podFails, podUnwell]
    transient: true
    graceSeconds: 60
    headline: '{who} {cannot} run'
    fingerprint: run
    examples: '"Error syncing pod, skipping" err="odd"'
    counterexamples: '"SyncLoop ADD" source="api"'

  - id: register-node
    action: '[Uu]nable to register node'
    harm: critical
    conditions: [cannotRegister]
    transient: true
    headline: '{who} {cannot} register its node'
    fingerprint: register its node
    examples: '"Unable to register node with API server" err="odd"'
    counterexamples: Attempting to register node

  - id: create-pods
    action: FailedCreate|[Ss]ync(?:ing)? "[^"]+" failed with pods
    harm: major
    transient: true
    headline: '{who} {cannot} create pods'
    fingerprint: create pods
    examples: sync "a/b" failed with pods "b-" is forbidden
    counterexamples: SuccessfulCreate

  - id: list-objects
    action: '[Ff]ailed to (?:list|watch) (?!CA file)\*?(?:\w+\.)?([A-Z]\w+)|cannot (?:list|watch) (?:resource ")?(\w+)'
    harm: minor
    transient: true
    headline: '{who} {cannot} list {object}'
    fingerprint: list %s
    examples: 'failed to list *v1.Pod: odd'
    counterexamples: Failed to watch CA file

  - id: use-lease
    action: resource lock|lease lock|update (?:lock|(?:node )?lease)|Failed to release l|ensure (?:node )?lease exists
    harm: minor
    transient: true
    headline: '{who} {cannot} read or write its lease'
    fingerprint: read or write its lease
    examples: 'error retrieving resource lock a/b: odd'
    counterexamples: successfully acquired lease a/b

  - id: answer-queries
    action: '^plugin/errors: '
    harm: major
    scope: object
    headline: '{who} {cannot} answer queries'
    fingerprint: answer queries
    examples: 'plugin/errors: 2 a.example. A: odd'
    counterexamples: 'plugin/reload: Running configuration'

  - id: scrape-kubelets
    action: unable to fully (?:collect|scrape) metrics|Failed to scrape node
    harm: major
    transient: true
    graceSeconds: 180
    headline: '{who} {cannot} scrape the kubelets'' metrics'
    fingerprint: scrape the kubelets' metrics
    examples: '"Failed to scrape node" err="odd"'
    counterexamples: Scraping node n1

  - id: compute-scale
    action: FailedGet\w*(?:Metric|Scale)|FailedComputeMetricsReplicas|failed to compute desired number of replicas
    harm: major
    transient: true
    graceSeconds: 180
    headline: an autoscaler {cannot} work out how far to scale
    check: '`kubectl describe hpa -A`, and `kubectl top nodes` for whether metrics are served'
    fingerprint: work out how far an autoscaler should scale
    examples: 'failed to compute desired number of replicas: odd'
    counterexamples: SuccessfulRescale

  - id: write-service-rules
    action: Failed to ensure (?:that \w+ )?chain|Failed to execute iptables-restore|Failed to sync (?:proxy|iptables) rules|nftables sync failed
    harm: major
    headline: '{who} {cannot} write the rules for Services'
    fingerprint: write the rules for Services
    examples: '"Failed to execute iptables-restore" err="odd"'
    counterexamples: SyncProxyRules complete

  - id: reconcile
    action: '^"Reconciler error"(?:.* name="([^"]+)")?|^"?(?:[Ee]rror (?:syncing|processing|reconciling)|Sync(?= \S+ failed with))(?: [a-zA-Z]+(?= ))* ["'']?(?!/)([\w./-]*\w)'
    harm: major
    scope: object
    transient: true
    graceSeconds: 600
    headline: '{who} {cannot} reconcile( {object})'
    fingerprint: reconcile( %s)
    examples: '"Reconciler error" name="cart" error="odd"'
    counterexamples: Successfully synced a/b
