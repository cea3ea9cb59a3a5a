// The banners between the parts of a file, as `minikube logs`, `tail` and `kubectl cluster-info dump` print them.
import type { Bytes } from './source';

const BANNER =
  /^(?:\* )?==> (.{1,400}) <==\s*$|^==== START logs for (?:container (\S+) of pod )?(\S+) ====\s*$|==== END logs for .{1,400} ====\s*$/;
const ANY_BANNER = /^(?:\* )?==> .{1,400} <==|^==== START logs for /m;

/** The title of the part that this line begins: empty if it ends one, and undefined if it is no banner. */
export function sectionOf(line: Bytes): Bytes | undefined {
  const banner: (string | undefined)[] | null = line.length < 1000 && line.includes('==') ? BANNER.exec(line) : null;
  return banner ? (banner[1] ?? `${banner[3] ?? ''} ${banner[2] ?? ''}`.trim()) : undefined;
}

export function firstBannerIn(text: Bytes): number {
  return text.search(ANY_BANNER);
}

/** minikube's own log. It quotes the output of the programs that it runs, their klog included. */
export const LAST_START = 'Last Start';

/** The sections of `minikube logs` that hold a command's output and not a log, with that command. */
export const TABLE_COMMANDS = new Map([
  ['container status', 'crictl'],
  ['describe nodes', 'kubectl'],
]);

/** minikube translates that title. Its log is the one part that has klog's preamble and is not named as a file. */
export function opensLastStart(title: Bytes, line: Bytes): boolean {
  return /^[^./[]+$/.test(title) && /^(?:\* )?Log file created at: /.test(line);
}

/** Whether the part is a container's log, by the title that minikube or `kubectl cluster-info dump` gave it. */
export function isOfContainer(title: Bytes): boolean {
  return /^\S+ \[[\da-f]+\]$|^[a-z\d-]+\/\S+ \S+$/.test(title);
}
