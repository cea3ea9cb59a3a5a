// klog whose header was cut off before `file.go:123]`, as people trim what they paste. Only its words give a severity.
import type { Entry, LineFormat, LineText } from '../line-format';
import { Format, Severity } from '../records';

const START = /^[\d:. ]{0,32}?((?:[\w-]+\/)?[a-z][\w-]*\.go:\d+)\] /;
const ERROR = / err="|\b(?:[Ff]ailed|[Ee]rror|[Uu]nable to|not ready|forbidden|refused)\b/;

function read({ text }: LineText): Entry | undefined {
  const start = START.exec(text);
  if (!start) return undefined;
  return {
    severity: ERROR.test(text) ? Severity.Error : Severity.Info,
    site: start[1],
    message: [start[0].length, text.length],
  };
}

export const cutKlog: LineFormat = { id: Format.CutKlog, claims: (line) => START.test(line), read, hasMoreLines: true };
