// Go's own logger with a level in brackets, as Rancher, Vault's libraries and many small operators write it.
// nginx's error log has the same form.
import { headerReader, severityOfLevel, type LineFormat } from '../line-format';
import { Format, Severity } from '../records';
import { readStamp } from '../stamp';

const HEADER = String.raw`(\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{1,6})?) \[(DEBUG|INFO|WARN|WARNING|ERR|ERROR|FATAL|notice|warn|error|crit|alert|emerg)\] (?:\d+#\d+: (?:\*\d+ )?)?`;

const read = headerReader(HEADER, ({ 1: time, 2: level }, message) => {
  const stamp = readStamp(time);
  // nginx goes on after its gravest levels.
  const severity = /crit|alert|emerg/.test(level) ? Severity.Error : severityOfLevel(level);
  return stamp && { stamp, severity, site: 'log:0', message };
});

export const goLog: LineFormat = { id: Format.GoLog, anchor: HEADER, read };
