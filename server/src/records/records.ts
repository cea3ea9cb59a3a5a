import { FIRST_CAPACITY, Table } from './table';

export enum Severity {
  Info,
  Warning,
  Error,
  Fatal,
}

export const SEVERITY_NAMES = ['info', 'warning', 'error', 'fatal'] as const;

export enum Kind {
  Message,
  Trace,
  /** An access-log line. */
  Access,
  /** An audit event: a record, but not a klog one. */
  Audit,
  /** What a dying process prints without a header: a panic, SIGQUIT or a flag error. */
  Dump,
  /** How a node or a container stood when a dump was taken. */
  State,
  /** A Kubernetes Event in a dump. */
  Event,
}

/** Whether such a record tells of a request and its time. */
export function isRequest(kind: Kind): boolean {
  return kind === Kind.Trace || kind === Kind.Access || kind === Kind.Audit;
}

/** How a record is written. All but klog text are given to the rest of the program as the klog that they stand for. */
export enum Format {
  Klog,
  KlogJson,
  OldTrace,
  Audit,
  ZapJson,
  ZapConsole,
  EtcdText,
  Logfmt,
  Calico,
  CoreDns,
  CutKlog,
  GoLog,
  WebAccess,
  Logrus,
  Journal,
  GoExit,
  BareError,
  Dmesg,
  /** What kubeadm and minikube print for people. */
  Tool,
  State,
}

export function isJson(format: Format): boolean {
  return format === Format.KlogJson || format === Format.ZapJson;
}

export function isKlog(format: Format): boolean {
  return format <= Format.OldTrace;
}

export class Records extends Table {
  /** Milliseconds on the log's own clock; see `clock.ts`. */
  time = new Float64Array(FIRST_CAPACITY);
  severity = new Uint8Array(FIRST_CAPACITY);
  kind = new Uint8Array(FIRST_CAPACITY);
  format = new Uint8Array(FIRST_CAPACITY);
  /** The `file.go:123` of its header. */
  site = new Uint16Array(FIRST_CAPACITY);
  /** An index into the streams. */
  stream = new Uint16Array(FIRST_CAPACITY);
  firstPiece = new Uint32Array(FIRST_CAPACITY);
}

/** The ranges of the source that make up the records. A plain record has one. */
export class Pieces extends Table {
  from = new Float64Array(FIRST_CAPACITY);
  size = new Uint32Array(FIRST_CAPACITY);
  escapes = new Uint32Array(FIRST_CAPACITY);
  /** The byte that stands between the record's previous piece and this one, or 0. */
  joint = new Uint8Array(FIRST_CAPACITY);
  record = new Uint32Array(FIRST_CAPACITY);
  /** The record's next piece, or 0. */
  next = new Uint32Array(FIRST_CAPACITY);
}
