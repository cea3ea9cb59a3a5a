// Lines without a klog header that are not the rest of a record.
import type { Bytes } from '../input/source';

const FOREIGN = new RegExp(
  [
    String.raw`\{"\w+":`, // etcd's JSON
    String.raw`(?:time|ts|level)=`, // logrus, logfmt
    String.raw`\[?\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:`, // another logger's time
    String.raw`\[(?:INFO|WARN|WARNING|ERROR|restful)\]|(?:INFO|WARN|ERRO|FATA|WARNING)[[:]`,
    String.raw`Flag --|Log file created|Running on machine|Binary: Built|Log line format`,
    String.raw`\S*[$#%>] \S|\[\S+@\S+ .*\][$#] `, // a shell prompt
    String.raw`\x60{3}|-- |--$|\.{3}|[[\]{}],?$`,
  ]
    .map((pattern) => `^(?:${pattern})`)
    .join('|'),
);

export function isForeign(line: Bytes): boolean {
  return FOREIGN.test(line);
}

export function startsDump(line: Bytes): boolean {
  return /^(?:panic: |fatal error: |SIG(?:QUIT|ABRT|SEGV|BUS): |Error: \S)/.test(line);
}

/** The name in a banner that starts one process's part of a file, as `minikube logs`, `tail` and `cluster-info dump` print. */
export function sectionOf(line: Bytes): Bytes | undefined {
  const banner = /^(?:\* )?==> (.{1,200}) <==$|^==== START logs for container (\S+) of pod (\S+) ====$/.exec(line);
  return banner ? (banner[1] ?? `${banner[3]} ${banner[2]}`) : undefined;
}
