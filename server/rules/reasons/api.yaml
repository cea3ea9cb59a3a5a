# The statuses of the Kubernetes API, and what stands behind it.
rules:
  - id: conflict
    reason: the object has been modified.*|informer cache is out of date|\b[a-z][\w.]* "[^"]+" already exists
    harm: none
    examples: 'Operation cannot be fulfilled on pods "a": the object has been modified'
    counterexamples: container veth name provided (eth0) already exists

  - id: stale-cache
    reason: Too large resource version
    harm: major
    conditions: [staleCache]
    transient: true
    means: It asks for a resource version that the apiserver's watch cache has not reached.
    check: Restart the client; if that comes back, whether etcd was restored or an apiserver lags
    examples: 'Timeout: Too large resource version: 9, current: 5'
    counterexamples: 'too old resource version: 5 (9)'

  - id: no-service
    reason: service "([^"]*)" not found
    harm: major
    transient: true
    check: '`kubectl get service -A --field-selector metadata.name={1}`'
    examples: 'Post "https://a.b.svc:443/x": service "a" not found'
    counterexamples: pods "a" not found

  - id: no-endpoints
    reason: no endpoints available
    harm: major
    transient: true
    means: No pod behind that Service is ready.
    check: '`kubectl get endpoints -A`'
    examples: no endpoints available for service "a"
    counterexamples: endpoints available for service "a"

  - id: no-backends
    reason: '[Ss]ervice "?([\w./-]+)"? does not have any active [Ee]ndpoint'
    harm: major
    transient: true
    graceSeconds: 300
    headline: the Service {1} [has|had] no ready pod
    check: '`kubectl get endpoints -A`, and that Service''s selector'
    examples: Service "shop/cart" does not have any active Endpoint.
    counterexamples: Service "shop/cart" has 2 active Endpoints

  - id: denied
    reason: admission webhook "([^"]+)" denied.*|violates (PodSecurity).*|(ValidatingAdmissionPolicy) '.{1,300} denied request.*|unable to validate against any (pod security policy|security context constraint)
    harm: major
    means: An admission policy denied it.
    headline: '{who} [is|was] denied by an admission policy'
    examples: 'admission webhook "a.io" denied the request: no'
    counterexamples: 'failed calling webhook "a.io": odd'

  - id: quota
    reason: '(?:exceeded|failed) quota: ([\w.-]+)'
    harm: major
    means: The namespace's ResourceQuota does not allow it.
    check:
      - '`kubectl describe quota -n {namespace} {1}`'
      - '`kubectl get quota -A`'
    headline: '{who} [is|was] held back by a ResourceQuota'
    examples: 'pods "a" is forbidden: exceeded quota: small'
    counterexamples: 'quota admission added evaluator for: pods'

  - id: quota-timeout
    reason: resource quota evaluat(?:ion timed out|es timeout)
    harm: minor
    conditions: [sideEffect]
    transient: true
    headline: '{who} [times|timed] out in ResourceQuota admission'
    means: Creates wait there in line, namespace by namespace, for up to 10 s. A slow etcd or a burst of creates fills the line.
    check: '`klog-lens traces` on the apiserver''s log, and etcd''s log at that time'
    fingerprint: timeout
    examples: 'Internal error occurred: resource quota evaluation timed out'
    counterexamples: 'quota admission added evaluator for: pods'

  - id: quota-not-counted
    reason: 'status unknown for quota: ([\w.-]+)'
    harm: major
    transient: true
    headline: '{who} [is|was] held back by the ResourceQuota {1}'
    means: kube-controller-manager has not counted that quota's usage yet.
    check: '`kubectl get quota -A`; if its usage stays empty, kube-controller-manager''s log'
    examples: 'pods "a" is forbidden: status unknown for quota: small, resources: pods'
    counterexamples: 'pods "a" is forbidden: exceeded quota: small'

  - id: admission-not-ready
    reason: 'forbidden: not yet ready to handle request'
    harm: major
    transient: true
    means: The caches of the apiserver's admission plugins have not synced. No permission is lacking.
    check: '`kubectl get --raw /readyz/informer-sync`, and "failed to list" in the apiserver''s log'
    examples: 'pods "a" is forbidden: not yet ready to handle request'
    counterexamples: 'pods "a" is forbidden: odd'

  - id: webhook-not-found
    reason: (?:(?:calling|conversion) webhook |webhook auth\w+ request).{1,300}could not find the requested resource
    harm: major
    transient: true
    means: The webhook's server answered 404. It does not serve that path.
    check: The path in the webhook's configuration, against the version of the server behind it
    fingerprint: unknown-kind
    examples: 'failed calling webhook "a.io": failed to call webhook: the server could not find the requested resource'
    counterexamples: the server could not find the requested resource

  - id: disruption-budget
    reason: violate the pod's disruption budget
    harm: major
    means: A PodDisruptionBudget blocks the eviction.
    check: '`kubectl get pdb -A`'
    examples: Cannot evict pod as it would violate the pod's disruption budget.
    counterexamples: evicting pod shop/cart

  - id: unknown-kind
    reason: 'no matches for kind "(\w+)"|REST mapping for (?:kind: |\S+/)(\w+)|could not find the requested resource(?! \( ?pods/log)'
    harm: major
    conditions: [unknownKind]
    transient: true
    means: 'The server does not serve that. Usually a CRD is missing, or that version of the API was removed.'
    check: '`kubectl api-resources`'
    headline: '{who} {cannot} find the kind {1} in the API'
    examples: no matches for kind "Widget" in version "a.io/v1"
    counterexamples: the server could not find the requested resource ( pods/log a)

  - id: namespace-stuck
    reason: 'items still remain in namespace: ([\w-]+)'
    harm: major
    transient: true
    headline: namespace {1} [cannot|could not] be deleted
    means: Objects with finalizers remain in it.
    check: '`kubectl describe namespace {1}`'
    examples: 'unexpected items still remain in namespace: shop for gvr: a.io/v1'
    counterexamples: Namespace has been deleted

  - id: service-range
    reason: for [Ss]ervice (\S+) is not within (?:the|any) service CIDR
    harm: major
    headline: a Service's cluster IP [is|was] outside the service range
    means: '--service-cluster-ip-range may have changed since the Service was made.'
    check: '`kubectl get service -A`, against --service-cluster-ip-range'
    examples: the cluster IP 10.1.0.1 for service a/b is not within the service CIDR 10.2.0.0/16
    counterexamples: the cluster IP 10.2.0.1 for service a/b is within the service CIDR

  - id: service-address-shared
    reason: was assigned to multiple services
    harm: major
    headline: two Services [have|had] one cluster IP or node port
    check: '`kubectl get services -A`, for the other one'
    examples: the node port 30080 for service cart/shop was assigned to multiple services; please recreate
    counterexamples: the node port 30080 for service cart/shop is not allocated; repairing

  - id: throttled
    reason: has received too many requests|[Tt]oo many requests
    harm: major
    transient: true
    means: The server answered 429.
    check: '`kubectl get --raw /debug/api_priority_and_fairness/dump_priority_levels`'
    headline: '{who} [is|was] throttled'
    examples: the server has received too many requests and has asked us to try again later
    counterexamples: 'etcdserver: too many requests'

  - id: rate-limiter
    reason: 'rate limiter Wait returned.*|rate: Wait\('
    harm: minor
    conditions: [sideEffect]
    means: Its own rate limiter used up the request's time.
    examples: 'client rate limiter Wait returned an error: context deadline exceeded'
    counterexamples: Waited for 1s due to client-side throttling

  - id: invalid
    reason: '\b(\w+)(?:\.[\w.]+)? "([^"]*)" is invalid: \[?([\w.[\]]*)'
    harm: major
    means: The API rejects the object as invalid.
    headline: '{who} [sends|sent] an invalid ({1}|object)'
    examples: 'Service "a" is invalid: spec.ports: Required value'
    counterexamples: the token is invalid

  - id: unhealthy
    reason: '\[-\]([\w/-]+) failed|wait for apiserver being healthy|Polling for API server readiness: .*'
    harm: critical
    conditions: [apiserverUnhealthy]
    transient: true
    headline: the apiserver [fails|failed] its health check( {1})
    check: '`kubectl get --raw ''/readyz?verbose''`'
    examples: 'an error on the server ("[-]etcd failed: reason withheld")'
    counterexamples: '[+]etcd ok'

  - id: unavailable
    reason: 'currently unable to handle the request|stale GroupVersion discovery|(?://([\w.:-]+)\S*: )?[Ss]ervice [Uu]navailable|bad status from|received empty response for'
    harm: major
    transient: true
    examples: the server is currently unable to handle the request
    counterexamples: code = Unavailable desc = odd

  - id: rejects-apiserver
    reason: bad status from \S+ (40[13])
    harm: major
    means: It answers, and rejects the apiserver's check.
    check: '`kubectl get apiservices`, and whether it trusts the front proxy''s CA'
    examples: 'bad status from https://10.0.0.9:443/apis/a.io/v1: 403'
    counterexamples: 'bad status from https://10.0.0.9:443/apis/a.io/v1: 503'

  - id: no-approval
    reason: subject access review was not approved
    harm: major
    means: Its sender may not have such a certificate approved automatically.
    check: '`kubectl get csr`'
    examples: recognized csr "a" as [nodeclient] but subject access review was not approved
    counterexamples: subject access review was approved

  - id: no-backend
    reason: Service not found for ([\w./-]+)
    harm: major
    transient: true
    headline: the Service {1} [does|did] not exist
    check: '`kubectl get ingress -A`, for the one that names it'
    examples: Service not found for shop/cart
    counterexamples: Service found for shop/cart

  - id: object-gone
    reason: \b(?:persistentvolume|pod|replicaset|deployment|job|endpointslice|endpoint|event|namespace)s?(?:\.[\w.]+)? "[^"]+" not found|(?<!claim "[^"]+" |PVC )is being (?:terminated|deleted)
    harm: none
    examples: persistentvolumes "a" not found
    counterexamples: secret "db" not found

  - id: node-port-taken
    reason: provided port is already allocated
    harm: major
    means: Another Service has that node port.
    check: '`kubectl get services -A`'
    headline: '{who} {cannot} give a Service its node port'
    examples: 'spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated'
    counterexamples: 'Bind for 0.0.0.0:80 failed: port is already allocated'
