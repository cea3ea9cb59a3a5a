// How any component starts, serves and stops.
import { CHECK_ETCD } from '../next-steps';
import { Phase, type MessageRule } from '../terms';

export const VERSION = /\b(v\d+\.\d+[\w.+-]*)/;

export const SERVING_LANDMARKS: MessageRule[] = [
  { texts: ['FLAG: --'], mustMatch: /^FLAG: --v="(?:[2-9]|\d\d)/, effect: 'verbose', example: 'FLAG: --v="2"' },
  { texts: ['FLAG: --'], effect: 'flag', example: 'FLAG: --v="1"' },
  { texts: ['Generated self-signed cert in-memory'], effect: 'flag', example: 'Generated self-signed cert in-memory' },
  {
    texts: ['Starting watch', 'WatchList initial events sent'],
    effect: 'namesRequest',
    example: '"Starting watch" path="/api/v1/pods" audit-ID="a1"',
  },
  { texts: ['Version: v'], subject: VERSION, title: 'Version %s', effect: 'version', example: 'Version: v1.28.13' },
  {
    texts: ['Starting controller" name="serving-cert', 'Starting serving-cert'],
    opens: Phase.Listening,
    example: '"Starting controller" name="serving-cert::a.crt::a.key"',
  },
  {
    texts: ['Serving securely on '],
    subject: / on (\S+)/,
    title: 'Serving securely on %s',
    effect: 'serves',
    opens: Phase.Listening,
    then: Phase.CacheSync,
    meaning: 'The port is open. That is not readiness: caches and bootstrap objects come next.',
    example: 'Serving securely on [::]:6443',
  },
  {
    texts: ['[graceful-termination] shutdown event'],
    subject: /name="(\w+)/,
    title: '%s',
    opens: Phase.Shutdown,
    example: '"[graceful-termination] shutdown event" name="ShutdownInitiated"',
  },
  {
    texts: ['Stopped listening on '],
    title: 'Stopped listening',
    opens: Phase.Shutdown,
    example: 'Stopped listening on [::]:6443',
  },
  {
    texts: ['Requested to terminate, exiting', '[graceful-termination] apiserver is exiting'],
    title: 'Exiting',
    opens: Phase.Shutdown,
    example: '"Requested to terminate, exiting"',
  },
];

export const SERVING_MESSAGES: MessageRule[] = [
  {
    texts: ['Unable to authenticate the request'],
    subject: /(?:err="|an error: )\[?((?:x509: |verifying cert)?[A-Za-z][A-Za-z ,]{0,80})/,
    class: 'failed',
    effect: 'unauthenticated',
    meaning: 'The request got a 401.',
    nextStep: 'Expired certificates, stale service-account tokens, and clock skew.',
    example: '"Unable to authenticate the request" err="invalid bearer token"',
  },
  {
    texts: ['Failed to make webhook authenticator request', 'Failed to make webhook authorizer request'],
    title: 'The external auth service was unreachable',
    class: 'failed',
    meaning: 'Requests that depend on it are refused.',
    nextStep: 'The authentication or authorization webhook, and the network to it.',
    example: 'Failed to make webhook authorizer request: Post "https://auth:443": connection refused',
  },
  {
    texts: ['PostStartHook '],
    mustMatch: /" failed: /,
    class: 'fatal',
    meaning: 'Bootstrap did not finish in time, usually because etcd was slow or gone.',
    nextStep: CHECK_ETCD,
    example: 'PostStartHook "rbac/bootstrap-roles" failed: unable to initialize roles: timed out',
  },
  {
    texts: ['unable to start manager', 'problem running manager', 'unable to create controller'],
    class: 'fatal',
    meaning: 'An operator exits after this.',
    nextStep: 'The error at the end of the line.',
    example: '"problem running manager" error="odd"',
  },
  {
    texts: ['command failed'],
    mustMatch: /^"?command failed/,
    class: 'fatal',
    meaning: 'The process gave up.',
    nextStep: 'The error: a bad flag, a missing file, a port in use, or no etcd.',
    example: '"command failed" err="context deadline exceeded"',
  },
  {
    texts: ['poststarthook/', 'informer-sync', 'autoregister-completion', 'etcd', 'kms-provider', 'shutdown'],
    mustMatch: /^\S+ check failed: \w+z/,
    title: 'A health check failed',
    class: 'transient',
    meaning: 'Normal during bring-up and shutdown.',
    nextStep: 'The checks marked [-] in these lines.',
    example: 'etcd,etcd-readiness check failed: readyz',
  },
  {
    texts: ['unable to encode watch object'],
    mustMatch: /stream closed|client disconnected|broken pipe|connection reset/,
    class: 'noise',
    meaning: 'The watcher hung up.',
    example: 'unable to encode watch object *v1.WatchEvent: http2: stream closed (&streaming.encoderWithAllocator{})',
  },
  {
    texts: ['Error proxying data from'],
    class: 'noise',
    meaning: 'An exec, attach or port-forward stream ended abruptly.',
    nextStep: 'The network, but only if users lose connections.',
    example: 'Error proxying data from client to backend: write tcp 10.0.0.1:4321->10.0.0.2:10250: write: broken pipe',
  },
];
