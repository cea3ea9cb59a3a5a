// Go's own logger with a level in brackets, as Rancher, Vault's libraries and many small operators write it.
import { severityOfLevel, type Entry, type LineFormat, type LineText } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = String.raw`(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{1,6})?) \[(DEBUG|INFO|WARN|WARNING|ERR|ERROR|FATAL)\] `;
const START = new RegExp(`^${HEADER}`);

function read({ text }: LineText): Entry | undefined {
  const found = START.exec(text);
  const stamp = found && readStamp(found[1]);
  return stamp
    ? { stamp, severity: severityOfLevel(found[2]), site: 'log:0', message: [found[0].length, text.length] }
    : undefined;
}

export const goLog: LineFormat = { id: Format.GoLog, anchor: HEADER, read };
