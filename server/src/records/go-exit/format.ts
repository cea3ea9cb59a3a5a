// The bare text with which a Go program dies. What follows it, a stack or the usage, belongs to it.
import type { LineFormat } from '../line-format';
import { Format, Kind, Severity } from '../records';

const EXIT_TEXT = new RegExp(
  [
    String.raw`panic: |fatal error: |SIG(?:QUIT|ABRT|SEGV|BUS): `, // the runtime
    String.raw`[Ee]rror: (?!exit status \d+$)\S`, // cobra; a bare exit status is that of a child
    String.raw`unknown (?:shorthand )?flag: |flag provided but not defined: |invalid (?:argument|value) ".*" for \S+`,
    String.raw`error execution phase |\[preflight\] Some fatal errors|ERROR: failed to create cluster`, // kubeadm, kind
    String.raw`failed to (?:start daemon|run Kubelet)|unable to configure the Docker daemon|containerd: \S`,
    String.raw`\[FATAL\] |X Exiting due to |\xe2\x9d\x8c +Exiting due to `, // CoreDNS, minikube
    String.raw`(?:plugin/\w+: )?\S*Corefile:\d+ - |Listen: listen (?:tcp|udp) `, // CoreDNS as it starts
  ]
    .map((pattern) => `^(?:${pattern})`)
    .join('|'),
);

/** These write logfmt until they exit. */
const RUNTIME = /^(?:dockerd|containerd|cri-dockerd)$/;

export const goExit: LineFormat = {
  id: Format.GoExit,
  claims: (line, program = '') =>
    EXIT_TEXT.test(line) || (RUNTIME.test(program) && /^(?!goroutine )[a-zA-Z][^=]*: /.test(line)),
  read: ({ text }) => ({ severity: Severity.Fatal, site: '', kind: Kind.Dump, message: [0, text.length] }),
  hasMoreLines: true,
};

/** These print why they cannot start as a bare error. It looks much like the rest of a message, so it proves no exit. */
const CONTROL_PLANE = /^kube-(?:apiserver|controller-manager|scheduler)$/;
const GO_ERROR = /^(?!goroutine |created by |logging error |\w+ check failed)[a-z][a-z-]*:? \S+ \S/;
/** Of `/readyz?verbose` and of systemctl. In a log, these are part of a message. */
const FAILED_CHECK = /^(?:\[-\]\S+|Job for \S+\.service) failed/;

/** Of a workload in Python, Java or JavaScript. */
const EXCEPTION = /^(?:Caused by: |Exception in thread "[^"]*" )?(?:\w+\.)*[A-Z]\w*(?:Error|Exception): \S/;

export const bareError: LineFormat = {
  id: Format.BareError,
  claims: (line, program = '', mayContinue = false) =>
    (CONTROL_PLANE.test(program) && GO_ERROR.test(line)) ||
    (!mayContinue && (FAILED_CHECK.test(line) || EXCEPTION.test(line))),
  read: ({ text }) => ({ severity: Severity.Error, site: 'error:0', message: [0, text.length] }),
};

/** The runtime repeats a panic that was recovered, and kubeadm lists its errors, within one text. A second `Error:` is another exit. */
export function isNewExit(line: string, previous: string): boolean {
  return line.slice(0, 6) === previous.slice(0, 6) || /^[Ee]rror: /.test(line);
}
