// The lines of a journal that have no format of their own. The prefix gives their time, and only their words a severity.
import { severityOfKernel } from '../dmesg/format';
import type { Entry, LineFormat, LineText } from '../line-format';
import { Format, Severity } from '../records';

/** systemd's messages about a unit's start come under the unit's name in brackets. Old etcd drops its header under systemd. */
const PROGRAMS = /^(?:systemd|kernel|etcd|\(\S+\))$/;
const ERROR =
  /^error\b|counter is at (?:[5-9]|\d\d)|\b[Ff]ailed (?:to|with|at)\b|failed state|timed out|code=(?:killed|dumped)|status=[1-9]|[Oo]ut of memory|oom-kill|I\/O error|-fs error|soft lockup|repeated too quickly|mismatch|space exceeded/;
const WARNING =
  /blocked for more than|table full|took too long|sync duration|read-only|segfault|could not connect|lost the TCP/;

function read({ text }: LineText): Entry {
  const severity = ERROR.test(text) ? Severity.Error : WARNING.test(text) ? Severity.Warning : severityOfKernel(text);
  return { severity, site: 'journal:0', message: [0, text.length] };
}

export const journal: LineFormat = {
  id: Format.Journal,
  claims: (line, program = '') => PROGRAMS.test(program) && /^\S/.test(line) && !/^(?:panic: |goroutine )/.test(line),
  read,
};
