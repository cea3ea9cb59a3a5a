// Finds names and their values in any syntax, and has them judged.
import { ARGUMENT_END, type Unescaped } from './escapes';
import { describesPassword, isCredential, isHarmless, isSentence, looksGenerated, Risk, riskOf, STEMS } from './judge';
import { matchAt, type Range, type Span } from './spans';
import { NEXT_ARGUMENT, Reach, type Value, valuesAt } from './values';

/** A value this long without quotes is masked unjudged, so that no text is read once for each name in it. */
const MAX_JUDGED = 512;
const MAX_NAME = 120;

const NAME_AROUND = new RegExp(String.raw`(?<=([\w.-]{0,${MAX_NAME}}))[\w.-]{0,${MAX_NAME}}`, 'y');
const IS_VALUE = /^(?:parameter|string|default)?val(?:ues?)?$/i;

/** What stands between a name and its value. */
const SEPARATOR = new RegExp(
  [
    String.raw`(?<assigns>["'\]]{0,2}(?: {1,40}(?:=>|:?=) {1,40}|=>|=(?! |=+(?:\s|$))| =(?![= ])))`,
    String.raw`(?<invalid>\]?: Invalid value: (?="))`,
    String.raw`(?<colon>["']? ?:[ \t]{1,80}(?![ \t]|[A-Z][A-Za-z]*:\S)|= (?![\w.-]+=)|["']?:(?=[\r\n]))`,
    String.raw`(?<tight>["']?:(?![: ]))`,
    String.raw`(?<comma>["'],?\s{0,80}(?=["'])|,(?! )|\0|["']?${NEXT_ARGUMENT})`,
    String.raw`(?<tag>>(?=[^<\r\n]{1,200}<\/))`,
    String.raw`(?<space>[ \t]{1,8}(?:(?:provided|for (?:user )?\S{1,40})(?::| is| was) |is |was |(?:changed |(?:re)?set )?to )?)`,
  ].join('|'),
  'y',
);
const STARTS_LINE = /(?<=(?:\n[ \t]{0,200}|^[ \t]{1,200})(?:- |export )?["']?|^(?:- |export ))/y;
const STARTS_ITEM = /(?<=[[{, ]["']|"value":")/y;
/** Names that a space alone may part from their value, as in `using token …`. */
const BEFORE_SPACE = /^(?:token|key|apikey|masterauth|auth)$/i;
/** A sentence that gives a password: `with password …`, `the password is …`, `set the password to …`, or a .netrc. */
const GIVES_PASSWORD =
  /(?<=(?:\b(?:with|using|(?:login|user) \S{1,40}) pass(?:word|phrase) |pass(?:word|phrase) (?:for .{1,45} )?(?:is|was|changed to|(?:re)?set to) |(?:set|chang(?:ed?|ing))(?:ting)? (?:\w+ ){0,2}pass(?:word|phrase) to ))/iy;
const REDIS_SETTING = /^(?:requirepass|masterauth)$/;

/** In a list of names and values, what may stand between the two members of one item. */
const SAME_ITEM = String.raw`(?:(?![{}]|\n[^\s+-]|\n[ \t]{0,80}- \w)[^]){0,200}?`;
const LABEL = String.raw`(?:name|key|path|header)["']?(?: ?[:=] {0,20})["']?([^\s"',{}]{1,200})(?![^\s"',{}])`;
const LABEL_BEFORE = new RegExp(`(?<=${LABEL}${SAME_ITEM})`, 'iy');
const LABEL_AFTER = new RegExp(`${SAME_ITEM}${LABEL}`, 'iy');
const PARENT = /(?<=([\w.-]{1,120})["']?: ?(?:\{|\r?\n)\s{0,80}["']?)/y;
/** A JSON Patch finds an item by its place, so its name is not known. */
const ITEM_BY_PLACE = /\/\d+\/value$/;

const IS_HEADER = /(?:authorization|cookie)$/i;
const SCHEME = /(?:Bearer|Basic|Token|Digest|Negotiate|NTLM|OAuth|Api-?Key|HMAC|AWS4-HMAC-SHA256) +/iy;
const PARAMETERS =
  /(?:[\w-]+ )?(?:[\w.-]+=(?:"[^"\r\n ]+"|[^\s"',;\]]*)(?:[,;] ?(?=[\w.-]+=)|;(?=\w)[\w;-]*(?:, ?)?)?)+/y;

type HeaderValue = Value & { hasScheme?: boolean };

/** How a value is read, and how much its place says for its being one. */
interface Syntax {
  reach: Reach;
  /** It may be the next link of an error's chain, or the next word of a sentence. */
  mayBeProse?: boolean;
  startsLine?: boolean;
  /** The sentence gives a password here, so a plain word is one too. */
  isGiven?: boolean;
  /** Nothing but the value's look can show that the two are a pair. */
  isLoose?: boolean;
}

function reachOfAssignment(text: string, start: number, name: string, separator: string): Reach {
  const [before, isFlag] = [text[start - 1], name[0] === '-'];
  const isVariable = !/[a-z]/.test(name);
  // A flag at the start of a line may have others after it, unless the line is an item of a list.
  const isLine = isFlag ? text.slice(start - 2, start) === '- ' : isVariable || separator[0] === ' ';
  const isItem =
    before === ARGUMENT_END ||
    ((isFlag || isVariable) && matchAt(STARTS_ITEM, text, start)) ||
    (isLine && matchAt(STARTS_LINE, text, start));
  if (isItem && !/["']/.test(separator)) return Reach.Item;
  return isFlag || before === '?' || before === '&' ? Reach.Word : Reach.Phrase;
}

function syntaxOf(text: string, start: number, name: string, separator: RegExpExecArray): Syntax | undefined {
  const { assigns, invalid, colon, tight, comma, tag } = separator.groups ?? {};
  const before = text[start - 1] ?? '';
  const [isFlag, isQuoted, isPassword] = [name[0] === '-', /^["']/.test(separator[0]), riskOf(name) === Risk.Certain];
  if (assigns) return { reach: reachOfAssignment(text, start, name, assigns) };
  if (invalid || tag) return { reach: Reach.Field };
  if (colon && !isQuoted && matchAt(STARTS_LINE, text, start))
    return { reach: Reach.Item, mayBeProse: /[\n\t]/.test(before) && !isPassword, startsLine: true };
  if (colon) return { reach: Reach.Phrase, mayBeProse: true, isLoose: before === '/' && colon[0] === "'" };
  if (tight && isQuoted) return { reach: Reach.Word };
  // An image's tag, a host's port, or a part of `system:serviceaccount:auth:default`.
  if (tight && /[/@:]/.test(before) && !isPassword) return { reach: Reach.Word, isLoose: true };
  if (tight && name === 'Value') return { reach: Reach.Variable };
  if (tight) return { reach: /^[A-Z]/.test(name) || /[[{]/.test(before) ? Reach.Field : Reach.Phrase };
  if (isFlag) return { reach: /[\0\n]/.test(comma ?? '') ? Reach.Item : Reach.Word, mayBeProse: true };
  if (comma) return isQuoted ? { reach: Reach.Word, isLoose: true } : undefined;
  // Go's %v prints a struct's values without their names.
  if (before === '{' && separator[0] === ' ' && (isPassword || /[A-Z_.]/.test(name))) return { reach: Reach.Variable };
  if (!BEFORE_SPACE.test(name) && !(isPassword && /^\w+$/.test(name))) return undefined;
  if (matchAt(GIVES_PASSWORD, text, separator.index + separator[0].length)) return { reach: Reach.Word, isGiven: true };
  const isQuotedPassword = /^pass\w/i.test(name) && /["']/.test(text[separator.index + separator[0].length]);
  return { reach: Reach.Word, mayBeProse: true, isLoose: !isQuotedPassword && !REDIS_SETTING.test(name) };
}

/** Whether words without quotes, which a sentence could have in the same place, are a value. */
function isValueInProse(text: string, name: string, { from, to, hasScheme }: HeaderValue, isLikely: boolean): boolean {
  const [value, following] = [text.slice(from, to), text.slice(to, to + 40)];
  const [first] = value.split(' ', 1);
  if (name[0] === '-') return !/^(?:--[a-z][\w-]*(?:=|$)|-\w$|\([a-z]+$)/.test(value) && !isSentence(first);
  if (looksGenerated(first)) return true;
  // In a sentence, `authorization` is a word, and no scheme follows it.
  if (IS_HEADER.test(name) && (hasScheme || /^[A-Z]|-/.test(name)))
    return !isSentence(first) && !/^(?:token|header|user)$/.test(first);
  const isIdentifier = /_|^[A-Z]+$|^[Xx]-|[a-z][A-Z]/.test(name);
  // What follows the word `secret` is most often a Secret's name.
  const isLong = first.length >= 20 && !/^secret$/i.test(name);
  return (isLikely || isIdentifier || isLong) && following[0] !== ':' && !isSentence(value + following);
}

/** A header keeps its scheme, and loses all of its parameters. */
function ofHeader(text: string, value: Value): HeaderValue {
  const from = value.from + (matchAt(SCHEME, text, value.from)?.[0].length ?? 0);
  const parameters = value.isBare ? matchAt(PARAMETERS, text, from)?.[0] : undefined;
  const token = value.isBare && from > value.from ? matchAt(/[\w.~+/=:-]*/y, text, from)?.[0] : undefined;
  return {
    ...value,
    hasScheme: from > value.from,
    from,
    to: Math.max(value.to, from + (parameters ?? token ?? '').length),
  };
}

function labelOf(text: string, start: number, end: number): string {
  return (
    (matchAt(LABEL_BEFORE, text, start) ?? matchAt(LABEL_AFTER, text, end) ?? matchAt(PARENT, text, start))?.[1] ?? ''
  );
}

interface Search {
  kind: string;
  /** Finds a part of each name that may matter. */
  names: RegExp;
  riskOf: (name: string) => Risk;
  isMasked: (name: string, value: string, risk: Risk) => boolean;
}

const CREDENTIALS: Search = {
  kind: 'named value',
  names: new RegExp(`${STEMS}|val(?:ue|\\b)`, 'gi'),
  riskOf,
  isMasked: isCredential,
};

const VARIABLES: Search = {
  kind: 'env value',
  names: /[vV]alue\b|(?<![\w.-])(?:[A-Z][A-Z\d_]+\b|[a-z]\w*(?==))/g,
  riskOf: () => Risk.Certain,
  isMasked: (_, value, risk) => risk === Risk.Certain && !isHarmless(value),
};

function pairsIn(source: Unescaped, { from, to }: Range, search: Search): Span[] {
  const { text } = source;
  const [spans, searched] = [[] as Span[], text.slice(0, to)];
  for (let at = from, found; (found = matchAt(search.names, searched, at));) {
    const [tail, head] = matchAt(NAME_AROUND, text, found.index) ?? ['', ''];
    const [start, word] = [found.index - head.length, head + tail];
    at = start + word.length;
    const separator = matchAt(SEPARATOR, text, at);
    const hasLabel = IS_VALUE.test(word);
    const syntax = separator && (hasLabel || search.riskOf(word)) && syntaxOf(text, start, word, separator);
    if (!syntax) continue;
    const valueStart = at + separator[0].length;
    const values = valuesAt(source, separator.groups?.comma ? valueStart : start, valueStart, syntax.reach);
    const name = hasLabel ? labelOf(text, start, values.at(-1)?.to ?? at) : word;
    const named = hasLabel && ITEM_BY_PLACE.test(name) ? Risk.Certain : search.riskOf(name);
    const risk = syntax.isLoose ? Math.min(named, Risk.Possible) : named;
    for (const value of IS_HEADER.test(name) ? values.map((whole) => ofHeader(text, whole)) : values) {
      const words = text.slice(value.from, value.to);
      const isInProse = value.isBare && syntax.mayBeProse && !hasLabel;
      const isMasked =
        (value.isBare && words.length > MAX_JUDGED) ||
        (search.isMasked(name, words.slice(0, MAX_JUDGED), risk) &&
          !(syntax.isGiven && value.isBare && describesPassword(words)) &&
          (!isInProse || isValueInProse(text, name, value, risk === Risk.Certain || Boolean(syntax.startsLine))));
      if (!isMasked) continue;
      const isNumber = separator[0][0] === '"' && text[value.from - 1] !== '"' && /^-?[\d.,]+$/.test(words);
      spans.push({ from: value.from, to: value.to, kind: search.kind, mask: isNumber ? '0' : undefined });
      at = value.to;
    }
  }
  return spans;
}

export function namedValuesIn(source: Unescaped): Span[] {
  return pairsIn(source, { from: 0, to: source.text.length }, CREDENTIALS);
}

/** The values in a list of variables that are not plainly harmless. */
export function variablesIn(source: Unescaped, list: Range): Span[] {
  return pairsIn(source, list, VARIABLES);
}
