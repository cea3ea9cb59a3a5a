# Certificates, tokens, permissions and encryption keys.
rules:
  - id: cannot-decrypt
    reason: unable to transform key "/registry/(\w+)(?!.*(?:rpc error|dial )).*|no matching (?:prefix|key was) found|failed to decrypt data|invalid padding on input|message authentication failed|tried to read encrypted data
    harm: critical
    scope: cluster
    conditions: [unreadableObjects]
    headline: stored (objects, such as {1},|objects) [cannot|could not] be decrypted
    means: The encryption configuration lacks the key or provider that they were written with.
    check: The file of --encryption-provider-config, against its earlier versions
    examples: 'unable to transform key "/registry/secrets/a/b": no matching prefix found'
    counterexamples: 'unable to transform key "/registry/secrets/a/b": rpc error: code = Unknown desc = odd'

  - id: kms-error
    reason: '(?:unable to transform key|crypt DEK|rotate DEK|KMS Provider).{1,400}rpc error: code = (?!Unavailable|Canceled|Deadline).*|kmsv2 Provider \S+ is not healthy.*'
    harm: critical
    scope: cluster
    conditions: [kmsUnreachable]
    transient: true
    headline: the KMS plugin [answers|answered] with an error
    means: Encrypted resources, such as Secrets, depend on it.
    check: The plugin's own log, and its access to the key in the key service
    examples: 'failed to decrypt DEK, error: rpc error: code = Unknown desc = the vault is sealed'
    counterexamples: 'failed to decrypt DEK, error: rpc error: code = Unavailable desc = connection refused'

  - id: kms-key-expired
    reason: with keyID (?:hash )?"[^"]*" expired at.*
    harm: critical
    scope: cluster
    conditions: [kmsUnreachable]
    headline: encrypted resources {cannot} be written
    means: The apiserver stops encrypting 3 minutes after its KMS plugin was last healthy.
    check: '`kubectl get --raw /healthz/kms-providers`, and the plugin''s own log'
    examples: encryptedDEKSource with keyID hash "sha256:ab" expired at 2026-01-02T10:00:00Z
    counterexamples: encryptedDEKSource with keyID hash "sha256:ab" is in use

  - id: no-serving-certificate
    reason: no serving certificate available
    harm: critical
    scope: node
    transient: true
    headline: the kubelet [has|had] no serving certificate( on {nodes})
    means: Logs, exec and metrics fail until its kubelet-serving request is approved.
    check: '`kubectl get csr`'
    examples: 'TLS handshake error from 10.0.0.1:1: no serving certificate available for the kubelet'
    counterexamples: Loading the serving certificate

  - id: node-password
    reason: '[Nn]ode password (?:rejected|validation failed)|unable to verify (?:hash|password) for node'
    harm: critical
    scope: node
    headline: the server [rejects|rejected] a node's password
    means: It already knows a node of that name.
    check: Whether two nodes have one hostname; after a reinstall, delete that node's node-password Secret
    examples: 'server is not ready: Node password rejected, duplicate hostname'
    counterexamples: Node password accepted

  - id: certificate-not-yet-valid
    reason: 'not yet valid: current time \S+ is before'
    harm: critical
    connection: failed
    means: This machine's clock is behind that of the issuer.
    check: '`timedatectl` on both machines'
    examples: 'x509: certificate has expired or is not yet valid: current time 2020-01-01T00:00:00Z is before 2026'
    counterexamples: 'not yet valid: current time 2027-01-01T00:00:00Z is after 2026-01-01'

  - id: certificate-expired
    reason: 'certificate has expired(?:.{0,80} is after (\d{4}-\d\d-\d\d))?|tls: expired certificate|certificate.{0,60} (?:is|has) expired'
    harm: critical
    connection: failed
    check: '`kubeadm certs check-expiration`, or `openssl x509 -noout -dates` on that certificate'
    headline: '{who} [meets|met] an expired certificate'
    examples: 'x509: certificate has expired or is not yet valid'
    counterexamples: the certificate expires in 30 days

  - id: unknown-authority
    reason: '(?:certificate ([\w-]+) not signed by (?:corresponding )?CA|signed by unknown authority|unknown certificate authority|crypto/rsa: verification error).*'
    harm: critical
    connection: failed
    means: The CA that it trusts did not sign that certificate. One of the two may have been made anew.
    check:
      - '`openssl s_client -connect {address} -showcerts`, against the CA bundle'
      - '`openssl verify -CAfile` with that CA and certificate'
    headline: '{who} {cannot} verify a certificate'
    examples: 'x509: certificate signed by unknown authority'
    counterexamples: signed by the cluster's CA

  - id: wrong-name
    reason: certificate is valid for .*?, not ([\w.:-]*\w)|cannot validate certificate for ([\w.:-]*\w)|relies on legacy Common Name|wanted to match ([\w.-]*\w)|"([\w.:-]+)" does not match any of DNSNames.*
    harm: critical
    connection: failed
    means: The certificate does not cover the name or address that was used.
    check: '`openssl x509 -noout -ext subjectAltName` on that certificate'
    examples: 'x509: certificate is valid for 10.0.0.1, not 10.0.0.2'
    counterexamples: certificate is valid for 365 days

  - id: name-not-allowed
    reason: subject with cn=(\S+) is not in the allowed list
    harm: critical
    check: '--requestheader-allowed-names, against {1}'
    headline: '{who} [rejects|rejected] the front proxy''s certificate'
    examples: 'x509: subject with cn=proxy is not in the allowed list: [front-proxy-client]'
    counterexamples: subject with cn=proxy is allowed

  - id: key-mismatch
    reason: private key does not match|failed to find any PEM data|does not contain any valid RSA|incompatible key usage|malformed certificate
    harm: critical
    check: '`openssl x509 -noout -text` on that certificate, against its key'
    examples: 'tls: private key does not match public key'
    counterexamples: Loaded a new cert/key pair

  - id: bad-certificate
    reason: 'tls: (?:bad|unknown) certificate|tls: certificate required|client didn''t provide a certificate'
    harm: major
    connection: failed
    means: One side rejected the other's certificate, or got none.
    check: The client's CA bundle and certificate, and their dates
    examples: 'remote error: tls: bad certificate'
    counterexamples: 'tls: expired certificate'

  - id: not-tls
    reason: does not look like a TLS handshake|HTTP response to HTTPS client|HTTP request to an HTTPS server
    harm: major
    connection: failed
    means: One side speaks TLS, and the other plain HTTP.
    check: http:// against https:// in the client's address
    examples: 'tls: first record does not look like a TLS handshake'
    counterexamples: 'net/http: TLS handshake timeout'

  - id: tls-versions
    reason: 'tls: (?:client offered only unsupported versions|no cipher suite supported|protocol version not supported)'
    harm: major
    connection: failed
    means: The two sides have no TLS version or cipher in common.
    check: '--tls-min-version and --tls-cipher-suites, against the client'
    examples: 'tls: client offered only unsupported versions: [301]'
    counterexamples: Using the default cipher suites

  - id: token-signature
    reason: (?i)error in cryptographic primitive|failed to verify (?:id token )?signature|invalid signature|signature is invalid|no keys found|unknown key id
    harm: major
    means: The token's signature fits none of the signing keys.
    check: That every apiserver has the same --service-account-key-file, and whether the token is older than that key
    examples: '[invalid bearer token, square/go-jose: error in cryptographic primitive]'
    counterexamples: invalid bearer token

  - id: token-expired
    reason: '[Tt]oken (?:has|is) expired'
    harm: major
    check: '`klog-lens stats --where status:401 --by client` on the audit log, for who sends it'
    examples: '[invalid bearer token, service account token has expired]'
    counterexamples: the token expires in 1h

  - id: token-invalidated
    reason: '[Tt]oken has been invalidated'
    harm: major
    means: The pod, Secret or ServiceAccount that the token belongs to was deleted, and something still sends it.
    check: '`klog-lens stats --where status:401 --by client` on the audit log, for who sends it'
    fingerprint: token-expired
    examples: '[invalid bearer token, service account token has been invalidated]'
    counterexamples: '[invalid bearer token, service account token has expired]'

  - id: token-early
    reason: token is not valid yet|token used before issued
    harm: major
    means: The clock of this apiserver is behind that of the token's issuer.
    check: '`timedatectl` on each control-plane node'
    examples: service account token is not valid yet
    counterexamples: the token is valid

  - id: oidc-not-ready
    reason: 'oidc: authenticator not initialized'
    harm: major
    conditions: [oidcRejects]
    transient: true
    means: The apiserver has not loaded the OIDC issuer's keys.
    check: '`curl` the /.well-known/openid-configuration of --oidc-issuer-url from the apiserver''s machine'
    examples: 'oidc: authenticator not initialized'
    counterexamples: 'oidc: authenticator initialized'

  - id: token-audience
    reason: token audiences .{0,200}invalid|issued by a different provider
    harm: major
    means: The token was issued for another audience, or by another issuer.
    check: '--api-audiences, --service-account-issuer and --oidc-client-id, against the token''s aud and iss'
    examples: token audiences ["a"] is invalid for the target audiences ["b"]
    counterexamples: token audiences ["a"] accepted

  - id: oidc-audience
    reason: 'oidc: expected audience.*'
    harm: major
    means: The token was issued for another OIDC client.
    check: --oidc-client-id, against the client that users log in with
    fingerprint: bad-token
    examples: '[invalid bearer token, oidc: verify token: oidc: expected audience "a" got ["b"]]'
    counterexamples: invalid bearer token

  - id: oidc-claims
    reason: 'oidc: (?:parse (?:username|groups|uid) claim|email not verified|required claim|error evaluating|empty username).*'
    harm: major
    means: The token is genuine, and its claims do not fit the apiserver's OIDC settings.
    check: The token's claims, against --oidc-username-claim and --oidc-required-claim, or the file of --authentication-config
    fingerprint: bad-token
    examples: '[invalid bearer token, oidc: parse username claims "email": claim not present]'
    counterexamples: '[invalid bearer token, oidc: authenticator not initialized]'

  - id: oidc-keys
    reason: 'fetching keys oidc: (?:get keys failed Get "(https://[^\s"]+)")?.*'
    harm: major
    transient: true
    means: The apiserver cannot fetch the issuer's signing keys. The token may be fine.
    check:
      - '`curl {1}` from the apiserver''s machine'
      - jwks_uri in the issuer's /.well-known/openid-configuration, with `curl` from the apiserver's machine
    examples: 'failed to verify signature: fetching keys oidc: get keys failed: 503 Service Unavailable'
    counterexamples: 'failed to verify signature: failed to verify id token signature'

  - id: bad-token
    reason: 'invalid bearer token(?!, .*(?:context canceled|deadline exceeded|Timeout: ))'
    harm: major
    check: '`klog-lens stats --where status:401 --by client` on the audit log, for who sends it'
    examples: invalid bearer token
    counterexamples: '[invalid bearer token, context canceled]'

  - id: node-restriction
    reason: no relationship found between node.*|can only create pods with spec.nodeName
    harm: major
    transient: true
    means: The node authorizer lets a node read only what its own pods use.
    check: If it lasts, the node's name against the common name of its certificate
    examples: 'secrets "a" is forbidden: no relationship found between node n1 and this object'
    counterexamples: 'secrets "a" is forbidden: odd'

  - id: node-name
    reason: node ["']([^"']+)["'] (?:is not allowed to modify node|cannot read) ["']([^"']+)["']|can only access node lease
    harm: critical
    conditions: [refused]
    means: The name in its certificate differs from the name of its node.
    check: '--hostname-override, against the common name of the certificate in kubelet.conf'
    examples: node "n1" is not allowed to modify node "n1.example"
    counterexamples: node "n1" is allowed to modify its labels

  - id: anonymous
    reason: User "system:anonymous" cannot .*
    harm: critical
    conditions: [refused]
    transient: true
    means: It sends no credentials.
    check: The client certificate or token in its kubeconfig; do not give that user a role
    examples: 'nodes is forbidden: User "system:anonymous" cannot list resource "nodes"'
    counterexamples: User "ann" cannot list resource "nodes"

  - id: forbidden
    reason: User "([^"]+)" cannot (?:\w+ (?:resource |path )?"?([\w./-]+))?|Forbidden \(user=([^,]+)
    harm: critical
    conditions: [refused]
    transient: true
    means: RBAC does not allow that.
    check: '`kubectl auth can-i --list --as={1}`'
    headline: '{who} [is|was] forbidden by RBAC'
    examples: 'pods is forbidden: User "ann" cannot list resource "pods"'
    counterexamples: User "system:anonymous" cannot list resource "nodes"

  - id: git-denied
    reason: 'Permission to \S+ denied to .*|git@\S+ Permission denied \(publickey|could not read Username for|unable to clone .{1,300}: authentication required'
    harm: major
    headline: '{who} [is|was] denied access to a Git repository'
    check: Its deploy key or token, and whether that may write if it has to
    examples:
      - 'ERROR: Permission to a/b.git denied to deploy key'
      - 'unable to clone a: authentication required'
    counterexamples: 'core@n1: Permission denied (publickey)'

  - id: registry-denied
    reason: 'pull access denied.*|authentication required(?<=(?:[Pp]ull|[Ii]mage|[Rr]egistry|unauthorized).{0,400})|(?:failed to authorize|unexpected status|resolve reference|login attempt to).{0,300} 40[13] \w+|no basic auth credentials|(?<!connection is )unauthorized: .*|access to the resource is denied'
    harm: major
    means: The registry denied access, or the repository does not exist.
    check: The image's name, and the pod's imagePullSecrets
    examples:
      - pull access denied, repository does not exist
      - "login attempt to https://r.example/v2/ failed with status: 401 Unauthorized"
      - "failed to resolve reference: 401 Unauthorized"
      - "Failed to pull a: authentication required"
    counterexamples:
      - 'failed to list *v1.Node: Unauthorized'
      - 'unable to clone a: authentication required'

  - id: cloud-denied
    reason: AccessDenied|UnauthorizedOperation|AuthorizationFailed|is not authorized to perform|InvalidClientTokenId
    harm: major
    means: The cloud's API denied it.
    check: The cloud role or credentials of that process
    headline: '{who} [is|was] denied by the cloud''s API'
    examples: 'UnauthorizedOperation: You are not authorized'
    counterexamples: Access granted

  - id: unauthorized
    reason: \bUnauthorized\b|asked for the client to provide credentials|must be logged in to the server
    harm: critical
    conditions: [unauthorized]
    transient: true
    means: Its credentials are not accepted.
    check: 'The server''s log for the reason. An apiserver''s says "Unable to authenticate the request"'
    headline: '{who} [is|was] not authenticated'
    examples: 'failed to list *v1.Node: Unauthorized'
    counterexamples: 'UnauthorizedOperation: no'
