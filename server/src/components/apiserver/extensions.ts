// The apiserver's trouble with what extends it: admission webhooks and aggregated APIs.
import type { MessageRule } from '../terms';

const CHECK_WEBHOOK = "The webhook's pods, its Service and its CA bundle.";
const CHECK_AGGREGATED = 'The pods behind the APIService: kubectl get apiservices.';
const WEBHOOK = /failing (?:open|closed) ([^\s:]+)/;

export const EXTENSION_MESSAGES: MessageRule[] = [
  {
    texts: ['Failed calling webhook, failing open'],
    subject: WEBHOOK,
    class: 'degraded',
    effect: 'failedOpen',
    meaning: 'The webhook could not be called, and the request went on without it.',
    nextStep: CHECK_WEBHOOK,
    example:
      'Failed calling webhook, failing open a.example.com: failed calling webhook "a.example.com": connection refused',
  },
  {
    texts: ['Failed calling webhook, failing closed'],
    subject: WEBHOOK,
    class: 'failed',
    effect: 'failedClosed',
    meaning: 'The webhook could not be called, and the request was refused with a 500.',
    nextStep: CHECK_WEBHOOK,
    example:
      'Failed calling webhook, failing closed a.example.com: failed calling webhook "a.example.com": connection refused',
  },
  {
    texts: ['failed calling webhook '],
    mustMatch: /^(?:"Unhandled Error" err=)?"?failed calling/,
    class: 'noise',
    effect: 'repeats',
    meaning: 'Repeats the "failing open" warning before it. The two lines are one failure.',
    example: 'failed calling webhook "a.example.com": failed to call webhook: connection refused',
  },
  {
    texts: ['rejected by webhook '],
    subject: /webhook \\?"([^"\\]+)/,
    title: 'Webhook %s denied a request',
    class: 'failed',
    level: 'info',
    meaning: 'A validating webhook said no: policy at work.',
    nextStep: 'The reason in the line, if the request should have passed.',
    example: 'rejected by webhook "policy.example.com": &errors.StatusError{}',
  },
  {
    texts: ['Context canceled when calling webhook'],
    class: 'noise',
    meaning: 'The client left while a fail-open webhook was being called.',
    nextStep: "If frequent, the webhook's latency.",
    example: 'Context canceled when calling webhook a.example.com',
  },
  {
    texts: ['failing or missing response from'],
    subject: /([\w.-]+) failed with/,
    title: 'The aggregated API %s did not answer',
    class: 'degraded',
    meaning: 'Its resources are unavailable, and discovery is slow for every client.',
    nextStep: CHECK_AGGREGATED,
    example: 'v1beta1.metrics.k8s.io failed with: failing or missing response from https://10.0.0.9:443',
  },
  {
    texts: ['loading OpenAPI spec for ', 'Error updating APIService ', 'failed to download '],
    subject: /(v\d\w*\.[\w.-]*\w)/,
    title: 'The aggregated API %s was unavailable',
    class: 'transient',
    meaning: 'Its OpenAPI description could not be fetched. Normal while its pods start.',
    nextStep: CHECK_AGGREGATED,
    example: 'loading OpenAPI spec for "v1beta1.metrics.k8s.io" failed with: ResponseCode: 503',
  },
  {
    texts: ['error resolving '],
    subject: /resolving ([\w./-]+)/,
    title: 'The Service %s of an aggregated API was missing',
    class: 'transient',
    meaning: 'An APIService points at a Service that does not exist or has no endpoints.',
    nextStep: CHECK_AGGREGATED,
    example: 'error resolving kube-system/metrics-server: service "metrics-server" not found',
  },
  {
    texts: ['no RequestInfo found in the context'],
    class: 'noise',
    meaning: 'The aggregator probed an API on its own behalf.',
    example: 'no RequestInfo found in the context',
  },
];
