// Whether a text is a Kubernetes log, and not just any log that could be read.
import { COMPONENTS } from '../components/registry';
import { identify } from '../incident/identity';
import { IndexedSource } from '../incident/indexed-source';
import { Format, isKlog } from '../records/records';
import { TextSource } from './sources';

const NEAR_START = 500;
const ENOUGH_RECORDS = 3;
/** Operators log through controller-runtime, and CoreDNS and Calico have formats of their own. */
const OWN_FORMATS = [Format.Audit, Format.ZapConsole, Format.Calico, Format.CoreDns, Format.EtcdText, Format.State];
/** Any machine has a dmesg. */
const OF_NODE = /kube|etcd|containerd|cni\d|cali[\da-f]|IPVS/;

/** A text that only quotes a line or two somewhere is left alone, and so is the log of a program that is no part of a cluster. */
export function isKubernetesLog(head: string): boolean {
  const source = new IndexedSource('', new TextSource(head));
  while (source.step());
  const { index } = source;
  const streams = identify([source]);
  const matches = index.records.where((record) => {
    const { stream, process } = streams[index.records.stream[record]];
    if (stream.format === Format.Dmesg) return OF_NODE.test(index.textOf(record).text);
    // C++ programs' glog has no Go files.
    if (isKlog(stream.format)) return !/\.(?:cc|cpp|c|h|py):/.test(index.sites.bytesOf(index.records.site[record]));
    return (
      OWN_FORMATS.includes(stream.format) ||
      (COMPONENTS.includes(process.component) && process.component.role !== 'host')
    );
  });
  return (
    matches.length >= ENOUGH_RECORDS ||
    (matches.length > 0 && index.startOf(matches[0]) < NEAR_START) ||
    index.skipped.all.some(({ reason }) => reason === 'orphanLines')
  );
}
