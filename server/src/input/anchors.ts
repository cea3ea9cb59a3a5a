// An anchor is the text by which a record's first line is known. Every wrapper is found from what surrounds one.
import type { Bytes } from './source';

/** A quote as it stands inside any number of payloads, which escape or double it. */
export const QUOTE = String.raw`["\\]{1,16}`;

/** What `records/` tells of the line formats. Each search gives an index, or -1. */
export interface Anchors {
  /** The first klog header or line of a Trace block. */
  findKlog(text: Bytes): number;
  /** All klog headers. */
  headersIn(text: Bytes): number[];
  isKlogAt(text: Bytes, at: number): boolean;
  /** The first anchor of any other format, from `from` on. */
  findOther(line: Bytes, from?: number): number;
  /** Whether a JSON object is a record that can be no wrapper, with its keys in whatever order. */
  isRecord(object: Bytes): boolean;
  /** The first key that only a JSON record has. It finds the records of a document that is laid out in lines. */
  findKey(text: Bytes): number;
}

/** Whether `\n` stands for the breaks between this line's records, with no double quotes around them. */
export function hasEscapedBreaks(line: Bytes, anchors: Anchors): boolean {
  let at = line.indexOf('\\n');
  while (at >= 0 && !anchors.isKlogAt(line, at + 2)) at = line.indexOf('\\n', at + 1);
  return at >= 0 && (line.slice(0, at).match(/(?<!\\)"/g)?.length ?? 0) % 2 === 0;
}

export function earliest(...indexes: number[]): number {
  return indexes.reduce((first, at) => (at >= 0 && (first < 0 || at < first) ? at : first), -1);
}

/** The index of the first sign of a record in any form, or -1. */
export function findRecord(text: Bytes, anchors: Anchors): number {
  return earliest(anchors.findKlog(text), anchors.findOther(text), anchors.findKey(text));
}
