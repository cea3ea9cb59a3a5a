/** `minikube logs` prints pages of other output first. */
export const SNIFFED_CHARACTERS = 256 * 1024;

const SIGNS = new RegExp(
  [
    String.raw`[IWEF][01]\d[0-3]\d(?:\x1b\[[\d;]*m)*[ \xa0](?:\x1b\[[\d;]*m)*\d\d:\d\d:\d\d\.\d{6}\S{0,12}[ \xa0]+\S{0,12}\d\S{0,12}[ \xa0]\S{1,200}\.(?:go|s):\d+`,
    String.raw`Trace\[\d+\]: (?:\\*"|\[\d)`,
    String.raw`"apiVersion\\*": ?\\*"audit\.k8s\.io`,
    String.raw`\{\\*"ts\\*":\d{10}[\d.]*,(?:\\*"logger\\*":[^,]*,)?\\*"(?:caller|msg)`,
    String.raw`"sourceLocation": ?\{\s*"file": ?"[^"]*\.go"`,
    String.raw`"caller\\*":\\*"(?:etcd|embed|raft|mvcc|wal|traceutil|v3rpc|membership)[\w/@.-]*\.go:`,
    String.raw`\d\.\d{6} [CEWNI] \| (?:etcd|embed|raft|mvcc|wal)`,
    String.raw`\t(?:INFO|ERROR)\t(?:setup\t|controller-runtime|.{1,100}\t\{"controller":)`,
    String.raw`\b(?:containerd|dockerd|k3s|rke2|crio)\[\d+\]: time="`,
    String.raw`\d\.\d{3} \[[A-Z]{4,7}\]\[\d+\] \S+\.go \d+: |\[ERROR\] plugin/errors: `,
    String.raw`level=\w+ msg="(?:starting containerd|Starting (?:k3s|rke2) |RunPodSandbox)`,
  ].join('|'),
  'g',
);
const NEAR_START = 500;
const ENOUGH_SIGNS = 3;

/** A text that only quotes a line or two of klog somewhere is left alone. C++ programs' glog has no Go files. */
export function looksLikeKlog(head: string): boolean {
  let count = 0;
  for (const sign of head.matchAll(SIGNS)) if (sign.index < NEAR_START || ++count === ENOUGH_SIGNS) return true;
  return false;
}
