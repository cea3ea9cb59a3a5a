// The commands that people paste above their output.
import type { Bytes } from '../../input/source';

export interface Prompt {
  /** Empty for a program that is not known. */
  program: string;
  /** Of kubectl: such as `describe`, `pod` and `cart-0`. */
  words: string[];
  namespace: string;
}

/** These only ask a cluster for something, so an error of theirs is no death of a process. */
export const CLIENTS = 'kubectl crictl etcdctl helm istioctl calicoctl talosctl nerdctl clusterctl'.split(' ');
const KNOWN = String.raw`(?:(?:echo|cat) [^|]{0,200}\| *)?(?:sudo (?:-E )?)?(?:[A-Z_]+=\S+ )?(?:(?:k3s|microk8s|minikube)[ .](?=kubectl|crictl))?(?:\.[/\\])?(k|oc|kubeadm|minikube|dmesg|${CLIENTS.join('|')})(?:\.exe)?(?: |$)`;
/** Of bash, zsh and their themes, PowerShell and cmd. A theme's prompt may be any words, so it counts only before a known program. */
const PROMPT = new RegExp(
  String.raw`^(?:(?:\S.{0,120}?)?(?:[$#%>]|\xe2\x9d\xaf|\xe2\x9e\x9c.{0,60}?) +|[A-Z]:\\[^>]{0,200}>)?${KNOWN}|^(?:\$|\S+@\S+?[$#]|\[\S+@\S+ .*?\][$#]|PS [^>]{1,200}>) \S`,
);
/** Spares most lines the search for a theme's prompt. */
const MAY_BE_PROMPT = /[$#%>] |kube|dmesg|ctl\b|helm |(?:^|[ >])(?:k|oc) /;
/** Without a prompt, a program's name also begins sentences. */
const BARE_COMMAND =
  /^(?:sudo )?(?:kubectl (?:-|get|describe|events|logs)|kubeadm (?:init|reset|upgrade)|minikube start|dmesg(?: -|$))/;
const FLAG =
  /(?:^| )(?:-[nolc]|--(?:namespace|output|selector|context|kubeconfig|sort-by|field-selector))[ =]\S+|(?:^| )-\S*/g;

export function promptOf(line: Bytes): Prompt | undefined {
  const found: (string | undefined)[] | null =
    line.length < 1000 && MAY_BE_PROMPT.test(line) ? PROMPT.exec(line) : null;
  if (!found) return undefined;
  const [start = '', program = ''] = found;
  if (program && /^(?:sudo )?\w+ ?$/.test(start) && !BARE_COMMAND.test(line)) return undefined;
  const rest = line.slice(start.length).split(/[|;>&]/)[0];
  return {
    program: program === 'k' || program === 'oc' ? 'kubectl' : program,
    words: rest.replace(FLAG, '').trim().split(/[ /]+/),
    namespace: /(?:^| )(?:-n[ =]?|--namespace[ =])([a-z\d-]+)(?: |$)/.exec(rest)?.[1] ?? '',
  };
}

/** Among quoted output only a shell's own prompt counts, since that output may hold bare commands. */
export function isShellPrompt(line: Bytes): boolean {
  return /^(?:\S+@|\$ |PS )/.test(line) && promptOf(line) !== undefined;
}
