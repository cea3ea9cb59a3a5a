# gRPC, the etcd client and net/http.
rules:
  - id: grpc-dial-canceled
    message: addrConn.createTransport failed to connect
    where: operation was canceled|use of closed network|context canceled
    harm: none
    means: The etcd client dropped a connection that it no longer needed. Healthy starts print dozens.
    examples: '[core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: operation was canceled'
    counterexamples: 'grpc: addrConn.createTransport failed to connect to {}. Err: connection refused'

  - id: grpc-dial-failed
    message: addrConn.createTransport failed to connect
    harm: minor
    transient: true
    headline: a gRPC connection failed
    examples: '[core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection refused'
    counterexamples: 'grpc: addrConn.createTransport failed to connect to {}. Err: operation was canceled'

  - id: etcd-client-retry
    message: retrying of unary invoker failed
    tolerable: true
    harm: minor
    headline: an etcd call failed
    means: The etcd client gave up on a call. Cancellations are mostly harmless.
    check: '`etcdctl endpoint status --cluster -w table`, and etcd''s log at that time'
    examples: '"retrying of unary invoker failed" error="context deadline exceeded"'
    counterexamples: retrying of unary invoker

  - id: tls-handshake-failed
    message: 'http: TLS handshake error from'
    where: 'certificate|x509|tls: |HTTP request to an HTTPS'
    harm: major
    headline: a client failed the TLS handshake
    means: One side has no certificate that the other accepts, or does not speak TLS.
    check: The CA bundle of the client at that address
    examples: 'http: TLS handshake error from 10.0.0.7:4321: remote error: tls: bad certificate'
    counterexamples: 'http: TLS handshake error from 10.0.0.7:4321: EOF'

  - id: tls-probe
    message: 'http: TLS handshake error from'
    harm: none
    means: Usually a load balancer's TCP health check.
    examples: 'http: TLS handshake error from 10.0.0.7:4321: EOF'
    counterexamples: 'http: TLS handshake error from 10.0.0.7:4321: remote error: tls: bad certificate'

  - id: csi-driver-silent
    message: Still connecting
    where: \.sock
    harm: minor
    transient: true
    headline: '{who} {cannot} connect to its CSI driver'
    check: The log of the driver's container in the same pod
    examples: 'Still connecting to unix:///csi/csi.sock'
    counterexamples: 'Connecting to unix:///csi/csi.sock'

  - id: flannel-first-subnet
    message: 'no subnet found for key: '
    harm: none
    means: As it starts, flannel looks for the subnet that it had before, and may have had none.
    examples: 'no subnet found for key: FLANNEL_SUBNET in file: /run/flannel/subnet.env'
    counterexamples: 'open /run/flannel/subnet.env: no such file or directory'
