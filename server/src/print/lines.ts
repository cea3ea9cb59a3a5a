// Puts a page of text together from parts, of which any may be left out.

/** Lines, nested to any depth. What is not a string is left out, so a line can be written as `isDue && text`. */
export type Lines = string | false | null | undefined | readonly Lines[];

export function linesOf(...parts: Lines[]): string[] {
  return (parts as unknown[]).flat(Infinity).filter((line) => typeof line === 'string');
}

/** Blocks of lines, with an empty line between them. An empty block is left out. */
export function page(...blocks: Lines[]): string {
  const texts = blocks.map((block) => linesOf(block).join('\n'));
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
