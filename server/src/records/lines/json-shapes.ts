// Remembers what the JSON lines that have one set of keys were found to be: records, or wrappers around a line.
import type { Anchors } from '../../input/anchors';
import { findLineStart, MESSAGE_KEY } from '../../input/line-start';
import { knownPayloadIn, streamNameIn } from '../../input/payload';
import type { Bytes } from '../../input/source';
import { streamKeysIn } from '../../input/stream-keys';
import { fields, type Path } from '../bindings/fields';
import { HashCache } from '../bindings/hash-cache';
import { kernel, textAt } from '../bindings/kernel';

function pathsWhere(isWanted: (key: Bytes) => boolean): Path[] {
  const members = Array.from({ length: fields.count }, (_, member) => member);
  return members.filter((member) => isWanted(fields.keyOf(member))).map((member) => fields.pathOf(member));
}

/** Its methods look at the object that `fields` has just read. */
export class JsonShape {
  /** Where such a line was seen to hold a line. */
  payload: { path: Path; opener: Bytes } | undefined;
  /** It is Docker's or the journal's, whatever it holds. */
  readonly isKnownWrapper: boolean;
  /** It begins as a format's line does, and is a wrapper only if its message is a whole line. */
  readonly isAnchored: boolean;
  private readonly isAlwaysRecord: boolean;
  private readonly messagePaths: Path[];
  private readonly streamPaths: Path[];
  /** By the values at those paths. */
  private verdicts: HashCache<boolean> | undefined;
  private streamNames: HashCache<Bytes> | undefined;

  constructor(
    object: Bytes,
    private readonly anchors: Anchors,
  ) {
    this.isKnownWrapper = knownPayloadIn(object) !== undefined;
    this.isAlwaysRecord = !this.isKnownWrapper && anchors.isRecord(object);
    this.isAnchored = !this.isAlwaysRecord && anchors.findOther(object) === 0;
    this.messagePaths = this.isAnchored ? pathsWhere((key) => key === 'level' || MESSAGE_KEY.test(key)) : [];
    this.streamPaths =
      this.isAlwaysRecord || this.isAnchored ? [] : pathsWhere((key) => streamKeysIn(`"${key}":"x"`).length > 0);
  }

  isRecord(from: number, to: number): boolean {
    if (!this.isAnchored) return this.isAlwaysRecord;
    const verdicts = (this.verdicts ??= new HashCache());
    let hash = 0;
    for (const path of this.messagePaths)
      hash = kernel.hashBesideVariables(fields.from(fields.find(path)), fields.to(fields.find(path)), hash);
    const known = verdicts.get(hash);
    if (known !== undefined) return known;
    const { start, kind } = findLineStart(textAt(from, to), this.anchors, { opener: undefined, keys: '' });
    return verdicts.set(hash, start === 0 && kind === 'other');
  }

  get streamName(): Bytes {
    const names = (this.streamNames ??= new HashCache());
    let hash = 0;
    for (const path of this.streamPaths) hash = fields.hashOf(fields.find(path), hash);
    const known = names.get(hash);
    return known ?? names.set(hash, streamNameIn(`{${this.streamPaths.map(pairAt).join()}`));
  }

  /** Remembers which member holds the payload at `from`, unless the stream's name depends on more than the members. */
  learn(from: number, opener: Bytes, streamName: Bytes): void {
    for (let member = 0; member < fields.count; member++)
      if (fields.from(member) === from && this.streamName === streamName)
        this.payload = { path: fields.pathOf(member), opener };
  }
}

function pairAt(path: Path): Bytes {
  const member = fields.find(path);
  const [key, value] = [fields.keyOf(member), fields.raw(member)];
  return fields.isQuoted(member) ? `"${key}":"${value}"` : /^(?:pod|container)$/.test(key) ? `"${key}":${value}` : '';
}

export class JsonShapes {
  private readonly known = new HashCache<JsonShape>();

  constructor(private readonly anchors: Anchors) {}

  /** Reads the line into `fields`. Undefined unless it is one whole object, which a comma may follow. */
  of(from: number, to: number): JsonShape | undefined {
    const { end, keysHash } = fields.readJson(from, to);
    if (end < to - 1) return undefined;
    return this.known.get(keysHash) ?? this.known.set(keysHash, new JsonShape(textAt(from, to), this.anchors));
  }
}
