// Whether a name and its value are a credential. Every syntax, and every command, is judged here.
import QuickLRU from 'quick-lru';
import { MASK } from './spans';

/** How much a name says of its value. */
export const enum Risk {
  None,
  /** As `key`: only a value that looks generated is a credential. */
  Possible,
  /** As `token`: any value is, but a path, a URL, a duration or a small number. */
  Likely,
  /** As `password`: any value is. */
  Certain,
}

function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}

/** Every name with any risk has one of these in it. */
export const STEMS = anyOf(`pass pw secret token jwt cred key auth cookie sig salt pepper psk session bearer hmac
  dockerc licen[cs]e _pin _pat\\b _sas\\b otp`);
const HAS_STEM = new RegExp(STEMS, 'i');

const KEY_KINDS = anyOf(`api access account secret priv private signing encryption encrypt crypto master license licence
  client auth app application certificate shared preshared session admin root ssh gpg hmac aes unseal gossip subscription`);
// These match a name's words, each with a space on both sides.
const PASSWORD = new RegExp(
  String.raw`pass(?:w(?:or)?ds?|phrase|code)| (?!(?:by|com|sur|over|under|tres|multi|first|one)pass )[a-z]*pass |(?<!old)pwd | (?:root|admin|bind|db|user)?pw `,
);
const TOKEN = new RegExp(
  String.raw`(?:secret|token|jwt|credentials?) | ${anyOf('secret(?:key|id)[a-z]* creds? psk salt pepper hmac bearer dockerconfigjson dockercfg')} | ${KEY_KINDS} ?keys? |(?:api|access|secret)key| (?:basic|master|proxy|redis|http|x) ?auth `,
);
const HEADER = / (?:authorization|cookies?) $/;
/** These tell only at the end of a name, or in a variable's. */
const KEY = / (?:[a-z]*key|keys|auth|signature|sig|pin|pat|sas|t?otp|licen[cs]e|session(?: ?id)?|tokens|secrets) /;
const LAST_IS_KEY = new RegExp(`${KEY.source}$`);
/** Last words that only say how the value is written. */
const ENCODING = / (?:(?:data|value|val|string|str|bytes|raw|b|base|hex|plain|text|txt|contents?) )+$/;
/** `secretName` and `token-file` say where a credential is, and `token-ttl` what it is like. */
const IS_ABOUT = new RegExp(
  ` ${anyOf(`[a-z]*names? [a-z]*files? [a-z]*paths? dir directory refs? namespaces? ur[il]s? endpoints? hosts? address addr
    port server socket sock type kind modes? method scheme format version class provider plugin backend source store ttl
    timeout duration interval period age time seconds expiry expiration expires at enabled? disabled? required length len
    size count limit max min policy selector labels? annotation prefix field env var uid u?id users? issuer audiences?
    scopes? role domain region arn alg algs algorithm cert status state reason message error err controller manager
    cleaner webhook review request syncs? volume mount projection affinity usages? go ya?ml crt csv conf log com io`)} $`,
);
/** Switches, the names of Secrets, and the keys of maps and tables. */
const IS_NO_CREDENTIAL = new RegExp(
  `^ ${anyOf('enable disable use allow skip automount no has is num max min')} | ${anyOf('pull existing tls')} secrets? $|` +
    ` ${anyOf(`public pub topology label taint annotation cache partition sort primary foreign routing idempotency object
      resource storage lock queue map index range start end`)} keys? $| (?:cert hash|initial cluster token) $`,
);

function riskOfWords(name: string): Risk {
  const spaced = name.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$2 ').toLowerCase();
  const words = ` ${spaced.match(/[a-z]+/g)?.join(' ') ?? ''} `.replace(ENCODING, ' ');
  if (/ (?:secret|session) id $/.test(words)) return Risk.Possible;
  const isVariable = !/[a-z]/.test(name);
  if (IS_ABOUT.test(words)) return isVariable && HAS_STEM.test(name) ? Risk.Possible : Risk.None;
  // The shell's PWD is a folder, and ODBC's is a password.
  if (PASSWORD.test(words)) return /^pwd$/i.test(name) ? Risk.Likely : Risk.Certain;
  if (IS_NO_CREDENTIAL.test(words)) return Risk.None;
  if (HEADER.test(words) || TOKEN.test(words) || /TOKEN|SECRET/.test(name)) return Risk.Likely;
  const isCompound = words.indexOf(' ', 1) < words.length - 1;
  if (!KEY.test(words)) return Risk.None;
  if (isVariable) return isCompound || name.length > 3 ? Risk.Likely : Risk.Possible;
  return LAST_IS_KEY.test(words) && /_(?:key|auth)$|^x-/i.test(name) ? Risk.Likely : Risk.Possible;
}

const risks = new QuickLRU<string, Risk>({ maxSize: 4096 });
const MAX_NAME_LENGTH = 253;

/** Of a path, or an annotation with its domain, only the last part is the name. */
export function riskOf(name: string): Risk {
  const risk = risks.get(name) ?? riskOfWords(name.slice(name.lastIndexOf('/') + 1).slice(-MAX_NAME_LENGTH));
  // A joined text is a copy, where a slice would keep its whole log alive.
  if (!risks.has(name)) risks.set([...name].join(''), risk);
  return risk;
}

/** Words that show a text to be a sentence, as after `failed to get token:`. */
export const PROSE_WORD = String.raw`(?:${anyOf(`a an the is isn't are was were be been has have had does doesn't do did not
  no can cannot can't could couldn't will would should must may to of in on at by for from with without into as and or
  but if when while because that this it too already only via using after before failed fails failure error err errors
  invalid unable unexpected unknown unsupported missing unbound empty expired required requires denied refused rejected
  forbidden unauthorized incorrect wrong bad mismatch malformed illegal found exceeded timeout timed canceled cancelled
  context connection permission access authentication dial read open get post rpc flag option argument specified provided
  given set string changed updated reset succeeded accepted retrying EOF`)})(?![\w-])`;
const HAS_PROSE_WORD = new RegExp(`^(?:[^ ]+ ){0,3}${PROSE_WORD}(?:[ ,.:;]|$)`, 'i');

export function isSentence(text: string): boolean {
  return HAS_PROSE_WORD.test(text);
}

/** What a sentence says of a password, or of its use, in the place where another gives it. */
const OF_PASSWORD = new RegExp(
  `^(?:${PROSE_WORD}|[a-z]{4,}(?:ed|ing|[ai]ble|tion|ly)$|${anyOf(`weak strong short long blank valid correct present absent known
  now still also always never about mandatory optional obsolete insecure unset sent kept hidden shown same different auth
  login grant hash file policy prompt length stdin`)}$)`,
  'i',
);

export function describesPassword(word: string): boolean {
  return OF_PASSWORD.test(word) && !looksGenerated(word);
}

/** What stands where there is no value, or where it is masked already. `$ecret` and `$PASSW0RD` are no variables. */
const PLACEHOLDER = new RegExp(
  String.raw`^(?:\*?(?:true|false)|yes|no|on|off|none|null|nil|undefined|EOF|required|\*+|x{3,}|\.{3}|…|\[\]|\{\}|%[svq]|\d+ bytes|\[?(?:redacted|masked|hidden|filtered)\]?|<(?:nil|none|empty|unset|invalid|redacted|masked|hidden|token|password|set to the key .*)>?)?$`,
  'i',
);
const REFERENCE = new RegExp(
  String.raw`^(?:(?:true|false)[,;]|-\}?$|\$\{[a-z_]*${STEMS}[a-z_]*\}$|\$[A-Z_]+$|\$[({][A-Z][A-Z\d_]*(?::-)?[)}]?$|\{\{[ -]*\.|${MASK}(?![A-Za-z\d]))`,
);
const PATH_OR_URL =
  /^\[?(?:(?:~|\.{0,2})(?:\/[a-z.][\w.-]*)(?:\/[\w.*@:-]+)+\/?$|\/(?:root|tmp|app|data|etc)?$|\/Users\/|[A-Z]:(?:[\\/\t\n\r]|$)|(?:[a-z+]+|s3):\/\/|[\w./-]+\.(?:pem|key|crt|pub|json|ya?ml|conf)$)/;
/** A small number, a duration, a quantity or a version. */
const MEASURE = /^(?:-?\d{1,5}|(?:\d{1,4}(?:\.\d{1,9})?(?:[nµum]?s|[mh]|[KMGT]i))+|v?\d+(?:\.\d+){1,3}|v\d\w{0,7})$/;
const OBJECT_NAME = /^[a-z\d][a-z\d-]*\/[a-z\d][a-z\d.-]*$/;
const SECRET_NAME = /^[a-z][a-z\d-]*(?:-tls|-certs?|cred(?:ential)?s?|-token-\w{5}|-(?:kube)?config)$/;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || REFERENCE.test(value);
}

/** Unlike a word, an identifier, an address or an error's code. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || value.includes(' ') || PATH_OR_URL.test(value) || OBJECT_NAME.test(value)) return false;
  if (/^(?:[A-Z]+\d+|0x[\da-f]+|[\d.:]+|\*?(?:\w+\.)+[A-Z][A-Za-z]+)$/.test(value)) return /^\d{10,}$/.test(value);
  return (
    (/\d/.test(value) && (/[a-z].*[A-Z]|[A-Z].*[a-z]/.test(value.slice(0, 64)) || /[!@#$%^&*+]/.test(value))) ||
    value
      .split(/[^A-Za-z\d]+/)
      .some((part) => (part.length >= 8 && /\d/.test(part)) || /[a-z]{20}|[A-Z]{20}|(?:[A-Z][a-z]?){6}[a-z]/.test(part))
  );
}

/** The keys of maps, labels and etcd are names, often with a generated part. */
function isMapKey(value: string): boolean {
  return (
    value.length < 12 ||
    /^[a-z\d]*[-./:][a-z\d./:_-]*$|^[A-Z\d]*_[A-Z\d_]*$|[:{]|^\w+\/[a-z\d/]+$|^(?=.*\/).*[.-]/.test(value)
  );
}

/** `risk` is given where the syntax says more, or less, than the name. */
export function isCredential(name: string, value: string, risk = riskOf(name)): boolean {
  if (risk === Risk.None || isPlaceholder(value)) return false;
  if (risk === Risk.Possible)
    return (
      /[^a-z]/.test(value) && looksGenerated(value) && !(/(?:key|secret)s?$|\w-.*-/i.test(name) && isMapKey(value))
    );
  if (risk === Risk.Certain) return true;
  return !(
    PATH_OR_URL.test(value) ||
    MEASURE.test(value) ||
    (/^secret$/i.test(name) && (OBJECT_NAME.test(value) || SECRET_NAME.test(value)))
  );
}

const HARMLESS_WORD =
  anyOf(`trace debug info warn warning error fatal json text console enabled disabled auto always never
  default production prod staging development dev test tcp udp https? utc localhost kubernetes kube-system all`);
/** A word of configuration, an address, a search path, or a URL that has nothing but a host and plain words. */
const HARMLESS = new RegExp(
  String.raw`^(?:${HARMLESS_WORD}|(?:[a-z]+:\/\/)?(?:[\d.]{7,15}|localhost|[a-z\d.-]+\.(?:svc|local))?(?::\d{1,5})?(?:\/\d+)?|[a-z]+:\/\/[a-z\d.-]*(?::\d+)?(?:\/[a-z.-]{0,20}\d?)*|(?::?\/[a-z.][a-z._-]{0,30}\d?)+\/?)$`,
);

/** What a variable may hold in a public copy. */
export function isHarmless(value: string): boolean {
  return (
    isPlaceholder(value) ||
    MEASURE.test(value) ||
    (value.length < 300 && HARMLESS.test(value.replace(/^[A-Z]+$/, (word) => word.toLowerCase())))
  );
}
