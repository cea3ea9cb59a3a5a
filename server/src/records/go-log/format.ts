// Go's own logger with a level in brackets, as Rancher, Vault's libraries and many small operators write it.
import { headerReader, severityOfLevel, type LineFormat } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = String.raw`(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{1,6})?) \[(DEBUG|INFO|WARN|WARNING|ERR|ERROR|FATAL)\] `;

const read = headerReader(HEADER, ({ 1: time, 2: level }, message) => {
  const stamp = readStamp(time);
  return stamp && { stamp, severity: severityOfLevel(level), site: 'log:0', message };
});

export const goLog: LineFormat = { id: Format.GoLog, anchor: HEADER, read };
