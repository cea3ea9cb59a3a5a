// gRPC, the etcd client and net/http.
import { CHECK_ETCD } from '../next-steps';
import type { MessageRule } from '../terms';

export const TRANSPORT_MESSAGES: MessageRule[] = [
  {
    texts: ['addrConn.createTransport failed to connect'],
    mustMatch: /operation was canceled|use of closed network|context canceled/,
    class: 'noise',
    meaning: 'The etcd client dropped a connection that it no longer needed. Healthy starts print dozens.',
    example:
      '[core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: operation was canceled',
  },
  {
    texts: ['addrConn.createTransport failed to connect'],
    title: 'A gRPC connection failed',
    class: 'transient',
    meaning: 'The address says who could not be reached: etcd, a KMS plugin or the container runtime.',
    nextStep: 'Whether it runs, its address, and the certificates for it.',
    example:
      '[core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection refused',
  },
  {
    texts: ['retrying of unary invoker failed'],
    title: 'An etcd call failed',
    class: 'degraded',
    level: 'info',
    meaning: 'The etcd client gave up on a call. Cancellations are mostly harmless.',
    nextStep: CHECK_ETCD,
    example: '"retrying of unary invoker failed" error="context deadline exceeded"',
  },
  {
    texts: ['http: TLS handshake error from'],
    mustMatch: /certificate|x509|tls: |HTTP request to an HTTPS/,
    title: 'A client failed the TLS handshake',
    class: 'degraded',
    meaning: 'One side has no certificate that the other accepts, or does not speak TLS.',
    nextStep: 'The CA bundle of the client at that address.',
    example: 'http: TLS handshake error from 10.0.0.7:4321: remote error: tls: bad certificate',
  },
  {
    texts: ['http: TLS handshake error from'],
    class: 'noise',
    meaning: "Usually a load balancer's TCP health check.",
    example: 'http: TLS handshake error from 10.0.0.7:4321: EOF',
  },
];
