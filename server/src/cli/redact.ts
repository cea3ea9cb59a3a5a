import { createWriteStream, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { UsageError } from '../base/errors';
import { tableLines, wrapped } from '../base/text';
import { clip, counted, formatCount } from '../base/words';
import { statOf } from '../disk/file-input';
import { page } from '../print/lines';
import { api } from '../service/api';
import type { Redaction } from '../service/operations/redact';
import type { AnalysisResult } from '../service/result';
import { STANDARD_INPUT_NAME, analyse } from './inputs';
import { print, screen } from './output';

const CANNOT_KNOW =
  'It cannot know a secret with no telling name or shape, a name that appears only in free text or is split over two lines, ' +
  'or which namespaces, pods and images say too much. Read the copy before you publish it.';

/** A file's path in the copy. It starts at the last part of the path that was given, and an archive becomes a folder. */
function placeOf(name: string, paths: readonly string[]): string {
  if (name.startsWith(STANDARD_INPUT_NAME))
    return name.replace(STANDARD_INPUT_NAME, 'input').replace(/^input$/, 'input.log');
  const root =
    paths.map((path) => resolve(path)).find((path) => `${resolve(name)}${sep}`.startsWith(join(path, sep))) ?? name;
  return join(basename(root), relative(root, name))
    .replaceAll(sep, '/')
    .replace(/(?:\.(?:tar|t?gz|t?xz|t?zst|zip))+(?=\/)|\.(?:xz|zst)$/g, '');
}

/** Each file with its path in the copy. */
function* placed({ files, renamed }: Redaction, paths: readonly string[]): Generator<[Redaction['files'][0], string]> {
  const taken = new Set<string>();
  for (const file of files) {
    const wanted = renamed(placeOf(file.name, paths));
    const place = taken.has(wanted.toLowerCase()) ? join(String(taken.size), wanted) : wanted;
    taken.add(place.toLowerCase());
    yield [file, place];
  }
}

/** Gives an answer the stand-ins and paths that `redact` gives the same logs. That takes making the copy, which is not kept. */
export async function redactorOf(result: AnalysisResult, paths: readonly string[]): Promise<<T>(answer: T) => T> {
  const redaction = await api.redact({}, result);
  const places = new Map<string, string>();
  for (const [file, place] of placed(redaction, paths)) {
    places.set(file.name, place);
    for (const piece of file.text()) void piece;
  }
  for (const { name } of redaction.leftOut)
    places.set(name, places.get(name) ?? redaction.renamed(placeOf(name, paths)));
  return (answer) => redaction.answer(answer, places);
}

export async function writeRedacted(paths: string[], output: string): Promise<void> {
  if (statOf(output) && (!statOf(output)?.isDirectory || readdirSync(output).length > 0))
    throw new UsageError(
      `${output}: it is there already and is not an empty folder, and nothing is overwritten; give a new one`,
    );
  const redaction = await api.redact({}, await analyse(paths, {}));
  const { files, leftOut, counts } = redaction;
  for (const [file, place] of placed(redaction, paths)) {
    // Joined to a root first, no `..` can lead out.
    const path = join(output, join(sep, place));
    mkdirSync(dirname(path), { recursive: true });
    const written = createWriteStream(path, { flags: 'wx' });
    const buffers = function* (): Generator<Buffer> {
      for (const piece of file.text()) yield Buffer.from(piece, 'latin1');
    };
    await (path.endsWith('.gz') ? pipeline(buffers, createGzip(), written) : pipeline(buffers, written));
  }
  const rows = counts().map(({ kind, count, distinct }) => [
    `  ${kind}`,
    formatCount(count),
    distinct === null ? 'removed' : `replaced, ${formatCount(distinct)} different`,
  ]);
  const problems = leftOut.map(({ name, problem }) => `  ${clip(name, 300)}: ${clip(problem, 300)}`);
  await print(
    page(
      `Wrote ${counted(files.length, 'file')} to ${clip(output, 300)}.`,
      rows.length > 0 ? tableLines(rows, [1]) : 'Nothing had to be replaced.',
      problems.length > 0 && ['Left out, or not whole:', problems],
      wrapped(CANNOT_KNOW, Math.min(120, screen().columns)),
    ),
  );
}
