// Parts of an object in which every value is dangerous: a Secret's data and, in a public copy, a container's env.
import { firstWhere } from '../search';
import type { Unescaped } from './escapes';
import { looksGenerated } from './judge';
import { variablesIn } from './pairs';
import { matchAt, type Range, type Span } from './spans';
import { linesBelow } from './values';

/** A CSI driver is given a Secret's data as `secrets`. */
const DATA =
  /\b[sS]ecrets(?:": ?\{|:map\[(?!string\])|:map\[string\]string\{)|\b(?:string|String|binary|Binary)?[dD]ata(?:"(?:, ?"value")?: ?\{|': ?\{|: ?map\[string\](?:\[\])?\w+(?: \{\})?\{|:map\[(?!string\])|:(?=\r?\n))|\/(?:stringD|d)ata\/[^"\s]{1,253}",\s{0,80}"value": ?(?=")/g;
const ENV =
  /\b(?:env|envs|environment|extraEnv)(?:(?:\/(?:\d+|-))?", ?"value"|["']?)[:=] ?(?:(?:\[\]\*?[\w.]+)?\{|(?:map)?\[|(?=\r?\n))|\bEnvVar\{/gi;
const KIND =
  /kind\W{1,20}(?:(Secret)|ConfigMap)|resource\W{1,20}(?:(secrets)|configmaps)|\/(?:(secrets)|configmaps)\b|\b(?:(Secret)|ConfigMap)\{/gi;
const BASE64 = /^(?:[A-Za-z\d+/]{4}){1,50}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
const QUOTE_OR_NUMBER = /"|(?<=" ?: ?)-?\d[\d.]*(?![\w"])/g;
/** A record of a log begins at the margin, and so ends an object that was cut short. */
const BRACKET = /\[\w*\](?=[\w*[])|["{[]|[}\]](?!\w)|\n(?![\s}\]])/g;

/** What lies in the brackets that open before `from`, or in the lines that are indented below it. */
function blockAt(source: Unescaped, from: number): Range {
  const { text } = source;
  if (/[\r\n]/.test(text[from]) && !/[{[]/.test(text[from - 1]))
    return { from, to: linesBelow(source, from).at(-1)?.to ?? from };
  let [at, open, depth] = [from, 1, -1];
  for (let found; (found = matchAt(BRACKET, text, at));) {
    at = found.index + found[0].length;
    if (found[0].length > 1) continue;
    if (found[0] === '"') {
      // A quote that follows a value closes the string around the block.
      if (source.depthAt(found.index) < depth || !/[\s{[,:]/.test(text[found.index - 1]))
        return { from, to: found.index };
      depth = source.depthAt(found.index);
      at = source.stringEnd(found.index);
      if (text[at] === '"' && source.depthAt(at) === depth) at++;
    } else if (found[0] === '\n' || (open += '{['.includes(found[0]) ? 1 : -1) === 0) return { from, to: found.index };
  }
  return { from, to: text.length };
}

function* blocksIn(source: Unescaped, opening: RegExp): Generator<Range & { opening: string }> {
  for (let at = 0, found; (found = matchAt(opening, source.text, at));) {
    const from = found.index + found[0].length;
    const isString = found[0][0] === '/';
    const block = isString ? { from: from - 1, to: source.stringEnd(from) } : blockAt(source, from);
    yield { ...block, opening: found[0] };
    at = block.to;
  }
}

/** The keys stay, where the syntax shows for certain what is one. */
function valuesOfData(source: Unescaped, { from, to }: Range, opening: string): (Range & Pick<Span, 'mask'>)[] {
  const { text } = source;
  if (/map\[|'/.test(opening)) return [{ from, to }];
  if (opening.endsWith(':') && opening[0] !== '/')
    return linesBelow(source, from).map((line) => ({
      from: line.from + (matchAt(/(?:[\w.-]+:(?: +|(?=\s))(?:[|>][+-]?(?=\s))?)?/y, text, line.from)?.[0].length ?? 0),
      to: line.to,
    }));
  const values: ReturnType<typeof valuesOfData> = [];
  for (let at = from, found; (found = matchAt(QUOTE_OR_NUMBER, text, at)) && found.index < to;) {
    const isString = found[0] === '"';
    const end = isString ? source.stringEnd(found.index) : found.index + found[0].length;
    // A number is no valid data, which is why the apiserver quotes such a body in its error.
    if (!isString) values.push({ from: found.index, to: end, mask: '0' });
    else if (!matchAt(/" ?:/y, text, end)) values.push({ from: found.index + 1, to: end });
    at = end + Number(isString);
  }
  return values;
}

/** Tells of a block whether it is a Secret's. An object names its kind before its data or after, and on one line with it if it has only one. */
function secretTest(source: Unescaped): (block: Range) => boolean {
  const { text } = source;
  const kinds = Array.from(text.matchAll(KIND), (found) => ({
    at: found.index,
    isSecret: found.slice(1).some(Boolean),
  }));
  const breaks = Array.from(text.matchAll(/\n/g), ({ index }) => index).filter((at) => source.depthAt(at) === 0);
  const lineOf = (at: number): number => firstWhere(breaks.length, (i) => breaks[i] >= at);
  const secretLines = new Set(kinds.filter(({ isSecret }) => isSecret).map(({ at }) => lineOf(at)));
  return ({ from, to }) => {
    if (lineOf(from) === lineOf(to) && secretLines.has(lineOf(from))) return true;
    const isLaidOut = lineOf(from) < lineOf(to) || /\s/.test(text[(breaks[lineOf(from) - 1] ?? text.length) + 1] ?? '');
    const next = firstWhere(kinds.length, (i) => kinds[i].at >= from);
    // kubectl names the kind below a patch that it could not apply.
    if (next < kinds.length && matchAt(/\nto:/y, text, breaks[lineOf(to)] ?? text.length)) return kinds[next].isSecret;
    return isLaidOut && Boolean(kinds[next - 1]?.isSecret || kinds[next]?.isSecret);
  };
}

/** A word such as `IfNotPresent` is base64 too, but of no text. */
function isEncoded(value: string): boolean {
  const start = value.slice(0, 200);
  if (value.length < 8 || value.length % 4 > 0 || !BASE64.test(start)) return false;
  return value.endsWith('=') || /^[\s -~]+$/.test(atob(start)) || (/[A-Z]/.test(start) && looksGenerated(start));
}

/** A patch names no kind, so data is also known by its type, or by a value in base64. */
export function secretDataIn(source: Unescaped): Span[] {
  let isOfSecret: ((block: Range) => boolean) | undefined;
  return [...blocksIn(source, DATA)].flatMap(({ opening, ...block }) => {
    const isSecret = /^\/?string|^secrets|\[\]/i.test(opening) || (isOfSecret ??= secretTest(source))(block);
    const values = valuesOfData(source, block, opening).filter(({ from, to }) => to > from);
    const isMasked = isSecret || values.some(({ from, to }) => isEncoded(source.text.slice(from, to)));
    return isMasked ? values.map((value) => ({ ...value, kind: 'Secret data' })) : [];
  });
}

export function envValuesIn(source: Unescaped): Span[] {
  return [...blocksIn(source, ENV)].flatMap((block) => variablesIn(source, block));
}
