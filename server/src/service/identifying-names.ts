// Where a log shows that a word is the name of a node or a user, and which such names tell whose cluster it is.
import { componentCalled } from '../components/registry';
import type { Bytes } from '../input/source';

const NAME = String.raw`([A-Za-z\d](?:[\w.-]{0,252}[A-Za-z\d])?)`;
const QUOTE = String.raw`\\{0,15}"`;

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'g');
}

const NODE = anyOf(
  `Running on machine: ${NAME}`,
  String.raw`\b(?:[nN]ode|[nN]odeName|[hH]ost[nN]ame)(?:${QUOTE})?[=:] ?${QUOTE}${NAME}${QUOTE}`,
  String.raw`\b[nN]odes? ${QUOTE}${NAME}${QUOTE}`,
  String.raw`(?:system:node:|\/api\/v1\/nodes\/|kube-node-lease\/leases\/|\bNodeName:|--(?:hostname-override|node-name)=)${NAME}`,
  String.raw`kubernetes\.io\/hostname(?:${QUOTE})?[=:] ?(?:${QUOTE})?${NAME}`,
  // A leader is its host's name and a UUID. That of an operator is its pod's.
  String.raw`(?<![\w.-])(?!apiserver-)([A-Za-z\d][A-Za-z\d.-]{0,252})(?<!-[a-z\d]{8,10}-[a-z\d]{5})_[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
  String.raw`(?:[hH]olderIdentity(?:${QUOTE})?: ?\*?(?:${QUOTE})?|lock is held by )(?!apiserver-|nil\b|null\b|0x)([A-Za-z\d][A-Za-z\d.-]{0,252})(?<!-[a-z\d]{8,10}-[a-z\d]{5})(?![\w.-])`,
);
const CERTIFICATE_NAMES = anyOf(
  String.raw`certificate is valid for ([\w.*, :-]{1,2000}?, not [\w.-]+)`,
  String.raw`(?:DNS names |DNSNames:? ?|\bsan=|"dns-names":)\[([\w.*, :"\\-]{1,2000})\]`,
  String.raw`\b((?:DNS:[\w.*-]+(?:, )?)+)`,
);
/** A folder's name may have spaces, and letters of any script. */
const FOLDER = String.raw`[\w~\x80-\xff](?:[\w.~'\x80-\xff-]|%20){0,63}`;
const USER = anyOf(
  String.raw`"username${QUOTE}: ?${QUOTE}([^"\\]{1,200})`,
  String.raw`\b[uU]ser(?:name)?[ =]${QUOTE}([^"\\\s]{1,200})${QUOTE}`,
  String.raw`[\\/]Users[\\/]{1,8}(${FOLDER}(?: ${FOLDER}){1,3}(?=\\+[^\\"n]|\/)|${FOLDER}(?: (?=[A-Z\xc3-\xf4])${FOLDER}){0,3})(?<![.'])`,
  String.raw`\/home\/(${FOLDER})(?<![.'])`,
  String.raw`\buser:([^\s,"\\]{1,200}),`,
  // minikube's table of past commands.
  String.raw`(?:\| |\xe2\x94\x82 |\\)(${FOLDER}(?: ${FOLDER}){0,3}) {1,80}(?:\||\xe2\x94\x82) v1\.\d+\.\d+ `,
  String.raw`:\/\/([\w.-]{1,64}):[^\s/@"]{1,300}@`,
);

/** Alone, each of these says nothing of whose it is, and the logs use them as words too. */
const COMMON_WORD =
  /^(?:control-?plane|master|worker|nodes?|server|agent|host|localhost|docker|podman|rancher|ubuntu|debian|linux|k[038]s|rke2?|kube(?:let|rnetes)?|cluster|etcd|api(?:-?server)?|default|test|dev|prod|main|primary|instance|controller|root|admin|user|operator|runner|core|super|Public|Shared|unknown|nonroot|name|none|true|false|nil|null)$/i;
/** What tools call their nodes. A cloud's `ip-10-0-1-2` is replaced as an address. */
const DEFAULT_HOST =
  /^(?:[\d_-]+|minikube(?:-m\d+)?|kind(?:-(?:control-plane|worker)\d*)?|(?:docker|rancher)-desktop|ip(?:-\d+){4}|etcd-?\d*|storage-provisioner)$/i;

function captured(text: Bytes, pattern: RegExp): Bytes[] {
  return [...new Set(Array.from(text.matchAll(pattern), (found) => found.slice(1).find(Boolean) ?? ''))];
}

export function nodeNamesIn(text: Bytes): Bytes[] {
  const inCertificates = captured(text, CERTIFICATE_NAMES).flatMap((list) => {
    const names = list.split(/(?:DNS:|, not |[ ,"\\])+/).filter((name) => /^[\w.-]+$/.test(name));
    // A Service's certificate has its name alone, and with its namespace.
    const services = new Set(names.filter((name) => /\.svc\b/.test(name)).map((name) => name.split('.')[0]));
    return names.filter((name) => !services.has(name.split('.')[0]));
  });
  return [...captured(text, NODE), ...inCertificates];
}

export function userNamesIn(text: Bytes): Bytes[] {
  return captured(text, USER);
}

export function isIdentifyingHost(name: string): boolean {
  const isProgram = componentCalled(name)?.name.includes(name);
  return name.length > 2 && !COMMON_WORD.test(name) && !DEFAULT_HOST.test(name) && !isProgram;
}

export function isIdentifyingUser(name: string): boolean {
  return name.length > 1 && !/^(?:system|eks|kubeadm):|^(?:mini)?kube|^\d+$|@/.test(name) && !COMMON_WORD.test(name);
}
