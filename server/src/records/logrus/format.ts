// logrus as it writes to a terminal, as k3s does when it is run by hand. Its brackets hold a time, or seconds since the start.
import { severityOfLevel, type Entry, type LineFormat, type LineText } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = /^(DEBU|INFO|WARN|ERRO|FATA|PANI)\[(\d{4}[^\]]{0,35})\] /;

function read({ text }: LineText): Entry | undefined {
  const found = HEADER.exec(text);
  if (!found) return undefined;
  return {
    stamp: found[2].includes('T') ? readStamp(found[2]) : undefined,
    severity: severityOfLevel(found[1]),
    site: 'log:0',
    message: [found[0].length, text.length],
  };
}

export const logrusTerminal: LineFormat = { id: Format.Logrus, claims: (line) => HEADER.test(line), read };
