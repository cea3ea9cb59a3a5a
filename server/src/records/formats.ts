// The line formats besides klog text, and how any of them is written as klog.
import type { Anchors } from '../input/anchors';
import { Rewritten, type Mapped } from '../input/mapped';
import type { Bytes } from '../input/source';
import { AUDIT_ANCHOR, isAuditObject } from './audit/lines';
import { load } from './bindings/kernel';
import { calico } from './calico/format';
import { toolOutput } from './console/tools';
import { coreDns } from './coredns/format';
import { cutKlog } from './cut-klog/format';
import { dmesg } from './dmesg/format';
import { etcdText } from './etcd-text/format';
import { bareError, goExit } from './go-exit/format';
import { goLog } from './go-log/format';
import { journal } from './journal/format';
import { RECORD } from './kernel/memory';
import { findKlog, headersIn, isKlogAt } from './klog/header';
import { isKlogObject, klogJson } from './klog/json';
import { LineText, type Entry, type LineFormat } from './line-format';
import { unbackslashInto } from './lines/escapes';
import { logfmt } from './logfmt/format';
import { logrusTerminal } from './logrus/format';
import type { Format } from './records';
import { webAccess } from './web-access/format';
import { zapConsole } from './zap/console';
import { zapJson } from './zap/json';

/** In the order in which they are tried. */
const FORMATS: readonly LineFormat[] = [
  zapJson,
  klogJson,
  etcdText,
  zapConsole,
  logfmt,
  calico,
  goLog,
  logrusTerminal,
  coreDns,
  cutKlog,
  webAccess,
  journal,
  goExit,
  bareError,
  dmesg,
  toolOutput,
];
const ANCHORED = FORMATS.filter(({ anchor }) => anchor !== undefined);
const ANCHOR = new RegExp([AUDIT_ANCHOR, ...ANCHORED.map(({ anchor }) => anchor)].join('|'), 'g');

export const ANCHORS: Anchors = {
  findKlog,
  headersIn,
  isKlogAt,
  findOther(line, from = 0) {
    ANCHOR.lastIndex = from;
    return ANCHOR.exec(line)?.index ?? -1;
  },
  isRecord: (object) => isAuditObject(object) || isKlogObject(object),
  findKey: (text) => text.search(/"auditID":|"sourceLocation":|"ts": \d/),
};

/** `isAnchored` says that the line starts with an anchor. Otherwise only a format that claims it is asked. */
export function readLine(
  line: LineText,
  isAnchored: boolean,
  program?: string,
  mayContinue?: boolean,
): { format: LineFormat; entry: Entry } | undefined {
  for (const format of isAnchored ? ANCHORED : FORMATS) {
    if (format.isSetByContext) continue;
    const entry = isAnchored || format.claims?.(line.text, program, mayContinue) ? format.read(line) : undefined;
    if (entry) return { format, entry };
  }
  return undefined;
}

/** A record under a klog header. One that has fields becomes a structured message, and later lines stay as they are. */
export function asKlog(id: Format, header: Bytes, record: Mapped): Mapped {
  const { text } = record;
  const format = FORMATS.find((known) => known.id === id);
  const line = new LineText(RECORD, load(text, RECORD));
  const entry = format?.read(line);
  if (!entry) return record;
  const [from, to] = entry.message;
  const fields = format?.fields?.(line) ?? [];
  const out = new Rewritten().put(header, record, 0, from);
  if (fields.length > 0) out.put('"', record, from, from).copy(record, from, to).put('"', record, to, to);
  else if (entry.isQuoted) unbackslashInto(out, record, from, to);
  else out.copy(record, from, to);
  for (const [key, span, replacement] of fields) {
    out.put(` ${key}=`, record, span[0], span[0]);
    if (replacement === undefined) out.copy(record, ...span);
    else out.put(replacement, record, ...span);
  }
  const rest = format?.hasMoreLines ? text.indexOf('\n') : -1;
  return rest < 0 ? out : out.copy(record, rest);
}
