// What the path of a file, or the title of its section, says of the process that wrote it. To add a layout, add a row.

export interface Place {
  node?: string;
  namespace?: string;
  pod?: string;
  container?: string;
  /** Tells one life of a container from the next. */
  instance?: string;
  /** The folder that holds the whole bundle. */
  root?: string;
}

export interface BundleLayout {
  name: string;
  /** Its named groups are the parts of a `Place`. */
  pattern: RegExp;
  /** All that it holds below one root is from one node. */
  isOneNode?: boolean;
  example: string;
}

const NAME = '[^/_]+';

function row(name: string, pattern: string, example: string, isOneNode = false): BundleLayout {
  return { name, pattern: new RegExp(pattern), example, isOneNode };
}

export const PATH_LAYOUTS: BundleLayout[] = [
  row(
    '/var/log/pods, and kind export logs',
    String.raw`^(?<root>.*?)(?:^|/)(?:pods/)?(?<namespace>${NAME})_(?<pod>${NAME})_[\da-f-]{8,}/(?<container>[^/]+)/(?<instance>\d+)\.log[^/]*$`,
    'out/kind-worker/pods/shop_cart-0_3fa9c1d2/app/0.log.20260102-100000.gz',
    true,
  ),
  row(
    '/var/log/containers',
    String.raw`^(?<root>.*?)(?:^|/)(?:containers/)?(?<pod>${NAME})_(?<namespace>${NAME})_(?<container>[^/]+)-(?<instance>[\da-f]{6,64})\.log[^/]*$`,
    'out/kind-worker/containers/cart-0_shop_app-3fa9c1.log',
    true,
  ),
  row(
    "must-gather's pods",
    String.raw`^(?<root>.*?)(?:^|/)namespaces/(?<namespace>[^/]+)/pods/(?<pod>[^/]+)/(?<container>[^/]+)/[^/]+/logs/(?<instance>previous)?.*$`,
    'out/namespaces/shop/pods/cart-0/app/app/logs/previous.log',
  ),
  row(
    "a Troubleshoot support bundle's pods",
    String.raw`^(?<root>.*?)(?:^|/)cluster-resources/pods/logs/(?<namespace>[^/]+)/(?<pod>[^/]+)/(?<container>[^/]+?)(?:-(?<instance>previous))?\.log$`,
    'out/cluster-resources/pods/logs/shop/cart-0/app-previous.log',
  ),
  row(
    "must-gather's audit logs",
    String.raw`^(?<root>.*?)(?:^|/)audit_logs/[^/]+/(?<node>[^/]+?)-audit[^/]*$`,
    'out/audit_logs/kube-apiserver/cp1-audit.log.gz',
  ),
  row(
    'kubectl cluster-info dump --output-directory',
    String.raw`^(?<root>.*?)(?:^|/)(?<namespace>[a-z\d-]+)/(?<pod>[a-z\d.]+-[a-z\d.-]+)/logs\.txt$`,
    'out/shop/cart-0/logs.txt',
  ),
  row(
    "a node's own logs in kind export logs",
    String.raw`^(?<root>.*?)(?:^|/)(?<node>[^/]+-(?:control-plane|worker)\d*)/(?:journal|kubelet|containerd|serial)\.log$`,
    'out/kind-worker/kubelet.log',
  ),
];

export const SECTION_LAYOUTS: BundleLayout[] = [
  row(
    'kubectl cluster-info dump',
    String.raw`^(?<namespace>[a-z\d-]+)/(?<pod>[^\s/]+) (?<container>\S+)$`,
    'shop/cart-0 app',
  ),
  row("minikube's containers", String.raw`^(?<container>\S+) \[(?<instance>[\da-f]+)\]$`, 'etcd [6d9c89c82e47]', true),
];

/** Folders that are plainly a node's. "before" and "after" are not. */
const NODE_FOLDER = /-(?:control-plane|worker)\d*$|^(?:node|master|worker|cp|control-?plane)-?\d+$|^ip-\d+-\d+-/;
/** The kubelet names a static pod after its node. */
const STATIC_POD =
  /^(?:kube-apiserver|kube-controller-manager|(?:openshift-)?kube-scheduler|etcd)-(?!guard-|operator-|\d+$|\w{8,10}-\w{5}$)(.+)/;
const ROTATION =
  /(?:\.(?:gz|xz|zst)|\.\d{1,4}|[.-]\d{8}(?:-\d{6,10})?|-\d{4}-\d\d-\d\dT[\d.-]+\d|\.(?:log|txt|old)|[._-]previous)$/;

export function placeIn(layouts: readonly BundleLayout[], text: string): (Place & { isOneNode?: boolean }) | undefined {
  for (const { pattern, isOneNode } of layouts) {
    const groups = pattern.exec(text)?.groups;
    if (groups) return { ...groups, isOneNode };
  }
  return undefined;
}

export function nodeOfFolder(path: string): string | undefined {
  return path
    .split('/')
    .slice(-5, -1)
    .findLast((folder) => NODE_FOLDER.test(folder));
}

export function nodeOfStaticPod(pod: string | undefined): string | undefined {
  return STATIC_POD.exec(pod ?? '')?.[1];
}

/** The path less all that rotation and packing add, so that the files of one log have one stem. */
export function stemOf(path: string): string {
  let stem = path;
  for (let shorter; (shorter = stem.replace(ROTATION, '')) !== stem && !shorter.endsWith('/');) stem = shorter;
  return stem;
}

/** The folder of the bundle that a file is part of, if its path shows one. For kind that is above its node's folder. */
export function bundleRootOf(path: string): string | undefined {
  return placeIn(PATH_LAYOUTS, path)?.root?.replace(/\/[^/]+-(?:control-plane|worker)\d*$/, '');
}
