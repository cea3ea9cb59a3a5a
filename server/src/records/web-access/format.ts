// The Common Log Format, which ingress-nginx writes among its klog. Its lines show how long the log went on.
import { headerReader, type LineFormat } from '../line-format';
import { Format, Severity } from '../records';
import { monthOf, readStamp } from '../stamp';

const START =
  /^[\da-f.:]{3,45} - (?:\[[\da-f.:]{3,45}\] - )?\S{1,200} \[(\d\d)\/([A-Z][a-z]{2})\/(\d{4}):(\d\d:\d\d:\d\d) ([+-]\d{4})\] "[^"]*" (\d{3}) /;

const read = headerReader(START.source, ([, day, month, year, clock, zone, status], [, end]) => {
  const stamp = readStamp(`${year}-${String(monthOf(month)).padStart(2, '0')}-${day}T${clock}${zone}`);
  const severity = /^50[0234]/.test(status) ? Severity.Error : Severity.Info;
  // The status stands for a call site, so that it makes one finding whatever the paths are.
  return stamp && { stamp, severity, site: `http:${status}`, message: [0, end] };
});

export const webAccess: LineFormat = { id: Format.WebAccess, claims: (line) => START.test(line), read };
