// klog whose header has lost a part before `file.go:123]`, as people trim what they paste.
import { headerReader, severityOfLetter, type LineFormat } from '../line-format';
import { Format, Severity } from '../records';
import { msOfClock } from '../stamp';

const START =
  /^(?:([IWEF])(?:([01]\d)([0-3]\d) (\d\d:\d\d:\d\d(?:\.\d{1,9})?)|\d{4}) )?[\d:. ]{0,32}?((?:[\w-]+\/)?[a-z][\w-]*\.go:\d+)\] /;
const ERROR = / err="|\b(?:[Ff]ailed|[Ee]rror|[Uu]nable to|not ready|forbidden|refused)\b/;

const read = headerReader(START.source, ({ 1: letter, 2: month, 3: day, 4: clock, 5: site, input }, message) => {
  const severity = letter ? severityOfLetter(letter) : ERROR.test(input) ? Severity.Error : Severity.Info;
  const stamp = clock ? { month: Number(month), day: Number(day), msOfDay: msOfClock(clock) } : undefined;
  return { stamp, severity, site, message };
});

export const cutKlog: LineFormat = { id: Format.CutKlog, claims: (line) => START.test(line), read, hasMoreLines: true };
