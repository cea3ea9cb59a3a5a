// Credentials that are known by their own shape, or by the command that takes them, and need no name.
import type { Unescaped } from './escapes';
import { isPlaceholder, looksGenerated, PROSE_WORD } from './judge';
import { matchAt, type Range, type Span } from './spans';
import { NEXT_ARGUMENT, Reach, valuesAt } from './values';

interface Shape {
  kind: string;
  /** Its group `value` is the credential. Without that group, the credential is the argument that follows. */
  pattern: RegExp;
  /** Every match has this in it. A text without it is spared the pattern. */
  sign: RegExp;
  /** The parts of the value that are masked, where that is not all of it. */
  parts?: RegExp;
  unless?: (value: string) => boolean;
  mask?: string;
}

function shape(kind: string, sign: string, source: string, more?: Partial<Shape>): Shape {
  return { kind, sign: new RegExp(sign), pattern: new RegExp(source, 'dg'), ...more };
}

const PREFIXES = String.raw`gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-(?=[\w-]{0,40}[A-Z])|AIza|ya29\.|hv[sb]\.|npm_(?=\w{36})|dckr_pat_|SG\.|sha256~|k8s-aws-v1\.|A[KS]IA(?=[A-Z\d]{16}\b)|K10[\da-f]{64}::\w+:|(?:kubeconfig-[\w-]{1,40}|token-\w{5}):(?=\w{40})|hooks\.slack\.com\/services\/|\/api\/webhooks\/\d+\/|\/bot\d+:|AGE-SECRET-KEY-`;
/** How PEM, a kubeconfig, gzip and a Helm release begin in base64. */
const ENCODED = 'LS0tLS1CRUdJTi|YXBpVmVyc2lvbj|H4sIA|SDRzSU';
/** Between two arguments of a command line, a list in JSON, Go or YAML, or an exec URI. */
const GAP = String.raw`(?:["'],\s{0,80}|(?<=,[\w-]{1,20}),|["']?(?: {1,8}|\0|${NEXT_ARGUMENT}))`;

/** A short flag means a password only to some programs. */
function flagOf(programs: string, flags: string): Shape {
  return shape(
    'password',
    String.raw`\b(?:${programs})\b`,
    String.raw`\b(?:${programs})\b(?:[^\n|;]|\n(?=[ \t])){0,300}?[ "'\0,]-(?:${flags})(?:${GAP}(?!["']?-)|=|(?!["']?[\s\0]|["'](?:,["' ]|\]|$)))`,
  );
}

/** A list of CPUs or ids rises, and bytes do not. */
function isNoBytes(list: string): boolean {
  const numbers = list.split(/\D+/).map(Number);
  return (
    numbers.some((n) => n > 255) ||
    numbers.every((n) => n < 32) ||
    numbers.every((n, i) => i === 0 || n > numbers[i - 1])
  );
}

const SHAPES: readonly Shape[] = [
  shape(
    'private key',
    'PRIVATE KEY',
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<value>(?:(?!-----)[^]){1,20000}(?=-----END)|(?:\s{0,40}[A-Za-z\d+/=]{16,}){1,300})`,
    { parts: /[A-Za-z\d+/=]{16,}|(?<![A-Za-z\d+/])[A-Za-z\d+/]{2,15}=*(?=[ \t]*(?:$|[\r\n]))/g },
  ),
  shape('encoded file', ENCODED, String.raw`(?<value>(?:${ENCODED})[A-Za-z\d+/]{20,}=*)`),
  shape('password', '@', String.raw`:\/\/[^\s/:"']{0,200}:(?!\d{1,5}[/?,])(?<value>[^\s"]{1,300})@(?!sha\d)[\w[(]`),
  shape(
    'password',
    '@',
    String.raw`(?<![\w/.:@-])[\w.-]{1,64}:(?!\/\/)(?<value>[^\s"'/=,\0]{1,200})@(?!sha\d|v\d)(?:(?:tcp|unix)\(|[\w.-]{1,253}(?::\d|\/\w))`,
  ),
  // A database's URL has no @ in its path, so what looks like a port and a path before one is a password.
  shape(
    'password',
    '@',
    String.raw`\b(?:postgres(?:ql)?|mysql|mongodb|rediss?|amqps?):\/\/[\w.-]{0,64}:(?<value>\d{1,5}\/[^\s"?]{0,300})@\w`,
  ),
  shape(
    'password',
    'sqlplus|rman |pdp |jdbc:oracle',
    String.raw`\b(?:jdbc:oracle:\w+:|(?:sqlplus|rman|expdp|impdp) (?:[\w-]+ ){0,3})["']?\w+\/(?<value>[^\s"'@]{1,200})`,
  ),
  shape('token', '@', String.raw`:\/\/(?<value>[\w-]{8,200})(?::[\w-]*)?@(?!sha\d)`, {
    unless: (user) => user.length < 16 && !looksGenerated(user),
  }),
  shape(
    'token',
    '[Bb]earer |Basic ',
    String.raw`\b(?:Bearer(?= (?![a-z]{2,15}[ ,:.]))|bearer(?= [\w.~+/-]{16})|Basic(?= [A-Za-z\d+/]{1,80}[\d=A-Z](?<=\S{8}))) (?!realm|[tT]oken\b|[aA]uth|error=)(?<value>[\w.~+/=:-]{3,}[\w=])`,
  ),
  shape(
    'token',
    'eyJ',
    String.raw`(?<![A-Za-z\d])(?<value>eyJ(?:[\w+/-]{30,}=*(?:\.[\w-]+){0,4}|[\w+/-]{8,29}=*(?:\.[\w-]+){1,4}))`,
  ),
  // A bootstrap token. An Event's name is its object's and a time in hexadecimal, which has this shape too.
  shape(
    'token',
    String.raw`\.[a-z\d]{16}\b`,
    String.raw`(?<![\w./-])[a-z\d]{6}\.(?!1[4-9][\da-f]{14})(?<value>[a-z\d]{16})(?![\w/-]|\.\w)`,
  ),
  shape('token', PREFIXES, String.raw`(?:\b|(?=\/))(?:${PREFIXES})(?<value>[\w./+=-]{12,})`),
  shape(
    'token',
    'certificate key',
    String.raw`certificate key:(?:\s|.{0,200}\n.{0,200}?\b)\s{0,80}(?<value>[\da-f]{64})`,
  ),
  shape(
    'token',
    '[?&](?:key|sig|code|auth|sas)=|AccessKeyId=',
    String.raw`[?&](?:key|sig|code|auth|sas|[\w-]{0,30}AccessKeyId)=(?<value>[\w.~%+/=-]{6,})`,
  ),
  // A token with a line break at its end is no valid header, and HTTP libraries quote it in their error.
  shape(
    'token',
    'header (?:field )?value',
    String.raw`[Ii]nvalid (?:[Hh][Tt]{2}[Pp] )?header (?:field )?value b?(["'])(?<value>(?:(?!\1)[^]){1,4000})`,
    { parts: /(?<![^\s])(?!(?:Bearer|Basic) )\S+/g },
  ),
  shape('password', '"auth"', String.raw`"auth": ?"(?<value>[A-Za-z\d+/=]{8,})"`),
  shape(
    'password',
    'IDENTIFIED|identified',
    String.raw`(?:IDENTIFIED(?: WITH \w+)? BY|identified(?: with \w+)? by) (?=["'])`,
  ),
  shape('password', 'from-literal', String.raw`--from-literal(?:=|${GAP})["']?[\w.-]+=`),
  shape(
    'password',
    String.raw`-(?:u|U|user|creds)\b`,
    String.raw`(?<![\w-])(?:-[uU]|--(?:proxy-)?user|--(?:src-|dest-)?creds)(?:=|${GAP})["']?(?!system:)[\w.@-]+:(?!\d+\b|\/\/)`,
  ),
  flagOf(
    String.raw`mysql\w*|mariadb[\w-]*|mongo(?:sh|dump|restore|export|import)?|sshpass|cqlsh|cypher-shell|login(?! failed| to )`,
    'p',
  ),
  shape('password', 'curl', String.raw`\bcurl\b[^\n|;]{0,300}? -u[\w.@-]+:`),
  shape(
    'password',
    'password-stdin|base64',
    String.raw`\b(?:echo|printf)(?: -n)? (?=[^\n|]{1,300}\|[^\n|]{0,300}(?:--password-stdin|base64))`,
  ),

  flagOf('(?:redis|valkey|keydb)-cli', 'a'),
  flagOf('(?:k3s|rke2)(?=.{1,3}(?:agent|server))', 't'),
  shape(
    'password',
    'login|htpasswd|add_user|change_password',
    String.raw`\b(?:vault${GAP}["']?login|(?:htpasswd -\w*b\w* \S+|add_user|change_password)${GAP}["']?[\w.@-]+)${GAP}(?!["']?-|\w+=|${PROSE_WORD})`,
  ),
  flagOf('sqlcmd|bcp|mosquitto_[ps]ub|ipmitool', 'P'),
  flagOf('ldap(?:search|add|modify|delete|whoami|passwd)', 'w'),
  // Bytes can be anything, and a Secret's data is printed so.
  shape('bytes', String.raw`\[\d+ \d+ \d`, String.raw`\[(?<value>\d{1,3}(?: \d{1,3}){5,})(?=\]|[ .…]*(?:$|["\r\n]))`, {
    unless: isNoBytes,
  }),
  shape('bytes', String.raw`\[\d+, ?\d+, ?\d`, String.raw`\[(?<value>\d{1,3}(?:, ?\d{1,3}){7,})\]`, {
    unless: isNoBytes,
    mask: '0',
  }),
  shape(
    'bytes',
    String.raw`(?:byte|uint8)\{`,
    String.raw`\[\d*\](?:byte|uint8)\{\s*(?<value>\d\w{0,3}(?:,\s*\d\w{0,3})*)`,
  ),
  shape(
    'bytes',
    String.raw`0x\w\w,? 0x\w\w?\b`,
    String.raw`\b(?<value>0x[\da-fA-F]{2}(?:,? 0x[\da-fA-F]{1,2}\b){7,})`,
    {
      unless: (list) => /0x0\b/.test(list),
    },
  ),
  shape(
    'bytes',
    String.raw`0(?: {2}|: )[\da-f]{2}`,
    String.raw`\b[\da-f]{7}0(?:  |: )(?<value>[\da-f]{2}(?: {0,2}[\da-f]{2}){0,15}(?: +\|[^\n]{1,16}\||(?<=\w{4}) {2,}[^\n]{1,16})?)`,
  ),
  shape(
    'bytes',
    String.raw`(?: [\da-fA-F]{2}){7}`,
    String.raw`(?<![\w:.-])(?<value>[\da-fA-F]{2}(?: [\da-fA-F]{2}){7,})\b`,
    { unless: (list) => !/[a-f]/i.test(list) },
  ),
  // Text in hexadecimal. A digest has bytes that are not printable.
  shape('bytes', String.raw`\b(?:[2-7][\da-f]){12}`, String.raw`\b(?<value>(?:[2-7][\da-f]){12,}(?:0a)?)\b`, {
    unless: (hex) => !/[a-f]/.test(hex),
  }),
  shape(
    'bytes',
    'k8s(?:\0|\\\\+(?:x|u00)00)',
    String.raw`k8s\0[^"]{0,120}?Secret(?:List)?(?<value>(?:[^"]|"(?![\s,}]|$))+)`,
  ),
];

export const SHAPE_SIGNS = [...new Set(SHAPES.map(({ sign }) => sign.source))].join('|');
const HAS_SIGN = new RegExp(SHAPE_SIGNS);

/** What an argument that is an item of a list has before its value. The value is then all the rest of it. */
const ITEM_HEAD = /(?:\0|\n[ \t]*(?:- |[ \t])|["'](?=[\w-]))([\w.@=:-]*)$/;

function rangesOf(source: Unescaped, found: RegExpExecArray, parts?: RegExp): Range[] {
  const [from, to] = found.indices?.groups?.value ?? [];
  if (from === undefined || to === undefined) {
    const end = found.index + found[0].length;
    const head = ITEM_HEAD.exec(found[0])?.[1];
    return valuesAt(source, end - (head?.length ?? 0), end, head === undefined ? Reach.Word : Reach.Item);
  }
  if (!parts) return [{ from, to }];
  return Array.from(source.text.slice(from, to).matchAll(parts), ({ 0: part, index }) => ({
    from: from + index,
    to: from + index + part.length,
  }));
}

export function shapesIn(source: Unescaped): Span[] {
  const { text } = source;
  const spans: Span[] = [];
  const signed = HAS_SIGN.test(text) ? SHAPES.filter(({ sign }) => sign.test(text)) : [];
  for (const { kind, pattern, parts, unless, mask } of signed)
    for (let at = 0, found; (found = matchAt(pattern, text, at));) {
      at = found.index + found[0].length;
      for (const { from, to } of rangesOf(source, found, parts)) {
        const value = text.slice(from, to);
        if (!isPlaceholder(value) && !unless?.(value)) spans.push({ from, to, kind, mask });
        at = Math.max(at, to);
      }
    }
  return spans;
}
