// The rows of `kubectl get` for other kinds than pods, nodes and Events. Any kind is judged by the titles of its columns.
import { objectStatus, type Fact, type ObjectState } from './facts';

type Cells = Partial<Record<string, string>>;

/** kubeadm lists its certificates in the same way. */
const TITLES = /^(?:NAMESPACE\s+)?(?:NAME|CERTIFICATE)\s+[A-Z][A-Z\d\s()/-]+$/;

const OF_PODS_OR_NODES = /\b(?:RESTARTS|ROLES)\b/;
const NAME = /^(?:([a-z]+)[\w.-]*\/)?([a-z\d][a-z\d.:-]*)$/;
/** People pass this list through grep, which drops its titles. */
const API_SERVICE = /^(v\d\w*\.[a-z\d.-]+)\s+\S+\/\S+\s+(True|False)(?: \(\w+\))?\s+(\d\w+)$/;

/** The command may give a kind's short name, and a row its long one. */
const KINDS = new Map(
  Object.entries({
    deploy: 'deployment',
    ds: 'daemonset',
    rs: 'replicaset',
    sts: 'statefulset',
    svc: 'service',
    persistentvolume: 'pv',
    persistentvolumeclaim: 'pvc',
  }),
);

const STATUS = /STATUS$|^(?:PHASE|STATE|CONDITION|HEALTH|ROBUSTNESS)$/;
const CONDITION = /^(?:READY|AVAILABLE|HEALTHY|SYNCED)$/;
/** The first that fits a column gives the state. */
const SIGNS: [title: RegExp, cell: RegExp, state: ObjectState][] = [
  [/^RESIDUAL TIME$/, /^<invalid>$/, 'expired'],
  // A status may be a sentence, which goes on with names.
  [STATUS, /^(?:\w+ ){0,2}[\w,]*(?:fail|error|lost|degraded|faulted|unavailable|missing)\w*(?![\w/-])/i, 'failed'],
  [/^DEGRADED$/, /^True$/, 'failed'],
  [CONDITION, /^(?:False|Unknown)\b/i, 'not ready'],
  [STATUS, /^pending/i, 'waiting'],
  [STATUS, /^Terminating$/, 'terminating'],
  [/^(?:EXTERNAL-IP|TARGETS)$/, /<(?:pending|unknown)>/, 'waiting'],
  [CONDITION, /^(?:True|\d)/i, 'fine'],
  [STATUS, /^(?:Bound|Complete|Succeeded|Deployed|Healthy|Ready|Active|Approved,Issued)/i, 'fine'],
  [/^(?:RESIDUAL TIME|EXTERNAL-IP|TARGETS|DEGRADED)$/, /^\w/, 'fine'],
];

/** Undefined if no column tells. */
function stateOf(cells: Cells): ObjectState | undefined {
  const [count, wanted = cells.DESIRED ?? cells.INSTANCES] = cells.READY?.split('/') ?? [];
  if (Number(count || NaN) < Number(wanted)) return 'not ready';
  const columns = Object.entries(cells);
  return SIGNS.find(([title, cell]) => columns.some(([key, text = '']) => title.test(key) && cell.test(text)))?.[2];
}

export class ResourceTable {
  private columns: { title: string; start: number }[] = [];
  /** Its cells stand a single space apart, as in a paste that has lost its layout. */
  private isSqueezed = false;

  get isOpen(): boolean {
    return this.columns.length > 0;
  }

  end(): void {
    this.columns = [];
  }

  /** `kind` and `namespace` are those of the command, for rows that give none. */
  read(line: string, kind: string, namespace: string): Fact | undefined {
    const row = line.trim();
    const service = API_SERVICE.exec(row);
    const cells: Cells = service
      ? { NAME: `apiservice/${service[1]}`, READY: service[2], AGE: service[3] }
      : this.cellsOf(row);
    const named: (string | undefined)[] | null = NAME.exec(
      cells.NAME ?? cells.CERTIFICATE ?? cells['CERTIFICATE AUTHORITY'] ?? '',
    );
    const state = named && stateOf(cells);
    if (!named) this.readTitles(row);
    if (!state) return undefined;
    const given = named[1] ?? kind;
    const about = { kind: KINDS.get(given) ?? given, namespace: cells.NAMESPACE ?? namespace, name: named[2] ?? '' };
    const fact = objectStatus(about, state, row, state === 'not ready' ? cells.AGE : undefined);
    // Where no kind is given, the titles tell a workload from the Service of the same name.
    return given ? fact : { ...fact, key: `${fact.key} ${Object.keys(cells).join()}` };
  }

  private readTitles(row: string): void {
    this.isSqueezed = !/ {2}|\t/.test(row);
    const titles = TITLES.test(row) && !OF_PODS_OR_NODES.test(row) ? row : '';
    const found = titles.matchAll(this.isSqueezed ? /\S+/g : /\S+(?: \S+)*/g);
    this.columns = Array.from(found, ({ 0: title, index }) => ({ title, start: index }));
  }

  /** Where a cell is empty, only their places tell which is which. */
  private cellsOf(row: string): Cells {
    const { columns, isSqueezed } = this;
    // Without a layout, only a figure tells a row from a sentence.
    if (columns.length === 0 || (isSqueezed && columns.length > 2 && !/\d/.test(row))) return {};
    const split = row.split(isSqueezed ? ' ' : / {2,}|\t+/);
    const cellAt = (i: number): string =>
      isSqueezed || split.length === columns.length
        ? (split.at(i) ?? '')
        : row.slice(columns[i].start, columns.at(i + 1)?.start).trim();
    return Object.fromEntries(columns.map(({ title }, i) => [title, cellAt(i)]));
  }
}
