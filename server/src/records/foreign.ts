// Lines without a klog header that are not the rest of a record.
import type { Bytes } from '../input/source';

const FOREIGN = new RegExp(
  [
    String.raw`\{"\w+":`, // etcd's JSON
    String.raw`(?:time|ts|level)=`, // logrus, logfmt
    String.raw`\[?\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:`, // another logger's time
    String.raw`\[(?:INFO|WARN|WARNING|ERROR|restful)\]|(?:INFO|WARN|ERRO|FATA|WARNING)[[:]`,
    String.raw`\S+\.service: [A-Z]`, // systemd, where a paste has lost the journal's prefix
    String.raw`Flag --|Log file created|Running on machine|Binary: Built|Log line format`,
    String.raw`\S*[$#%>] \S|\[\S+@\S+ .*\][$#](?: |$)|\S+@\S+[$#]$`, // a shell prompt
    String.raw`\x60{3}|-- |--$|\.{3}|[[\]{}],?$`,
  ]
    .map((pattern) => `^(?:${pattern})`)
    .join('|'),
);

export function isForeign(line: Bytes): boolean {
  return FOREIGN.test(line);
}

const MARKED_AS_ERROR =
  /(?:^|[\s[|])(?:ERROR|ERR|FATAL|CRITICAL|SEVERE|PANIC)[\]:\s|]|\[(?:error|emerg|crit|alert)\]|^(?:[Ee]rror|panic|Exception in thread)\b[ :]/;
const JSON_ERROR = /^\{(?=.*"(?:msg|message)":).*"(?:level|severity|lvl)": ?"(?:error|fatal)"/i;

/** Of a line in no known format. Prose and settings only mention failures. */
export function isMarkedAsError(line: Bytes): boolean {
  return MARKED_AS_ERROR.test(line.slice(0, 200)) || JSON_ERROR.test(line);
}
