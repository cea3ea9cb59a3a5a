// Messages whose file is certain, although other files of their programs have its name.

const APISERVER = 'staging/src/k8s.io/apiserver/pkg';
const CLIENT = 'staging/src/k8s.io/client-go';

export const FILES_OF_MESSAGES: [path: string, sign: RegExp][] = [
  ['vendor/k8s.io/utils/trace/trace.go', /^Trace\[\d+\]/],
  [
    `${APISERVER}/endpoints/handlers/responsewriters/status.go`,
    /apiserver received an error that is not an metav1\.Status/,
  ],
  [`${APISERVER}/endpoints/handlers/responsewriters/writers.go`, /apiserver was unable to write/],
  [`${APISERVER}/server/filters/timeout.go`, /[Pp]ost-timeout activity/],
  [`${APISERVER}/server/filters/wrap.go`, /[Tt]imeout or abort while handling|apiserver panic'd/],
  [`${APISERVER}/endpoints/filters/authentication.go`, /Unable to authenticate the request/],
  [`${APISERVER}/endpoints/discovery/aggregated/handler.go`, /^Adding GroupVersion /],
  [`${APISERVER}/admission/plugin/resourcequota/controller.go`, /^quota admission added evaluator/],
  [`${APISERVER}/admission/plugins.go`, /^Loaded \d+ \w+ admission controller/],
  [`${APISERVER}/server/healthz/healthz.go`, /z check failed/],
  [`${APISERVER}/server/hooks.go`, /^PostStartHook .* failed/],
  [`${CLIENT}/tools/cache/reflector.go`, /[Ff]ailed to (?:watch|list)|watch of .* ended with|Caches populated/],
  [`${CLIENT}/tools/leaderelection/leaderelection.go`, /lease|lock/],
  [`${CLIENT}/rest/request.go`, /client-side throttling|^Throttling request took/],
  ['staging/src/k8s.io/component-base/cli/run.go', /^"command failed"/],
  ['pkg/registry/core/service/storage/alloc.go', /^"allocated clusterIPs"/],
  ['pkg/kubelet/kubelet.go', /SyncLoop|Container runtime network not ready|[Ss]kipping pod synchronization/],
  ['cmd/kube-apiserver/app/server.go', /^Version: v/],
];
