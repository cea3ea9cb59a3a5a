// etcd's plain text, the default up to 3.4: `2020-06-04 07:42:17.104211 E | rafthttp: …`, and its raft library's lines.
import { headerReader, severityOfLetter, severityOfLevel, type LineFormat } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const OWN = String.raw`(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}) ([CEWNIDT]) \| `;
const RAFT = String.raw`raft(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) ([A-Z]{4,5}): `;
const HEADER = String.raw`${OWN}(?:([\w/.-]{1,60}): )?|${RAFT}`;

const read = headerReader(HEADER, ({ 1: time, 2: letter, 3: source, 4: raftTime, 5: raftLevel }, message) => {
  const stamp = readStamp(time || raftTime);
  const severity = raftLevel ? severityOfLevel(raftLevel) : severityOfLetter(letter);
  return stamp && { stamp, severity, site: `${source || (raftLevel ? 'raft' : 'etcd')}:0`, message };
});

export const etcdText: LineFormat = { id: Format.EtcdText, anchor: `${OWN}|${RAFT}`, read };
