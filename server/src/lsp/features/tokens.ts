// Colours that need meaning: the grammar cannot know what is slow, or what is harmless.
import { SemanticTokensBuilder, type Range, type SemanticTokens } from 'vscode-languageserver';
import { SLOW_MS } from '../../incident/classify/record-classifier';
import type { Bytes } from '../../input/source';
import { messageStartOf } from '../../records/klog/header';
import { Format, isRequest, Kind, Severity } from '../../records/records';
import { comparePositions, type Doc } from '../doc';
import { isOverTarget } from './hints';
import { TraceBlock } from '../../records/klog/trace';

export const TOKEN_TYPES = ['klogNoise', 'klogSlow', 'klogFailure', 'klogWarning'] as const;
const MAX_TOKENS = 200_000;

type Token = (typeof TOKEN_TYPES)[number];
type Stretch = [from: number, to: number, token: Token];

function durationFrom(text: Bytes, from: number): Stretch {
  return [from, from + (/^[^\s"\])]*/.exec(text.slice(from, from + 40))?.[0].length ?? 0), 'klogSlow'];
}

function slowDurations(text: Bytes, kind: Kind): Stretch[] {
  const latency = kind === Kind.Access && / latency="?/.exec(text);
  if (latency) return [durationFrom(text, latency.index + latency[0].length)];
  if (kind !== Kind.Trace) return [];
  const trace = TraceBlock.of(text);
  const steps = trace.items
    .slice(0, trace.count)
    .filter(({ ms, fieldsTo }) => ms >= SLOW_MS && text[fieldsTo] !== '\n');
  const starts = steps
    .map((item) => item.line + text.slice(item.line, item.line + 4000).search(/\d+ms(?: \([\d:.]+\))?\]*(?:\n|$)/))
    .filter((at, i) => at > steps[i].line);
  return [trace.totalAt, ...starts, trace.endLine < 0 ? -1 : text.indexOf(' [', trace.endLine) + 2]
    .filter((at) => at > 1)
    .map((at) => durationFrom(text, at));
}

function tokensOf(doc: Doc, record: number): (Range & { token: Token })[] {
  const { analysis } = doc;
  const { kind, severity, format } = analysis.incident.records;
  const isSlow = isRequest(kind[record]) && isOverTarget(analysis, analysis.calls.of(record));
  // The grammar knows the severity of klog's header alone.
  const isUncoloured = format[record] !== Format.Klog && severity[record] !== Severity.Info;
  if (!isSlow && !isUncoloured && !analysis.isNoise(record)) return [];
  const placed = doc.place(record);
  const { text } = placed;
  const lineEnd = (text.indexOf('\n') + 1 || text.length + 1) - 1;
  const message = messageStartOf(text);
  const messageEnd = (): number =>
    message + text.slice(message, lineEnd).search(text[message] === '"' ? /(?<=[^\\]") |$/ : /$/);
  const whole: Stretch = analysis.isNoise(record)
    ? [0, lineEnd, 'klogNoise']
    : [message, messageEnd(), severity[record] === Severity.Warning ? 'klogWarning' : 'klogFailure'];
  const stretches = isSlow ? slowDurations(text, kind[record]) : [whole];
  return stretches.map(([from, to, token]) => ({ ...placed.rangeOf(from, to), token }));
}

export function* semanticTokens(doc: Doc, range?: Range): Generator<number, SemanticTokens> {
  const tokens: ReturnType<typeof tokensOf> = [];
  const records = doc.recordsIn(range);
  for (let i = 0; i < records.length && tokens.length < MAX_TOKENS; i++) {
    if (i % 256 === 0) yield i / records.length;
    tokens.push(...tokensOf(doc, records[i]));
  }
  const builder = new SemanticTokensBuilder();
  for (const { start, end, token } of tokens.sort((a, b) => comparePositions(a.start, b.start)))
    if (start.line === end.line && end.character > start.character)
      builder.push(start.line, start.character, end.character - start.character, TOKEN_TYPES.indexOf(token), 0);
  return builder.build();
}
