// Calico's form of logrus: `2026-01-02 10:00:01.500 [WARNING][9] startup.go 187: …`.
import { headerReader, severityOfLevel, siteOfCaller, UNKNOWN_SITE, type LineFormat } from '../line-format';
import { Format } from '../records';
import { readStamp } from '../stamp';

const HEADER = String.raw`(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) \[([A-Z]{4,7})\]\[\d{1,9}\] (\S{1,200}) (\d{1,7}): `;

const read = headerReader(HEADER, ({ 1: time, 2: level, 3: file, 4: line }, message) => {
  const stamp = readStamp(time);
  const site = siteOfCaller(`${file}:${line}`, UNKNOWN_SITE);
  return stamp && { stamp, severity: severityOfLevel(level), site, message };
});

export const calico: LineFormat = { id: Format.Calico, anchor: HEADER, read };
