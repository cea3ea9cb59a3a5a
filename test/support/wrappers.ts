// The ways in which a log is wrapped on its way to the user. Each takes lines and gives lines.

const STAMP = '2026-12-25T16:24:21.123456789Z';
const each = (wrap) => (lines) => lines.map(wrap);
const pieces = (text, size) => text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [''];

export const PREFIXES = {
  journald: each((line, i) => `Dec 25 16:${String(10 + (i % 50))}:21 node-1 kube-apiserver[812]: ${line}`),
  cri: each((line) => `${STAMP} stderr F ${line}`),
  criInParts: (lines) =>
    lines.flatMap((line) =>
      pieces(line, 300).map((part, i, all) => `${STAMP} stderr ${i + 1 < all.length ? 'P' : 'F'} ${part}`),
    ),
  kubectl: each((line) => `[pod/kube-apiserver-a/kube-apiserver] ${STAMP} ${line}`),
  compose: each((line) => `apiserver-1  | ${line}`),
  stern: each((line) => `\x1b[32mkube-apiserver-a\x1b[0m \x1b[36mapiserver\x1b[0m ${line}`),
  grep: each((line, i) => `logs/apiserver.log:${i + 1}:${line}`),
  indent: each((line) => `    ${line}`),
  quote: each((line) => `> ${line}`),
};

export const PAYLOADS = {
  docker: each((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: STAMP })),
  // journalctl does not fix the order of its keys.
  journal: each((line, i) => {
    const members = [
      ['__REALTIME_TIMESTAMP', '1798215861123456'],
      ['_HOSTNAME', 'cp1'],
      ['_PID', '812'],
      ['MESSAGE', line],
    ];
    return JSON.stringify(Object.fromEntries([...members.slice(i % 4), ...members.slice(0, i % 4)]));
  }),
  loki: each((line) => JSON.stringify({ labels: { pod: 'kube-apiserver-a' }, line, timestamp: STAMP })),
  logfmt: each((line) => `time="${STAMP}" level=info msg=${JSON.stringify(line)} component=kube-apiserver`),
};

/** These make a whole file. */
export const ENDINGS = {
  plain: (lines) => `${lines.join('\n')}\n`,
  unterminated: (lines) => lines.join('\n'),
  crlf: (lines) => `${lines.join('\r\n')}\r\n`,
  cr: (lines) => `${lines.join('\r')}\r`,
  csv: (lines) => `timestamp,message\n${lines.map((line) => `${STAMP},"${line.replaceAll('"', '""')}"\n`).join('')}`,
  document: (lines) => JSON.stringify({ events: lines.map((message) => ({ timestamp: 1, message })) }, null, 2),
};
