// The keys by which a wrapper says which process a line is from.
import type { Bytes } from './source';

/** Keys and column titles that say which process a line is from. */
export const STREAM_KEY =
  /^[@_]*(?:[a-z][a-z\d]*[._])*(?:pod|container|host|node|component|instance|log_?stream|syslog_identifier|namespace|job|app|service|unit|filename)(?:[._]?name)?$/i;

const PAIR = /"?([\w@.]{1,60})(?:"\s{0,4}:\s{0,4}"|"=>"|="?)([^"\s]{1,200})/g;
/** Elastic's shippers give a pod and a container an object each. */
const NESTED = /"(pod|container)"\s{0,4}:\s{0,4}\{[^{}]{0,400}?"name"\s{0,4}:\s{0,4}"([^"\s]{1,200})/g;
/** What `logcli query` prints before a line: its time, and its stream's labels, which it pads. */
export const LOGCLI_PREFIX = /^\d[\d:.TZ+-]{18,34} \{(?:\w+="[^"]*"(?:, )?)*\}(?: +|\r?$)/;
export const LOGCLI_OBJECT = /^\{"labels":\{(?:"\w+":"[^"]*",?)*\},"line":"/;
/** What `kubectl logs --prefix` prints, with or without `--timestamps`. */
export const KUBECTL_PREFIX = /\[pod\/([^\s/\]]+)\/([^\s/\]]+)\](?: \d{4}-[\d:.TZ+-]{15,30})?(?: |\r?$)/;

/** Sorted by key, since a journal does not fix their order. */
export function streamKeysIn(wrapper: Bytes): [key: Bytes, value: Bytes][] {
  const pairs: [Bytes, Bytes][] = [];
  for (const [, key, value] of [...wrapper.matchAll(PAIR), ...wrapper.matchAll(NESTED)])
    if (STREAM_KEY.test(key)) pairs.push([key, value]);
  return pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}
