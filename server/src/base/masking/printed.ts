// A credential that a command has printed by itself, on the line below the command.
import type { Unescaped } from './escapes';
import { isPlaceholder, Risk, riskOf } from './judge';
import { matchAt, type Span } from './spans';

export const PRINT_SIGNS = String.raw`get secret|base64|printenv |echo "?\$|initial-password`;
const SIGN = new RegExp(PRINT_SIGNS, 'g');
const PRINTS = /\bget secrets?\b.*\.data\b|\| ?base64\b|initial-password/;
const VARIABLE = /(?:\bprintenv |\$\{?)(\w+)/g;
const GOES_ELSEWHERE = /\| ?openssl |(?<!2|<[\w-]+)> ?[\w./~-]+\s*$/;
const PROMPT = /^.{0,80}?(?:[$#>]|(?<!\d)%) /;
const MAX_COMMAND = 600;
/** A log's record or an error, where the command printed nothing. */
const OTHER_TEXT =
  /^(?:[IWEF]\d{4} \d|\d{4}-\d\d-\d\d[T ]|(?:[Ee]rror|base64|-?bash|zsh):? |Unable to |The connection )/;

function printsCredential(command: string): boolean {
  if (command.length > MAX_COMMAND || GOES_ELSEWHERE.test(command)) return false;
  return PRINTS.test(command) || [...command.matchAll(VARIABLE)].some(([, name]) => riskOf(name) >= Risk.Likely);
}

export function printedValuesIn({ text }: Unescaped): Span[] {
  const spans: Span[] = [];
  for (let from = 0, found; (found = matchAt(SIGN, text, from));) {
    from = text.indexOf('\n', found.index) + 1;
    if (from === 0) break;
    const command = text.slice(text.lastIndexOf('\n', found.index) + 1, from);
    if (!printsCredential(command)) continue;
    const below = matchAt(/[^\r\n]*/y, text, from)?.[0] ?? '';
    const prompt = PROMPT.exec(command)?.[0];
    // The next prompt follows a value that has no line break. Without a prompt, several words are a script's next line.
    const value = prompt ? below.split(prompt, 1)[0] : below.includes(' ') ? '' : below;
    if (!isPlaceholder(value) && !OTHER_TEXT.test(value))
      spans.push({ from, to: from + value.length, kind: 'password' });
  }
  return spans;
}
