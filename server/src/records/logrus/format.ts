// logrus as it writes to a terminal, as k3s does when it is run by hand. Its brackets hold a time, or seconds since the start.
import { headerReader, severityOfLevel, type LineFormat } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = /^(DEBU|INFO|WARN|ERRO|FATA|PANI)\[(\d{4}[^\]]{0,35})\] /;

const read = headerReader(HEADER.source, ({ 1: level, 2: time }, message) => {
  const stamp = time.includes('T') ? readStamp(time) : undefined;
  return { stamp, severity: severityOfLevel(level), site: 'log:0', message };
});

export const logrusTerminal: LineFormat = { id: Format.Logrus, claims: (line) => HEADER.test(line), read };
