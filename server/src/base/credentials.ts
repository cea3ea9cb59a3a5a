// The one table of what a credential looks like. Masking keeps the rest of the text, its quoting and its line breaks.

/** A plain word, which is a value in YAML, a URL and a file's name alike. */
export const MASK = 'REDACTED';

/** A quote as it stands inside any number of JSON strings. */
const QUOTE = String.raw`\\{0,15}["']`;
const PASSWORD = String.raw`pass(?:word|wd|phrase|code)|(?<![a-z])pass|(?<=[a-z][_.-]?)pwd|pwd(?==[^/])`;
const KEY = String.raw`(?:api|access|account|secret|private|signing|encryption|master|license|client|auth|app|certificate|shared|preshared)[_.-]?key(?:[_-]?(?:data|base))?`;
/** How the name of a credential ends. `secretName` and `token-file` only say where one is. */
const NAME = String.raw`(?:${PASSWORD}|${KEY}|secret|token|jwt|credentials?|authorization|cookie|signature)`;
const HAS_NAME = new RegExp(NAME, 'i');
const IS_PASSWORD = new RegExp(`^(?:${PASSWORD})$`, 'i');
/** A variable's name is its author's choice, so the telling word may stand anywhere in it. */
const VARIABLE = String.raw`[\w.-]{0,60}?(?:${NAME}|_key\b|salt\b)[\w.-]{0,60}`;
const IS_VARIABLE = new RegExp(`^${VARIABLE}$`, 'i');
const NO_VALUE =
  /^(?:\*?(?:true|false)|yes|no|none|null|nil|<nil>|EOF|required|[\d.]+[nµum]?s|\*+|<\w+>|\[?redacted\]?|\$\{?\w+\}?|\$\(\w+\))$/i;
const PATH_OR_URL = /^(?:(?:\.{0,2}\/[a-z.][\w.-]*){2,}\/?$|\/Users\/|[A-Z]:?$|[a-z]+:\/\/)/;
const OBJECT_NAME = /^[a-z\d][a-z\d-]*\/[a-z\d][a-z\d.-]*$/;
const OF_SECRET = /kind\W{1,20}Secret|resource\W{1,20}secrets|\/secrets\b|\bSecret\{/i;
const NEAR_SECRET = 4000;

export function isCredentialName(name: string): boolean {
  return IS_VARIABLE.test(name);
}

/** Words of an error's chain, as in `failed to get token: connection refused`, are no value. */
function looksRandom(value: string): boolean {
  return (
    value.length >= 20 ||
    (value.length >= 8 && /[\d_+/=]|[a-z][A-Z].*[A-Z]/.test(value) && !/^[\d.:]+$|^x509/.test(value))
  );
}

function isValueOf(name: string, value: string): boolean {
  if (value === '' || NO_VALUE.test(value)) return false;
  return IS_PASSWORD.test(name) || !(PATH_OR_URL.test(value) || (/^secret$/i.test(name) && OBJECT_NAME.test(value)));
}

/** A value without quotes ends before the next pair, and before the marks that close a sentence or a struct. */
function splitBare(text: string): [value: string, rest: string] {
  const end = text.search(/(?:[&;,]|%26)[\w.-]+(?:[=:]|%3D)|[,;:)}\]]+$|$/i);
  return [text.slice(0, end), text.slice(end)];
}

function isOfSecret(text: string, at: number): boolean {
  const lineEnd = text.indexOf('\n', at);
  const from = Math.min(at - NEAR_SECRET, text.lastIndexOf('\n', at));
  const line = text.slice(text.lastIndexOf('\n', at) + 1, lineEnd < 0 ? undefined : lineEnd);
  // An object that is laid out in lines names its kind on another.
  return OF_SECRET.test(line.length < 200 ? text.slice(Math.max(0, from), at + NEAR_SECRET) : line);
}

interface Shape {
  kind: string;
  /** Its group `value` is the credential, and ends the match. */
  pattern: RegExp;
  needsName?: boolean;
  /** What stands in its place, where that is not the mask alone. */
  replace?: (found: Record<string, string>, text: string, at: number) => string;
}

function shape(kind: string, source: string, flags = '', replace?: Shape['replace']): Shape {
  return { kind, pattern: new RegExp(source, `g${flags}`), replace };
}

/** A shape that has a credential's name in it. One search for the names spares most texts all of these. */
function named(source: string, flags: string, replace: Shape['replace']): Shape {
  return { ...shape('named value', source, flags, replace), needsName: true };
}

const bare: Shape['replace'] = ({ name = '', value }) => {
  const [own, rest] = splitBare(value);
  return isValueOf(name, own) ? MASK + rest : value;
};
const whole: Shape['replace'] = ({ name = '', value }) => (isValueOf(name, value) ? MASK : value);
const inSecret =
  (replace: (found: Record<string, string>) => string): Shape['replace'] =>
  (found, text, at) =>
    isOfSecret(text, at) ? replace(found) : found.value;

const IN_QUOTES = String.raw`(?<quote>${QUOTE})(?<value>.*?)(?=(?<!\\)\k<quote>|$)`;
const BARE = String.raw`(?<value>[^\s"'\\]+)`;

/** The first that finds a credential masks it, so those that know its whole extent come first. */
const SHAPES: readonly Shape[] = [
  shape(
    'private key',
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<value>(?:(?!-----)[^]){1,20000}(?=-----END)|(?:[\s\\]{0,9}[A-Za-z\d+/=]{16,}){1,300})`,
    '',
    ({ value }) => value.replace(/(?<!\\)(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/]{2,}=*(?=\s*$|\\+[rn]|\r?\n))/g, MASK),
  ),
  shape('private key', String.raw`(?<value>LS0tLS1CRUdJTi[A-Za-z\d+/]{20,}=*)`),
  shape(
    'Secret data',
    String.raw`(?<quote>\\{0,15}")(?:data|stringData)\k<quote>: ?\{(?<value>(?:\s*\k<quote>[^"]*?\k<quote>: ?\k<quote>.*?(?:(?<!\\)\k<quote>,?|$))+)`,
    '',
    ({ quote, value }, text, at) => {
      const [own, isSecret] = [quote.replaceAll('\\', '\\\\'), isOfSecret(text, at)];
      const pair = new RegExp(String.raw`([\w.-]{0,253})(${own}: ?${own})(?!${own}).*?(?=(?<!\\)${own}|$)`, 'g');
      return value.replace(pair, (all, key: string, between: string) =>
        isSecret || isCredentialName(key) ? key + between + MASK : all,
      );
    },
  ),
  shape(
    'Secret data',
    String.raw`\/(?:data|stringData)(?:\/(?<name>[^"\\]*))?\\*",\s{0,80}\\*"value\\*": ?${IN_QUOTES}`,
    '',
    ({ name = '', value }, text, at) => (isOfSecret(text, at) || isCredentialName(name) ? MASK : value),
  ),
  // A JSON Patch finds a variable by its place, so its name is not known.
  shape('env value', String.raw`\/env\/\d+\/value\\*",\s{0,80}\\*"value\\*": ?${IN_QUOTES}`),
  shape(
    'Secret data',
    String.raw`[dD]ata:map\[(?:string\][\w[\]]*\{(?=[^}])|(?!string\]))(?<value>(?:[^[\]}\n]|\[[^\]]*\]|(?<=\{[^{}]{0,4000}\d)\})+)`,
    '',
    inSecret(() => MASK),
  ),
  shape(
    'Secret data',
    String.raw`^(?<indent>[ \t]*)(?:data|stringData):(?<value>(?:\r?\n\k<indent>[ \t]+.+)+)`,
    'm',
    ({ value }, text, at) => {
      const isSecret = isOfSecret(text, at);
      return value.replace(/^([ \t]+(?:([\w.-]+): )?)(?!\|)\S.*/gm, (all, before: string, key?: string) =>
        isSecret || isCredentialName(key ?? '') ? before + MASK : all,
      );
    },
  ),
  shape(
    'env value',
    String.raw`name\\*"?: ?\\*"?(?:${VARIABLE})\\*"?,?(?:\s|\\n){0,40}\\*"?value\\*"?: ?${IN_QUOTES}`,
    'im',
    whole,
  ),
  shape(
    'env value',
    String.raw`name: ?(?:${VARIABLE}),?(?:\s|\\n){0,40}value: ?(?<value>[^\s"'\\,\]][^\n"\\]*?)(?=,? ?ValueFrom|[\]}]|["\\]|$)`,
    'im',
    whole,
  ),
  shape(
    'env value',
    String.raw`value\\*": ?(?<quote>\\*")(?<value>[^"]*?)(?=\k<quote>, ?\\*"name\\*": ?\\*"${VARIABLE}\\*")`,
    'i',
    whole,
  ),
  shape(
    'env value',
    String.raw`\{(?=[A-Z][A-Z\d_]* )[A-Z\d_]{0,60}(?:PASS|SECRET|TOKEN|_KEY)[A-Z\d_]{0,60} (?<value>[^\s}][^}\n]*?)(?= <?nil>?\})`,
  ),
  shape(
    'password',
    String.raw`:(?:\\?\/){2}[^\s/:@"'\\]{0,200}:(?!\d{1,5}[/?,])(?<value>[^\s"\\]{1,300})(?=@(?!sha\d)[\w[(])`,
  ),
  shape(
    'password',
    String.raw`(?<![\w/.:@-])[\w.-]{1,64}:(?!\/\/)(?<value>[^\s"'\\/=,]{1,200})(?=@(?!sha\d|v\d)(?:(?:tcp|unix)\(|[\w.-]+(?::\d|\/\w)))`,
  ),
  shape('token', String.raw`:\/\/(?<value>[\w-]{16,200})(?=@(?!sha\d))`),
  shape(
    'token',
    String.raw`(?:[Aa]uthorization\W{1,12}(?:Bearer|Basic|[Tt]oken|Digest|Negotiate|bearer|basic)|\bBearer|\bbearer(?= [\w.~+/-]{16})|\bBasic(?= [A-Za-z\d+/]*[\d=A-Z][A-Za-z\d+/=]{7}))(?: |%20)(?!realm|token\b|auth|error=|<|\$)(?<value>[\w.~+/=:-]{4,})`,
  ),
  shape(
    'token',
    String.raw`(?<value>(?<![A-Za-z\d])eyJ[\w+/-]{8,}=*(?:\.[\w-]+){1,4}|(?<![A-Za-z\d])eyJ[\w+/-]{30,}=*)`,
  ),
  // An Event's name is its object's and a time in hexadecimal, which has this shape too.
  shape('token', String.raw`(?<![\w./-])[a-z\d]{6}\.(?!1[4-9][\da-f]{14})(?<value>[a-z\d]{16})(?![\w/-]|\.\w)`),
  shape(
    'token',
    String.raw`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-(?=[\w-]*[A-Z])|AIza|ya29\.|hv[sb]\.|npm_|dckr_pat_|SG\.|sha256~|k8s-aws-v1\.|A[KS]IA(?=[A-Z\d]{16}\b)|K10[\da-f]{64}::\w+:|(?:kubeconfig-[\w-]+|token-\w{5}):(?=\w{40})|hooks\.slack\.com\/services\/|\/api\/webhooks\/\d+\/|\/bot\d+:)(?<value>[\w./+=-]{12,})`,
  ),
  shape('token', String.raw`certificate key:\s+(?<value>[\da-f]{64})`),
  shape(
    'token',
    String.raw`(?:[?&]|\\u0026)(?:key|sig|code|auth|hmac|sas|[\w-]{0,30}AccessKeyId)=(?<value>[^\s"'\\&]{6,})`,
    'i',
    bare,
  ),
  shape('password', String.raw`\\*"auth\\*": ?(?<quote>\\*")(?<value>[A-Za-z\d+/=]{8,})`),
  shape('named value', String.raw`cookie\\*"?: ?\[?\\*"?(?<value>[\w.-]+=[^"\\\]\n]+)`, 'i'),
  named(
    String.raw`(?<name>${NAME})(?:${QUOTE})?(?: ?(?:=>?|:=?|\\u003d) {0,30}\[?)${IN_QUOTES}`,
    'im',
    (found, text, at) => (/^(?:Bearer|Basic) REDACTED$/i.test(found.value) ? found.value : whole(found, text, at)),
  ),
  shape(
    'named value',
    String.raw`(?:(?<![\w./-])--?[\w.-]{0,40}?(?<name>${NAME})(?:${QUOTE},? ?| +)|\b(?:password|passphrase|api key|identified by|requirepass) (?:is )?)${IN_QUOTES}`,
    'im',
    whole,
  ),
  named(String.raw`(?<name>${NAME})(?: = |=|%3D|\\u003d)(?![{[&=])${BARE}`, 'i', bare),
  named(String.raw`(?:${PASSWORD})\\*": ?(?<value>\d+)`, 'i', () => '0'),
  named(String.raw`(?<name>${NAME}):\[?(?![{[&:,]|map\[|Bearer|Basic|\(\*|v1\.)${BARE}`, 'i', bare),
  named(
    String.raw`(?<before>[\w-]?)(?<name>${NAME})(?::[ \t]{1,40}| is )(?![{[&<]|map\[|Bearer|Basic)(?=[^\s"'\\]+(?<next> [a-z]+\b(?![=:]))?)${BARE}`,
    'i',
    (found, text, at) => {
      const { before, name, value, next } = found;
      const isSure =
        (IS_PASSWORD.test(name) || before === '_') &&
        !next &&
        !value.endsWith(':') &&
        !/^\w+ is /.test(text.slice(at, at + 30));
      return isSure || looksRandom(splitBare(value)[0].replace(/\.$/, '')) ? bare(found, text, at) : value;
    },
  ),
  shape(
    'named value',
    String.raw`(?<![\w-])(?:--?[\w.-]{0,40}?(?<name>${NAME}) +(?![-(]|(?:flag|option|is|was|are|has|not|or|and|to|in|for|with|if|must|can|cannot|will|should|requires|specified|set|string)\b)|--from-literal[= ][\w.-]+=|requirepass |(?:-u|--user)[ =][\w.@-]+:(?!\d+\b)|(?:mysql\w*|mariadb|mongo\w*|sshpass|login|redis-cli)\b[^\n"]{0,200}? -(?:p ?|a ))${BARE}`,
    'i',
    bare,
  ),
];

const UNNAMED_SHAPES = SHAPES.filter(({ needsName }) => !needsName);

/** A report can have a hundred thousand of these. */
const STAMP = /^[\d-]+T[\d:.]+$/;
/** Most text has none of these, and is spared the table. */
const SIGNS =
  /pass|pwd|key|secret|token|jwt|credential|auth|cookie|signature|salt|bearer|basic |identified|eyJ|LS0tLS1C|@|[?&]\w+=|u0026|\.[a-z\d]{16}|gh[pousr]_|github_pat|glpat|xox|[sr]k[_-]|AIza|ya29|hv[sb]\.|npm_|dckr_|SG\.|sha256~|k8s-aws|A[KS]IA|K10|hooks[./]|\/bot\d| -[upa]|--user|literal|\/env\//i;

/** The same sentences and lines are masked again after each append. */
const known = new Map<string, string>();
const MAX_KNOWN = 4096;
const MAX_KNOWN_LENGTH = 2000;

/** `onMasked` hears the kind of each credential. */
export function masked(text: string, onMasked?: (kind: string) => void): string {
  if (STAMP.test(text) || !SIGNS.test(text)) return text;
  if (onMasked || text.length > MAX_KNOWN_LENGTH) return withShapesMasked(text, onMasked);
  if (known.size === MAX_KNOWN) known.clear();
  const own = known.get(text) ?? withShapesMasked(text);
  known.set(text, own);
  return own;
}

function withShapesMasked(text: string, onMasked?: (kind: string) => void): string {
  return (HAS_NAME.test(text) ? SHAPES : UNNAMED_SHAPES).reduce(
    (own, { kind, pattern, replace }) =>
      own.replace(pattern, (all: string, ...more: unknown[]) => {
        const found = more.at(-1) as Record<string, string>;
        const value = replace ? replace(found, own, more.at(-3) as number) : MASK;
        if (value !== found.value) onMasked?.(kind);
        return all.slice(0, all.length - found.value.length) + value;
      }),
    text,
  );
}
