// klog whose header was cut off before `file.go:123]`, as people trim what they paste. Only its words give a severity.
import { headerReader, type LineFormat } from '../line-format';
import { Format, Severity } from '../records';

const START = /^[\d:. ]{0,32}?((?:[\w-]+\/)?[a-z][\w-]*\.go:\d+)\] /;
const ERROR = / err="|\b(?:[Ff]ailed|[Ee]rror|[Uu]nable to|not ready|forbidden|refused)\b/;

const read = headerReader(START.source, ({ 1: site, input }, message) => {
  const severity = ERROR.test(input) ? Severity.Error : Severity.Info;
  return { severity, site, message };
});

export const cutKlog: LineFormat = { id: Format.CutKlog, claims: (line) => START.test(line), read, hasMoreLines: true };
