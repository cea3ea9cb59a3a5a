// Where a value ends, in each of the syntaxes that put one after a name.
import { ARGUMENT_END, type Unescaped } from './escapes';
import { PROSE_WORD } from './judge';
import { matchAt, type Range } from './spans';

/** How far a value without quotes may reach. */
export const enum Reach {
  /** An argument among others. */
  Word,
  /** Up to the next pair, or to where a sentence goes on. */
  Phrase,
  /** Up to the next field of a Go struct. */
  Field,
  /** The same, where the struct is a name and a value. */
  Variable,
  /** All of an item of a list, a line of YAML or a parameter of a URL. */
  Item,
}

export interface Value extends Range {
  /** It has no quotes or brackets that would show where it ends, or that it is a value at all. */
  isBare?: boolean;
}

/** Before an argument on a line of its own: in a YAML list, or as `kubectl describe` prints them. */
export const NEXT_ARGUMENT = String.raw`\r?\n(?:[ \t]{0,80}- |[ \t]{1,80}(?![ \t]|- |[A-Za-z][\w ]{0,40}:\s))`;

/** A value with spaces is followed this far, so that a line of many names takes linear time. */
const MAX_PHRASE = 200;
const MAX_QUOTED = 1000;

/** Also as Python, Rust and go-spew print a string. */
const OPENING_QUOTE = /(?:[bu*]|(?:Some|Secret\w{0,9})\(|\(\w+\) (?:\(len=\d+\) )?)?["'`]/y;
/** What follows a quote that closes the string around the name, as in `"msg":"enter password:","level":…`. */
const AFTER_STRING = /[,:] ?["'{[]|[}\]]+(?:[, "\r\n]|$)| [\w.-]+=|: |,?(?:[\r\n]|$)/y;
const OPENING_LIST = /(?:\[\d*\](?:\w+|interface \{\})\{|\[)(?![{[&]|map\[)/y;
const NEXT_ITEM = /["']?,?[ \t\r\n]*(?=["'])/y;
/** Its members have names of their own, and are judged by those. */
const STRUCT =
  /\[?(?:&?(?:\[\]\*?)?(?:\w+\.)?[A-Z]\w*\{(?=[A-Z]\w*:|\})|&?\{(?=["'{}\s]|[\w.-]+:)|&?map\[|\[\]\*?[\w.]+[({]|\(\*|0xc[\da-f]{9}\b)|[\w.]+\(nil\)|\[[{[]/y;
const BLOCK_MARK = /(?:[|>][+\d-]{0,2}|<)[ \t]*(?=\r?\n)/y;
const NEXT_LINE = /\r?\n([ \t]*(?:- )?)/y;
const YAML_KEY = /["']?[\w./-]+["']?:(?:\s|$)|[{}[\]]/y;

const CLOSING_QUOTE = String.raw`["'\`](?=[ \t\r\n,;:.)}\]>"'\\]|$)|(?<=[,;=:({[ ])["'\`]|”`;
const CLOSING_BRACKET = String.raw`,[}\]]|[}\]]+,(?=[{&])`;
const WORD_END = new RegExp(
  String.raw`[ \t\r\n\0]|${CLOSING_QUOTE}|${CLOSING_BRACKET}|[&;,][\w.-]{1,60}[=:](?!=)|<\/\w`,
  'g',
);
const STOP = String.raw`[\t\r\n\0]|${CLOSING_QUOTE}|${CLOSING_BRACKET}|[}\]](?=[ ,"'}\])]|$)|[ ,;&][\w./-]+=|<\/\w`;
const FIELD_END = new RegExp(String.raw`${STOP}|[ ,][A-Za-z_][\w.-]*:|$`);
const PHRASE_END = new RegExp(String.raw`${STOP}|[ ,][\w.-]+:|[:,;.)] | [-(<|&>[{]|  | ${PROSE_WORD}|$`, 'i');
/** The field that follows the value in an EnvVar, or the end of the runtime's KeyValue. No value is likely to hold these. */
const VARIABLE_END = /^(?:(?!Name:|Key:|[{\r\n]).|\{(?![A-Z]))*?(?=,? ?ValueFrom:|,\}[,\]} ]| <?nil>?\})/;

function withoutTrailing(text: string, from: number, to: number, marks: string): number {
  while (to > from && marks.includes(text[to - 1])) to--;
  return to;
}

function quotedAt(source: Unescaped, quote: number): Value {
  const { text } = source;
  if (text[quote] === '"') return { from: quote + 1, to: source.stringEnd(quote) };
  const rest = text.slice(quote + 1, quote + MAX_QUOTED);
  // A shell and YAML write a quote inside such a string as several.
  const end = rest.search(text[quote] === '`' ? /`/ : /(?<!')'(?:'')*(?![\w']|"'"')/);
  if (end < 0 || rest.slice(0, end).includes('\n'))
    return { from: quote + 1, to: source.lineEnd(quote + 1, 1), isBare: true };
  return { from: quote + 1, to: quote + 1 + end };
}

function listAt(source: Unescaped, at: number): Value[] | undefined {
  const { text } = source;
  const items: Value[] = [];
  for (let next; (next = matchAt(NEXT_ITEM, text, at));) {
    const isFirstQuote = items.length === 0 && /["']/.test(text[at]);
    if (items.length > 0 && next[0].length < 2) break;
    items.push(quotedAt(source, isFirstQuote ? at : at + next[0].length));
    at = items[items.length - 1].to;
  }
  if (items.length > 0) return items;
  const end = text.slice(at, at + MAX_QUOTED).search(/[}\]](?=[\s,"'}\])]|$)|[\r\n]/);
  return end < 0 ? undefined : /\s/.test(text[at + end]) ? [] : [{ from: at, to: at + end }];
}

/** The lines after `at` that are indented more than the one that `at` ends. */
export function linesBelow(source: Unescaped, at: number, isPlain = false): Value[] {
  const { text } = source;
  const lines: Value[] = [];
  if (!matchAt(NEXT_LINE, text, at)) return lines;
  const depth = source.depthAt(at);
  const indent = matchAt(/[ \t]*(?:- )?/y, text, source.lineStart(at, depth))?.[0].length ?? 0;
  for (let next; source.depthAt(at) === depth && (next = matchAt(NEXT_LINE, text, at));) {
    const from = at + next[0].length;
    at = source.lineEnd(from, depth);
    if (at === from) continue;
    if (next[1].length <= indent || (next[1] === ' ' && text[from] === '>')) break;
    if (isPlain && matchAt(YAML_KEY, text, from)) break;
    lines.push({ from, to: at });
  }
  return lines;
}

/** The rest of the argument or the quoted item that begins at `start`, if one does. */
function restOfItem(source: Unescaped, start: number, from: number): Value | undefined {
  const opening = source.text[start - 1];
  if (opening === ARGUMENT_END) return { from, to: matchAt(/\0|$/g, source.text, from)?.index ?? from, isBare: true };
  const to = opening === '"' || opening === "'" ? quotedAt(source, start - 1).to : -1;
  return to >= from ? { from, to, isBare: true } : undefined;
}

function restOfLine(source: Unescaped, start: number, from: number): Value {
  const { text } = source;
  const lead = /\n[ \t]*(?:- |export )?$/.exec(text.slice(Math.max(0, start - MAX_PHRASE), start));
  const end = withoutTrailing(
    text,
    from,
    source.lineEnd(from, lead ? source.depthAt(start - lead[0].length) : 0),
    ' \t',
  );
  // A quoted text of several lines ends on its last one.
  const isClosed = end > from && text.slice(from, end).indexOf('"') === end - from - 1;
  return { from, to: isClosed ? end - 1 : end, isBare: true };
}

function bareEnd(text: string, from: number, reach: Reach): number {
  const wordEnd = matchAt(WORD_END, text, from)?.index ?? text.length;
  const end = withoutTrailing(text, from, wordEnd, ',;:.)}]');
  if (reach === Reach.Word || end < wordEnd || end === from || text[end] !== ' ') return end;
  const rest = text.slice(end, end + MAX_PHRASE);
  return withoutTrailing(text, end, end + rest.search(reach === Reach.Phrase ? PHRASE_END : FIELD_END), ' ,;.)');
}

/** The value at `at`, in as many parts as it has items or lines. `start` is where its name begins. */
export function valuesAt(source: Unescaped, start: number, at: number, reach: Reach): Value[] {
  const { text } = source;
  const item = reach === Reach.Item && restOfItem(source, start, at);
  if (item) return [item];
  const variable = reach === Reach.Variable && VARIABLE_END.exec(text.slice(at, at + MAX_PHRASE))?.[0];
  if (variable && !(text[at] === '"' && /[, }]/.test(text[source.stringEnd(at) + 1])))
    return [{ from: at, to: at + variable.length, isBare: true }];
  const quote = matchAt(OPENING_QUOTE, text, at);
  if (quote) {
    const isClosing =
      matchAt(AFTER_STRING, text, at + 1) && (source.isClosing(at) ?? !/["']/.test(text.slice(start + 1, at)));
    return isClosing ? [] : [quotedAt(source, at + quote[0].length - 1)];
  }
  const block = matchAt(BLOCK_MARK, text, at);
  if (block) return linesBelow(source, at + block[0].length);
  const list = matchAt(OPENING_LIST, text, at);
  const items = list && listAt(source, at + list[0].length);
  if (items) return items;
  if (matchAt(STRUCT, text, at)) return [];
  // klog's value of several lines, in a paste that has lost its line breaks.
  const flattened = /^<\s+(.*?)\s+>/d.exec(text.slice(at, at + MAX_QUOTED))?.indices?.[1];
  if (flattened) return [{ from: at + flattened[0], to: at + flattened[1] }];
  if (reach !== Reach.Item) return [{ from: at, to: bareEnd(text, at, reach), isBare: true }];
  const line = restOfLine(source, start, at);
  const isYaml = text.slice(start, at).includes(':');
  return [line, ...(isYaml ? linesBelow(source, line.to, true) : [])];
}
