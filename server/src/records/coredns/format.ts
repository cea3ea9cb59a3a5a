// The queries that CoreDNS could not answer. They have no time of their own.
import type { LineFormat } from '../line-format';
import { Format, Severity } from '../records';

const LEVEL = '[ERROR] ';

export const coreDns: LineFormat = {
  id: Format.CoreDns,
  anchor: String.raw`\[ERROR\] plugin/errors: `,
  read: ({ text }) =>
    text.startsWith(`${LEVEL}plugin/errors: `)
      ? { severity: Severity.Error, site: 'coredns:0', message: [LEVEL.length, text.length] }
      : undefined,
};
