import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { existsSync, readFileSync } from 'node:fs';
import { MistakesError, UnreadableInputError } from '../base/errors';
import { SITE_FILE_NAME, type SiteRules } from '../base/site-rules';
import { api } from '../service/api';
import type { ReadRules } from '../service/operations/rules';
import { type FileState, isUnchanged, statOf } from './file-input';
import { problemOf } from './unpacker';

/** In the local zone, as 2027-06-01. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

async function readSiteFile(path: string, triesExamples: boolean, name = path): Promise<ReadRules> {
  let text;
  try {
    text = legacyHookDecode(readFileSync(path));
  } catch (error) {
    throw new UnreadableInputError(name, problemOf(error));
  }
  return (await api.rules()).readRules({ name, text, today: today() }, triesExamples);
}

/** The rules in the given file, or else in the working folder's. The folders of the logs are not searched. */
export async function siteRulesAt(given: string | undefined, triesExamples = false): Promise<SiteRules | undefined> {
  const path = given ?? SITE_FILE_NAME;
  if (given === undefined && !existsSync(path)) return undefined;
  const { site, mistakes, warnings } = await readSiteFile(path, triesExamples);
  const wrong = [...mistakes, ...warnings.filter(({ isExample }) => isExample)];
  if (wrong.length > 0)
    throw new MistakesError(wrong.slice(0, 20).map(({ line, message }) => `${path}:${line}: ${message}`));
  return site;
}

/** A file of rules that may come, change and go while a server runs. */
export class SiteFileWatch {
  private stats: FileState | undefined;
  private readOn = '';

  constructor(
    private readonly path: string,
    private readonly name: string,
  ) {}

  /** Its rules, if the file has changed since the last call, or the day has, on which an ignore may expire. */
  async changes(): Promise<ReadRules | undefined> {
    const stats = statOf(this.path);
    if (isUnchanged(this.stats, stats) && (!stats || this.readOn === today())) return undefined;
    [this.stats, this.readOn] = [stats, today()];
    const failed = (mistakes: ReadRules['mistakes']): ReadRules => ({ site: undefined, mistakes, warnings: [] });
    if (!stats) return failed([]);
    return readSiteFile(this.path, true, this.name).catch(({ message }: Error) => failed([{ line: 1, message }]));
  }
}
