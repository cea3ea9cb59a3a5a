// Text for people, in a form that both a terminal and Markdown can be given.

import { printable } from './words';

export type Style = 'error' | 'warning' | 'info' | 'good' | 'strong' | 'faint' | 'command';

/** Makes log text inert in Markdown, where it could otherwise become a link, an image, HTML or a mention. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replaceAll('\n', ' ')
    .replace(/[\\`*_{}[\]<>#+!|~&$@]|:(?=\/\/)|(?<=\bwww)\.|^[-=]/g, '\\$&');
}

/** At least so many backticks, and more than any run of them in the text. */
export function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

function fenced(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** Whether a check is a link, as to a runbook. */
export function isAddress(text: string): boolean {
  return /^https?:\/\/[^\s<>"`]+$/.test(text);
}

/** Splits a check at the `backticks` around its commands. */
export function withCommands<T>(text: string, ofWords: (words: string) => T, ofCommand: (command: string) => T): T[] {
  return text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 === 0 ? ofWords(part) : ofCommand(part)));
}

/** How paragraphs are written. Each function takes plain text. */
export interface Markup {
  text: (text: string) => string;
  strong: (text: string) => string;
  /** Text in which commands stand in `backticks`. */
  marked: (text: string) => string;
  block: (text: string) => string;
  link: (title: string, url: string) => string;
}

export const MARKDOWN: Markup = {
  text: escapeMarkdown,
  strong: (text) => `**${escapeMarkdown(text)}**`,
  marked: (text) =>
    isAddress(text) ? `<${text}>` : withCommands(text, escapeMarkdown, (command) => `\`${command}\``).join(''),
  block: fenced,
  link: (title, url) => `[${escapeMarkdown(title)}](${url})`,
};

export const PLAIN_TEXT: Markup = {
  text: String,
  strong: String,
  marked: String,
  block: String,
  link: (title, url) => `${title}: ${url}`,
};

/** Pads cells into columns. Those named in `right` are aligned to the right. */
export function tableLines(cells: readonly (readonly string[])[], right: readonly number[] = []): string[] {
  const rows = cells.map((row) => row.map(printable));
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, i) => Math.max(cell.length, most[i] ?? 0)), []);
  return rows.map((row) =>
    row
      .map((cell, i) => (right.includes(i) ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join('  ')
      .trimEnd(),
  );
}

/** Text from a log may hold anything, so controls are made visible, and only the wrapping breaks a line. */
export function wrapped(text: string, width: number): string[] {
  const lines = [''];
  // A number stays with its unit.
  for (const word of printable(text)
    .replaceAll('\n', ' ')
    .split(/(?<!\d) | (?!(?:[mµ]?s|min|h)\b)/)) {
    const last = lines[lines.length - 1];
    if (last && last.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
  }
  return lines;
}
