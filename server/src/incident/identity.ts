// Says which process each stream is from: by its path, its section's title, its wrapper and its content.
import { groupBy, shortestTails } from '../base/lists';
import { baseName, clip } from '../base/words';
import {
  APISERVER,
  CLUSTER_STATE,
  componentCalled,
  componentNamed,
  COMPONENTS,
  ETCD,
  UNKNOWN,
} from '../components/registry';
import type { Component } from '../components/terms';
import { LAST_START, TABLE_COMMANDS } from '../input/sections';
import { toText } from '../input/source';
import { Format, isKlog } from '../records/records';
import type { Stream } from '../records/streams';
import type { IndexedSource } from './indexed-source';
import { namingsOf, type Naming } from './label-sets';
import { nodeOfFolder, nodeOfStaticPod, PATH_LAYOUTS, placeIn, SECTION_LAYOUTS, stemOf, type Place } from './layouts';
import type { IncidentStream } from './process';
import { componentShownBy } from './signs';

/** All that is known of a stream before it has a process. */
interface Candidate extends Place, Pick<IncidentStream, 'source' | 'stream' | 'signs' | 'stem' | 'label'> {
  naming: Naming;
  /** The program's name in a journal. */
  program?: string;
  /** Streams that share this are from one node. */
  nodeGroup?: string;
  isInSnapshot: boolean;
}

/** Docker's journal driver names a container by its id. */
const CONTAINER_ID = /^[\da-f]{12,64}$/;

function candidatesOf(indexed: IndexedSource, source: number, fileLabel: string): Candidate[] {
  const { name, index, signs } = indexed;
  const namings = namingsOf(indexed);
  const file = name.replaceAll('\\', '/');
  const ofFile = placeIn(PATH_LAYOUTS, file);
  const isMinikube = index.streams.all.some(
    ({ section }) =>
      placeIn(SECTION_LAYOUTS, section)?.isOneNode ?? (section === LAST_START || TABLE_COMMANDS.has(section)),
  );
  return index.streams.all.map((stream, id) => {
    const naming = namings[id];
    const { labels } = naming;
    const streamName = toText(naming.name);
    const section = toText(stream.section);
    const titled = placeIn(SECTION_LAYOUTS, section);
    // `tail` and `grep` give a path.
    const inner = titled ? '' : section || (/^\S+\.log\S*$/.exec(streamName)?.[0] ?? '');
    const place = titled ?? (inner ? placeIn(PATH_LAYOUTS, inner) : ofFile);
    const program = CONTAINER_ID.test(labels.program ?? '') ? undefined : labels.program;
    const pod = labels.pod ?? place?.pod;
    const container = place?.container ?? (pod ? program : undefined);
    const parts = pod ? [pod, container] : place?.container ? [section] : [fileLabel, section, streamName];
    return {
      source,
      stream,
      signs: signs.of(id),
      naming,
      namespace: place?.namespace ?? labels.namespace,
      pod,
      container,
      instance: place?.instance ?? (/previous[^/]*$/.test(inner || file) ? 'previous' : ''),
      program: container ? undefined : (program ?? TABLE_COMMANDS.get(section)),
      node: nodeOfStaticPod(pod) ?? labels.node ?? place?.node ?? nodeOfFolder(inner || file),
      nodeGroup: isMinikube ? (section === LAST_START ? undefined : file) : place?.isOneNode ? place.root : undefined,
      isInSnapshot: place !== undefined || isMinikube || stream.format === Format.State,
      stem: inner ? `${stemOf(file)}/${stemOf(inner)}` : stemOf(file),
      label: clip(parts.filter(Boolean).join(' '), 100),
    };
  });
}

function fillInNodes(candidates: readonly Candidate[], sources: readonly IndexedSource[]): void {
  const placed = new Map(sources.flatMap(({ index }) => [...index.state.nodesOfPods]));
  for (const candidate of candidates)
    candidate.node = placed.get(`${candidate.namespace}/${candidate.pod}`) ?? candidate.node;
  const grouped = candidates.filter(({ nodeGroup }) => nodeGroup !== undefined);
  for (const group of groupBy(grouped, ({ nodeGroup }) => nodeGroup)) {
    const nodes = new Set([...group.flatMap(({ node }) => node ?? []), ...sources[group[0].source].index.state.nodes]);
    if (nodes.size === 1) for (const candidate of group) [candidate.node] = nodes;
  }
}

function keyOf({ namespace, pod, container, program, node, stem, stream, naming }: Candidate): string {
  if (stream.format === Format.State) return 'state';
  if (pod) return `pod ${namespace}/${pod} ${container} ${naming.labels.pod ? '' : naming.name}`;
  if (program && node) return `node ${node} ${program}`;
  return `file ${stem} ${container} ${naming.name}`;
}

/** A container's name counts first, then what the lines show, and last what a person called the file. */
function componentOf(group: readonly Candidate[], isWholeFile: boolean): Component {
  const [{ container, program, pod, stem, stream, naming }] = group;
  if (stream.format === Format.State) return CLUSTER_STATE;
  const shown = componentShownBy(group.map(({ signs }) => signs));
  const name = container ?? program;
  if (name !== undefined) {
    const named = componentNamed(name);
    const hasBanner = shown && group.some(({ signs }) => signs.banners.has(shown));
    if (COMPONENTS.includes(named)) return named;
    return (program ? componentCalled(program) : undefined) ?? (shown && (hasBanner || shown === ETCD) ? shown : named);
  }
  const hasKlog = group.some((candidate) => isKlog(candidate.stream.format));
  const fileName = isWholeFile || hasKlog ? stem.replace(/^.*\//, '') : '';
  const called = [pod ?? '', ...toText(naming.name).split(/[ /]/).reverse(), fileName]
    .map(componentCalled)
    .find(Boolean);
  if (called?.hosts || called?.role === 'tool') return called;
  const serves = group.some((candidate) => candidate.signs.serves || candidate.stream.format === Format.Audit);
  return shown ?? called ?? (serves ? APISERVER : UNKNOWN);
}

/** k3s runs etcd inside itself. That etcd starts, stops and logs separately, so it counts as a separate process. */
function apartFromEtcd(group: Candidate[]): Candidate[][] {
  const isEtcd = ({ stream, signs }: Candidate): boolean =>
    (stream.format === Format.ZapJson || stream.format === Format.EtcdText) && componentShownBy([signs]) === ETCD;
  const [etcd, host] = [group.filter(isEtcd), group.filter((candidate) => !isEtcd(candidate))];
  const name = group[0].container ?? group[0].program;
  const hasHost =
    name === undefined ? host.some(({ stream }) => isKlog(stream.format)) : componentCalled(name) !== ETCD;
  return etcd.length > 0 && host.length > 0 && hasHost
    ? [host, etcd.map((candidate) => ({ ...candidate, program: 'etcd', container: undefined }))]
    : [group];
}

/** By stream: the pid that tells its writer from the container's others, or 0 if it has no such pid. */
function pidsOf(group: readonly Candidate[]): number[] {
  const ofKlog = new Set(group.filter(({ stream }) => stream.format === Format.Klog).map(({ stream }) => stream.pid));
  // For a container, the journal and klog give pids of different namespaces.
  const isSameSpace =
    ofKlog.size === 0 || group.some(({ stream }) => stream.format !== Format.Klog && ofKlog.has(stream.pid));
  const pids = group.map(({ stream }) => (stream.format === Format.Klog || isSameSpace ? stream.pid : 0));
  const distinct = new Set(pids.filter(Boolean));
  return distinct.size > 1 ? pids : pids.map(() => 1);
}

/** The streams of all sources, one source after another. */
export function identify(sources: readonly IndexedSource[]): IncidentStream[] {
  const fileLabels = sources.length > 1 ? shortestTails(sources.map(({ name }) => name)) : [''];
  const candidates = sources.flatMap((source, i) => candidatesOf(source, i, fileLabels[i]));
  fillInNodes(candidates, sources);
  const groups = groupBy(candidates, keyOf);
  const groupsInFile = new Map(
    groupBy(groups, ([{ stem }]) => stem).map((inFile) => [inFile[0][0].stem, inFile.length]),
  );
  const found = new Map<Stream, IncidentStream>();
  let writers = 0;
  for (const group of groups.flatMap(apartFromEtcd)) {
    const [{ namespace, pod, container, stem, label }] = group;
    const component = componentOf(group, groupsInFile.get(stem) === 1);
    const hasNode = component.role !== 'tool' && component !== CLUSTER_STATE;
    const node = hasNode ? group.find((candidate) => candidate.node)?.node : undefined;
    const isInSnapshot = group.some((candidate) => candidate.isInSnapshot);
    const file = clip(baseName(sources[group[0].source].name), 60);
    const process = { component, node, namespace, pod, container, label, file, isInSnapshot };
    for (const life of groupBy(group, ({ instance }) => instance)) {
      const pids = component.role === 'tool' || component.role === 'host' ? life.map(() => 1) : pidsOf(life);
      const ids = new Map([...new Set(pids)].map((pid) => [pid, writers++]));
      life.forEach(({ source, stream, signs, stem, label, naming: { lacksLabels = false } }, i) => {
        const [writer, isFloating] = [ids.get(pids[i]) ?? 0, pids[i] === 0];
        found.set(stream, { source, stream, signs, process, writer, isFloating, lacksLabels, label, stem });
      });
    }
  }
  return candidates.flatMap(({ stream }) => found.get(stream) ?? []);
}
