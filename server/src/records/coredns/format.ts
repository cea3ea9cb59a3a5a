// CoreDNS: a level in brackets, and then a plugin's name or a query. Its lines have no time of their own.
import { headerReader, severityOfLevel, type LineFormat } from '../line-format';
import { Format } from '../records';

const HEADER = String.raw`\[(INFO|WARNING|ERROR)\] (?=plugin/\w+: |SIGTERM: Shutting down|No files matching import glob|[\da-f.:[\]]{3,50} - \d+ ")`;

const read = headerReader(HEADER, ({ 1: level }, message) => ({
  severity: severityOfLevel(level),
  site: 'coredns:0',
  message,
}));

export const coreDns: LineFormat = { id: Format.CoreDns, anchor: HEADER, read };
