// zap's console form, as controller-runtime writes it: time, level, logger, caller, message and JSON, between tabs.
import { membersOf, type Span } from '../../input/json';
import type { Bytes } from '../../input/source';
import { fieldsAmong } from '../json-fields';
import { severityOfLevel, siteOfCaller, type Entry, type LineFormat } from '../line-format';
import { Format } from '../records';
import { DATE_TIME, readStamp } from '../stamp';

const TIME = String.raw`(?:${DATE_TIME}|1\.\d{1,17}e\+09)`;
const LEVEL = String.raw`(?:DEBUG|INFO|WARN|ERROR|D?PANIC|FATAL|debug|info|warn|error|fatal|LEVEL\(-\d\))`;
const START = new RegExp(String.raw`^(${TIME})\s+(${LEVEL})\s+`);
/** A paste may have spaces for the tabs. */
const CELL = /(?:[^\t ]| (?! |\{"))+/g;
const NO_KEYS = new Set<string>();

function read(text: Bytes): Entry | undefined {
  const start = START.exec(text);
  const stamp = start && readStamp(start[1]);
  if (!stamp) return undefined;
  const end = (text.indexOf('\n') + 1 || text.length + 1) - 1;
  const brace = text.slice(0, end).search(/\s\{"/) + 1;
  const cells = Array.from(text.slice(start[0].length, brace || end).matchAll(CELL), ({ 0: cell, index }): Span => [
    start[0].length + index + (cell[0] === ' ' ? 1 : 0),
    start[0].length + index + cell.trimEnd().length,
  ]).filter(([from, to]) => to > from);
  const message = cells.pop() ?? [end, end];
  const caller = cells.find((cell) => /\.go:\d+$/.test(text.slice(...cell)));
  const logger = cells.find((cell) => cell !== caller);
  const fields = brace > 0 ? fieldsAmong(text, membersOf(text, [brace, end]), NO_KEYS) : undefined;
  return {
    stamp,
    severity: severityOfLevel(start[2]),
    site: siteOfCaller(caller ? text.slice(...caller) : '', 'zap:0'),
    message,
    fields: () => [...(logger ? [['logger', logger] as [Bytes, Span]] : []), ...(fields?.() ?? [])],
  };
}

export const zapConsole: LineFormat = {
  id: Format.ZapConsole,
  // With single spaces and no JSON, it could be any program's line.
  anchor: String.raw`${TIME}(?:\t|\\t| {1,8})${LEVEL}(?:\t|\\t| {2,8}(?=\S)| (?=[^{]{1,300} \{"))`,
  read,
  hasMoreLines: true,
};
