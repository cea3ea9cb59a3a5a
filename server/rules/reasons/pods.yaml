# Why a pod does not get a node, a volume or an image, or does not run.
rules:
  - id: insufficient
    reason: '\d Insufficient ([\w./-]*\w)|OutOf(cpu|memory|pods)|Too many (pods)|enough resource: (\w+)'
    harm: major
    means: There is not enough {1} free for the pod's requests.
    check: '`kubectl describe nodes`, under "Allocated resources"'
    examples: '0/1 nodes are available: 1 Insufficient cpu.'
    counterexamples: NodeHasSufficientMemory

  - id: unbound-claim
    reason: unbound (?:immediate )?PersistentVolumeClaims|available persistent volumes to bind
    harm: major
    transient: true
    check:
      - '`kubectl describe pvc -n {namespace}`'
      - '`kubectl get pvc -A`'
    examples: pod has unbound immediate PersistentVolumeClaims
    counterexamples: the PersistentVolumeClaim is bound

  - id: claim-deleted
    reason: (?:persistentvolumeclaim "([^"]+)"|PVC) is being deleted
    harm: major
    check:
      - '`kubectl describe pvc -n {namespace} {1}`, for the pod that holds it'
      - '`kubectl get pvc -A`'
    examples: persistentvolumeclaim "data" is being deleted
    counterexamples: pods "a" is being deleted

  - id: no-scale-target
    reason: (?:scale subresource for|current scale:|FailedGetScale).*"([^"]+)" not found
    harm: major
    means: The autoscaler's target does not exist.
    check: '`kubectl get hpa -A`'
    examples: 'failed to query scale subresource for Deployment/a/web: deployments.apps "web" not found'
    counterexamples: deployments.apps "web" not found

  - id: volume-elsewhere
    reason: volume node affinity conflict|didn't match PersistentVolume's node affinity|no available volume zone
    harm: major
    means: Its volume is in another zone, or on another node, than those that could run it.
    check: '`kubectl describe pv`, under "Node Affinity"'
    examples: 1 node(s) had volume node affinity conflict
    counterexamples: 1 node(s) didn't match Pod's node affinity/selector

  - id: no-ready-node
    reason: taints?.{0,4}node\.kubernetes\.io/(not-ready|unreachable|\w+-pressure).*|no nodes available to schedule
    harm: major
    conditions: [podsWait]
    transient: true
    means: The nodes that could take it are not ready.
    check: '`kubectl get nodes`'
    examples: '1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }'
    counterexamples: '1 node(s) had untolerated taint {gpu: true}'

  - id: no-fitting-node
    reason: node\(s\) (?:had|didn't|were)
    harm: major
    transient: true
    check: '`kubectl describe nodes`, for their taints against the pod''s tolerations'
    examples: '1 node(s) had untolerated taint {gpu: true}'
    counterexamples: 1 node(s) didn't have free ports

  - id: no-matching-node
    reason: node\(s\) didn't (?:match|satisfy) (?:existing pods? |[Pp]od's |pod )?([a-z][a-z /-]*[a-z])
    harm: major
    check: '`kubectl get nodes --show-labels`, against the pod''s selectors and affinity'
    examples: 1 node(s) didn't match Pod's node affinity/selector
    counterexamples: '1 node(s) had untolerated taint {gpu: true}'

  - id: host-port-taken
    reason: didn't have free ports
    harm: major
    means: Another pod has the hostPort that it asks for.
    check: '`kubectl get pods -A -o wide`, for pods with that hostPort'
    examples: 1 node(s) didn't have free ports for the requested pod ports
    counterexamples: 1 node(s) didn't match Pod's node affinity/selector

  - id: missing-object
    reason: (?i)\b(secret|configmap|persistentvolumeclaim|serviceaccount|storageclass)s?(?:\.[\w.]+)? "(?!kube-root-ca|default")([^"]+)" not found|couldn't find (key) (\S+ in \w+ [\w./-]+)
    harm: major
    headline: '{who} {cannot} find the {1} {2}'
    check:
      - '`kubectl get {1} -n {namespace} {2}`'
      - '`kubectl get {1} -A`'
    examples: secret "db" not found
    counterexamples: configmap "kube-root-ca.crt" not found

  - id: object-not-registered
    reason: 'object "[^"]+"/"([^"]+)" not registered'
    harm: major
    transient: true
    conditions: [podUntracked]
    means: The kubelet does not track that pod, as after it has rejected it or has just restarted.
    fingerprint: namespace-not-filled
    examples: object "shop"/"kube-root-ca.crt" not registered
    counterexamples: configmap "kube-root-ca.crt" not found

  - id: namespace-not-filled
    reason: '"(kube-root-ca\.crt|default)" not found'
    harm: major
    transient: true
    means: The controller manager makes it in each new namespace.
    check: If it lasts, whether the controller manager runs
    examples: configmap "kube-root-ca.crt" not found
    counterexamples: configmap "settings" not found

  - id: no-image
    reason: 'manifest unknown|manifest for \S+ not found.*|resolve reference "[^"]*": \S+: not found'
    harm: major
    means: The registry has no such tag.
    check: '`crictl pull {object}` on the node'
    examples: 'manifest for shop/cart:9 not found: manifest unknown'
    counterexamples: Successfully pulled image "shop/cart:9"

  - id: no-platform
    reason: no matching manifest for (\S+)|no match for platform.*
    harm: major
    means: The image is not built for the node's platform.
    check: '`docker manifest inspect {object}`'
    examples: no matching manifest for linux/arm64/v8 in the manifest list entries
    counterexamples: manifest unknown

  - id: invalid-image-name
    reason: InvalidImageName|invalid reference format.*
    harm: major
    check: Capital letters, spaces and unfilled variables in the image's name
    examples: 'couldn''t parse image name: invalid reference format'
    counterexamples: invalid argument

  - id: image-not-present
    reason: ErrImageNeverPull|is not present with pull policy of Never
    harm: major
    check:
      - Load the image onto the node, as with `minikube image load {object}`
      - The pod's imagePullPolicy
    examples: Container image is not present with pull policy of Never
    counterexamples: Container image already present on machine

  - id: registry-limit
    reason: toomanyrequests.*|unexpected status.{0,300} Too Many Requests|pull rate limit|pull QPS exceeded
    harm: major
    means: The rate limit for pulls is used up.
    check: Give the pod credentials for the registry, or use a mirror
    examples: 'toomanyrequests: You have reached your pull rate limit'
    counterexamples: the server has received too many requests

  - id: volume-busy
    reason: Multi-Attach error|already exclusively attached|VolumeInUse
    harm: major
    means: The volume is attached to another node.
    check: '`kubectl get volumeattachments`'
    examples: Multi-Attach error for volume "a"
    counterexamples: AttachVolume.Attach succeeded

  - id: mount-refused
    reason: access denied by server while mounting|mount error\(13\)
    harm: major
    check: The storage server's exports and credentials, for this node's address
    examples: 'mount.nfs: access denied by server while mounting 10.0.0.9:/a'
    counterexamples: 'mount error(2): No such device'

  - id: no-mount-helper
    reason: wrong fs type, bad option.*|need a /sbin/mount\.
    harm: major
    means: The node lacks the mount helper, or the file system is another or damaged.
    check: '`ls /sbin/mount.*` on the node'
    examples: 'mount: wrong fs type, bad option, bad superblock'
    counterexamples: mounted with fs type ext4

  - id: mount-type
    reason: mounting "([^"]+)".*not a directory.*
    harm: major
    means: A directory is mounted onto a file, or the other way round.
    check: '`ls -ld {1}` on the node'
    examples: 'mounting "/data/a.conf" to rootfs at "/etc/a.conf" caused: not a directory'
    counterexamples: 'open /data/a: not a directory'

  - id: no-csi-driver
    reason: driver name (\S+) not found in the list
    harm: major
    transient: true
    means: The CSI driver is not registered on the node.
    check: '`kubectl get csinodes`, and the driver''s pod on that node'
    examples: driver name a.csi.io not found in the list of registered CSI drivers
    counterexamples: 'Register new plugin with name: a.csi.io'

  - id: no-executable
    reason: 'exec: "([^"]+)": (?:executable file not found|stat \S+ no such file).*|exec format error'
    harm: major
    means: The program is missing, or built for another architecture.
    check: The container's command, against its image
    examples: 'exec: "serve": executable file not found in $PATH'
    counterexamples: 'exec: "serve": started'

  - id: crash-loop
    reason: CrashLoopBackOff|[Bb]ack-off (?:\S+ )?restarting failed container
    harm: minor
    conditions: [crashLoop]
    transient: true
    examples: back-off 5m0s restarting failed container=app
    counterexamples: Back-off pulling image "a"

  - id: no-device
    reason: cannot allocate unhealthy devices ([\w./-]*\w)|requested number of devices unavailable for ([\w./-]*\w)|cannot allocate unregistered device ([\w./-]*\w)
    harm: major
    transient: true
    means: The node has no healthy device of that kind.
    check: The device plugin's pod on that node
    examples: cannot allocate unhealthy devices a.io/gpu, which is unexpected
    counterexamples: allocated devices a.io/gpu

  - id: volume-limit
    reason: exceed max volume count
    harm: major
    means: The nodes have as many volumes as they can attach.
    check: '`kubectl get volumeattachments`'
    examples: 1 node(s) exceed max volume count
    counterexamples: max volume count is 25

  - id: volume-pending
    reason: operation with the given [Vv]olume.{0,120}already exists
    harm: major
    means: An earlier operation on that volume still hangs.
    check: The CSI driver's log
    examples: an operation with the given Volume ID a already exists
    counterexamples: pods "a" already exists

  - id: mount-busy
    reason: target is busy|device or resource busy
    harm: major
    transient: true
    commonplace: true
    check: '`fuser -vm` on that path, on the node'
    examples: 'umount: /a: target is busy'
    counterexamples: the server is busy

  - id: stale-mount
    reason: '[Ss]tale (?:NFS )?file handle|transport endpoint is not connected'
    harm: major
    means: A mount has lost its server.
    check: The storage server or FUSE process; then unmount it on the node
    examples: 'stat /a: stale NFS file handle'
    counterexamples: removed a stale file

  - id: orphaned-pod
    reason: '[Oo]rphaned pod "?([\da-f-]+)"? found'
    harm: minor
    means: The folder of a deleted pod cannot be cleaned up.
    check: '`ls -R /var/lib/kubelet/pods/{1}/volumes` on the node'
    examples: orphaned pod "a1" found, but volume paths are still present on disk
    counterexamples: Cleaned up orphaned pod volumes dir

  - id: runs-as-root
    reason: has runAsNonRoot and image
    harm: major
    check: Set runAsUser in the pod, or a numeric USER in the image
    examples: container has runAsNonRoot and image will run as root
    counterexamples: runAsNonRoot is set

  - id: name-reserved
    reason: failed to reserve (?:sandbox|container) name|name is reserved|container name \S+ is already in use
    harm: major
    transient: true
    means: An earlier attempt still holds the name, as when the runtime is slow.
    check: '`iostat -x 1` and `uptime` on the node'
    examples: failed to reserve sandbox name "a"
    counterexamples: reserved sandbox name "a"

  - id: no-request
    reason: missing request for (\w+)
    harm: major
    means: Autoscaling needs that request on every container, sidecars too.
    check: resources.requests of each container of the workload
    examples: 'failed to get cpu utilization: missing request for cpu'
    counterexamples: sent a request for cpu

  - id: missed-starts
    reason: '[Tt]oo many missed start time'
    harm: major
    check: Set startingDeadlineSeconds on the CronJob
    examples: too many missed start times (> 100)
    counterexamples: missed one start time
