// Cuts the lists of a dump into objects. kubectl indents them regularly, so their lines show where each begins and ends.
import { CORE_SCHEMA, load } from 'js-yaml';
import { Char } from '../../input/char';
import { MAX_RECORD_BYTES } from '../../input/limits';
import { Raw, type Mapped } from '../../input/mapped';
import { toText, type Bytes } from '../../input/source';
import { codes, textAt } from '../bindings/kernel';
import type { Buffered } from '../lines/buffered';
import type { DumpState, Fact } from './facts';
import { factsOf, mayHaveFacts } from './objects';

const JSON_LIST = /^( {2,4})"[iI]tems": \[$/;
const JSON_OBJECT = /^ {2,4}"kind": "(?:Node|Pod)",$/;
/** A support bundle, and `jq .items`, give the items without their list. */
const ARRAY_ITEM_KEY = '    "metadata": {';
const YAML_OBJECT = /^kind: (?:Node|Pod)$/;
const YAML_KEY = /^(?:metadata|spec|status):$/;

type Shape = { syntax: 'json'; indent: Bytes } | { syntax: 'yaml'; isList: boolean };

export interface FactSink {
  fact(fact: Fact, line: Mapped): void;
  /** An object could not be parsed. */
  broken(offset: number): void;
}

export class ListReader {
  private shape: Shape | undefined;
  private lines: Bytes[] = [];
  private offsets: number[] = [];
  private size = 0;
  /** The last short line outside any object. */
  private previous: Bytes = '';

  constructor(
    private readonly state: DumpState,
    private readonly sink: FactSink,
  ) {}

  get isOpen(): boolean {
    return this.shape !== undefined;
  }

  /** Whether the line belongs to a dump's objects. */
  takes(chunk: Buffered, from: number, end: number): boolean {
    const to = codes[end - 1] === Char.Return && end > from ? end - 1 : end;
    const { shape } = this;
    if (!shape) return to - from < 24 && this.opens(textAt(from, to), chunk.toSource(from));
    const line = textAt(from, to);
    if (shape.syntax === 'json') {
      if (!line.startsWith(`${shape.indent} `) && !line.startsWith(`${shape.indent}}`) && line !== `${shape.indent}{`)
        return this.close();
      this.add(line, chunk.toSource(from));
      if (line.startsWith(`${shape.indent}}`)) this.finish();
      return true;
    }
    const startsItem = shape.isList ? line.startsWith('- ') : YAML_KEY.test(line);
    if (!startsItem && line !== '' && line[0] !== ' ') return this.close();
    if (startsItem && shape.isList) this.finish();
    this.add(line, chunk.toSource(from));
    return true;
  }

  close(): false {
    this.finish();
    this.shape = undefined;
    return false;
  }

  private opens(line: Bytes, offset: number): boolean {
    const indent = JSON_LIST.exec(line)?.[1];
    if (indent) this.shape = { syntax: 'json', indent: indent + indent };
    else if (JSON_OBJECT.test(line))
      [this.shape, this.lines, this.offsets] = [{ syntax: 'json', indent: '' }, ['{'], [0]];
    else if (line === ARRAY_ITEM_KEY && this.previous === '  {')
      [this.shape, this.lines, this.offsets] = [{ syntax: 'json', indent: '  ' }, ['{', line], [0, offset]];
    else if (line === 'items:' || YAML_OBJECT.test(line)) this.shape = { syntax: 'yaml', isList: line === 'items:' };
    this.previous = line;
    return this.isOpen;
  }

  private add(line: Bytes, offset: number): void {
    if ((this.size += line.length) > MAX_RECORD_BYTES) return;
    this.lines.push(line);
    this.offsets.push(offset);
  }

  private finish(): void {
    const { lines, offsets } = this;
    [this.lines, this.offsets, this.size] = [[], [], 0];
    const text = toText(lines.join('\n'));
    if (!mayHaveFacts(text)) return;
    const first = lines[0] === '{' ? 1 : 0;
    const { shape } = this;
    let object: unknown;
    try {
      object = shape?.syntax === 'json' ? JSON.parse(text.replace(/,$/, '')) : load(text, { schema: CORE_SCHEMA });
    } catch {
      return this.sink.broken(offsets[first]);
    }
    const isOfWholeList = shape?.syntax === 'json' ? shape.indent !== '' : shape?.isList;
    const taken = new Set<number>();
    // An item of a YAML list is parsed as a list of one.
    for (const fact of factsOf([object].flat()[0], this.state)) {
      let found = first;
      for (const [i, step] of fact.path.entries()) {
        const isFree = (at: number): boolean => i + 1 < fact.path.length || !taken.has(at);
        const next = lines.findIndex((line, at) => at >= found && line.includes(step) && isFree(at));
        if (next >= 0) found = next;
      }
      taken.add(found);
      const indent = lines[found].search(/\S|$/);
      this.sink.fact({ ...fact, isOfWholeList }, new Raw(lines[found].slice(indent), offsets[found] + indent));
    }
  }
}
