// Calico's form of logrus: `2026-01-02 10:00:01.500 [WARNING][9] startup.go 187: …`.
import {
  severityOfLevel,
  siteOfCaller,
  UNKNOWN_SITE,
  type Entry,
  type LineFormat,
  type LineText,
} from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = String.raw`(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) \[([A-Z]{4,7})\]\[\d{1,9}\] (\S{1,200}) (\d{1,7}): `;
const START = new RegExp(`^${HEADER}`);

function read({ text }: LineText): Entry | undefined {
  const found = START.exec(text);
  const stamp = found && readStamp(found[1]);
  if (!stamp) return undefined;
  const [header, , level, file, line] = found;
  return {
    stamp,
    severity: severityOfLevel(level),
    site: siteOfCaller(`${file}:${line}`, UNKNOWN_SITE),
    message: [header.length, text.length],
  };
}

export const calico: LineFormat = { id: Format.Calico, anchor: HEADER, read };
