// zap's console form, as controller-runtime writes it: time, level, logger, caller, message and JSON, between tabs.
import type { Bytes } from '../../input/source';
import { fieldsAmong } from '../json-fields';
import {
  severityOfLevel,
  siteOfCaller,
  type Entry,
  type Field,
  type LineFormat,
  type LineText,
  type Span,
} from '../line-format';
import { Format } from '../records';
import { DATE_TIME, readStamp } from '../stamp';

const TIME = String.raw`(?:${DATE_TIME}|1\.\d{1,17}e\+09)`;
const LEVEL = String.raw`(?:DEBUG|INFO|WARN|ERROR|D?PANIC|FATAL|debug|info|warn|error|fatal|LEVEL\(-\d\))`;
const START = new RegExp(String.raw`^(${TIME})\s+(${LEVEL})\s+`);
/** A paste may have spaces for the tabs. */
const CELL = /(?:[^\t ]| (?! |\{"))+/g;
const NO_KEYS = new Set<string>();

type Cells = { message: Span; caller?: Span; logger?: Span; pairs?: Span; brace: number };

/** The cells behind the level, which ends at `start`. `brace` is where the JSON begins, or 0. */
function cellsOf(text: Bytes, start: number): Cells {
  const end = (text.indexOf('\n') + 1 || text.length + 1) - 1;
  const brace = text.slice(0, end).search(/\s\{"/) + 1;
  const cells = Array.from(text.slice(start, brace || end).matchAll(CELL), ({ 0: cell, index }): Span => [
    start + index + (cell[0] === ' ' ? 1 : 0),
    start + index + cell.trimEnd().length,
  ]).filter(([from, to]) => to > from);
  // Istio writes its labels as a cell of pairs behind the message.
  const pairs = cells.length > 2 && /^[\w.-]+=/.test(text.slice(...cells[cells.length - 1])) ? cells.pop() : undefined;
  const message = cells.pop() ?? [end, end];
  const caller = cells.find((cell) => /\.go:\d+$/.test(text.slice(...cell)));
  return { message, caller, logger: cells.find((cell) => cell !== caller), pairs, brace };
}

function read({ text }: LineText): Entry | undefined {
  const start = START.exec(text);
  const stamp = start && readStamp(start[1]);
  if (!stamp) return undefined;
  const { message, caller } = cellsOf(text, start[0].length);
  const site = siteOfCaller(caller ? text.slice(...caller) : '', 'zap:0');
  return { stamp, severity: severityOfLevel(start[2]), site, message };
}

function fields(line: LineText): Field[] {
  const { logger, pairs = [0, 0], brace } = cellsOf(line.text, START.exec(line.text)?.[0].length ?? 0);
  const members = brace > 0 && line.json(brace) ? fieldsAmong(line, NO_KEYS) : [];
  const labels = Array.from(
    line.text.slice(...pairs).matchAll(/([\w.-]+)=(.*?)(?= [\w.-]+=|$)/g),
    ({ 0: pair, 1: key, index }): Field => [key, [pairs[0] + index + key.length + 1, pairs[0] + index + pair.length]],
  );
  return [...(logger ? [['logger', logger] satisfies Field] : []), ...labels, ...members];
}

export const zapConsole: LineFormat = {
  id: Format.ZapConsole,
  // With single spaces and no JSON, it could be any program's line.
  anchor: String.raw`${TIME}(?:\t|\\t| {1,8})${LEVEL}(?:\t|\\t| {2,8}(?=\S)| (?=[^{]{1,300} \{"))`,
  read,
  fields,
  hasMoreLines: true,
};
