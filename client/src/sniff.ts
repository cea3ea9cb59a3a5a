import { whyNotRunnable } from '../../server/src/base/host';

/** `minikube logs` prints pages of other output first. */
export const SNIFFED_CHARACTERS = 256 * 1024;
/** A time of day, or a mark of kubeadm, minikube, kubectl or dmesg. Text without one is rejected before the reader is loaded. */
const SIGN =
  /\d:\d\d|"ts\\*":|\[(?:init|preflight)\]|minikube v|\bLAST SEEN\b|\bRESTARTS\b|^NAME.{1,300} AGE\b|\] plugin\/|^\[ *\d+\.\d{6}\]/m;

/** Runs the server's reader in this process, because the server starts only once there is a log. */
export async function isKubernetesLog(head: string): Promise<boolean> {
  if (!SIGN.test(head) || whyNotRunnable()) return false;
  return (await import('../../server/src/disk/recognition')).isKubernetesLog(head);
}
