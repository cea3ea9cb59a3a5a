// etcd's plain text, the default up to 3.4: `2020-06-04 07:42:17.104211 E | rafthttp: …`, and its raft library's lines.
import { severityOfLevel, type Entry, type LineFormat, type LineText } from '../line-format';
import { Format, Severity } from '../records';
import { readStamp } from '../stamp';

const OWN = String.raw`(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}) ([CEWNIDT]) \| `;
const RAFT = String.raw`raft(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) ([A-Z]{4,5}): `;
const START = new RegExp(String.raw`^(?:${OWN}(?:([\w/.-]{1,60}): )?|${RAFT})`);
const SEVERITIES = new Map([
  ['C', Severity.Fatal],
  ['E', Severity.Error],
  ['W', Severity.Warning],
]);

function read({ text }: LineText): Entry | undefined {
  const found: (string | undefined)[] | null = START.exec(text);
  const stamp = found && readStamp(found[1] ?? found[4] ?? '');
  if (!stamp) return undefined;
  const [start = '', , letter, source, , level] = found;
  return {
    stamp,
    severity: level ? severityOfLevel(level) : (SEVERITIES.get(letter ?? '') ?? Severity.Info),
    site: `${source ?? (level ? 'raft' : 'etcd')}:0`,
    message: [start.length, text.length],
  };
}

export const etcdText: LineFormat = { id: Format.EtcdText, anchor: `${OWN}|${RAFT}`, read };
