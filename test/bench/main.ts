// Measures the table of docs/performance.md. Usage: npm run bench [-- --quick], which leaves out the gigabyte.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { verdictOf } from '../../server/src/report/verdict';
import { grow } from '../support/grow.mjs';
import { flatten, line } from '../support/logs';
import { analysisOfParts, drain, partOf, SAMPLE } from '../support/read';
import { startServer, temporaryFolder } from '../support/server';

const TURNS = 7;
const ACCESS_SAMPLE = 'test/samples/recordings/v1.29-mixed-v3.log';
const files = temporaryFolder();
const lnav = which.sync('lnav', { nothrow: true });
const rows = [];

const quantile = (values, share = 0.5) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
const row = (what, figure, target, holds) => rows.push({ what, figure, target, holds: holds ? 'yes' : 'NO' });
const made = (name, bytes, { sample = `${SAMPLE}/apiserver.log`, ...options }) =>
  grow(sample, join(files.folder, name), bytes, options);

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function run(command, ...args) {
  const started = performance.now();
  const { status, stderr } = spawnSync(command, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    env: { ...process.env, HOME: files.folder },
  });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - started, megabytes: Number(stderr) / 1000 };
}

const peakHook = files.write(
  'peak.cjs',
  "process.on('exit', () => console.error(String(process.resourceUsage().maxRSS)))",
);
const report = (file) =>
  run(process.execPath, '--require', peakHook, 'dist/cli.js', 'report', file, '--format', 'json');

/** The two take turns, so that a busy machine slows both. Gives the turn with the median ratio. */
function inTurns(ours, theirs, turns = TURNS) {
  const all = Array.from({ length: turns }, () => {
    const own = ours();
    return { ...own, ratio: own.ms / theirs().ms };
  });
  const { ms, megabytes, ratio } = all.sort((a, b) => a.ratio - b.ratio)[turns >> 1];
  return {
    ratio,
    megabytes,
    text: `${ratio.toFixed(2)} times (${(ms / 1000).toFixed(2)} s), ${megabytes.toFixed(0)} MB`,
  };
}

function commandLine() {
  const onlyTraces = { keep: (record) => record.includes('Trace[') };
  for (const [name, options] of [
    ['traces', onlyTraces],
    ['access lines', { sample: ACCESS_SAMPLE }],
  ]) {
    const plain = made('plain.log', 1e8, options);
    if (lnav) {
      const { ratio, megabytes, text } = inTurns(
        () => report(plain),
        () => run(lnav, '-n', '-c', ';select log_level, count(*) from all_logs group by 1', plain),
      );
      row(`100 MB of ${name}, against lnav`, text, '1, 200 MB', ratio <= 1 && megabytes <= 200);
    }
    const wrappers = {
      'CRI prefix': (text) => text.replace(/^(?=.)/gm, '2025-03-01T10:00:00.123456789Z stderr F '),
      flattened: (text) => `${flatten(text)} `,
    };
    for (const [form, wrap] of Object.entries(wrappers)) {
      const wrapped = made('other.log', 1e8, { ...options, wrap });
      const { ratio, text } = inTurns(
        () => report(wrapped),
        () => report(plain),
      );
      row(`${name}, ${form}, against plain`, text, '2', ratio <= 2);
    }
    if (process.argv.includes('--quick')) continue;
    const huge = made('other.log', 1e9, options);
    const { ratio, megabytes, text } = inTurns(
      () => report(huge),
      () => report(plain),
      3,
    );
    row(`1 GB of ${name}, against 100 MB`, text, '11, 600 MB', ratio <= 11 && megabytes <= 600);
  }
}

/** Each turn has a fresh server, as a user's first log has. */
async function editor() {
  const file = made('ten.log', 1e7, {});
  const text = readFileSync(file, 'utf8');
  const [opens, hovers, references, appends, resends] = [[], [], [], [], []];
  for (let turn = 0; turn < TURNS; turn++) {
    const server = await startServer();
    let doc;
    const openMs = await timed(async () => (doc = await server.open(text)));
    opens.push(openMs / report(file).ms);
    for (let i = 0; i < 100; i++) {
      const position = doc.document.positionAt(text.indexOf('audit-id:', (i * 7_368_787) % (text.length - 1e5)) + 12);
      hovers.push(await timed(() => doc.ask('hover', { position: { line: position.line, character: 52 } })));
      references.push(await timed(() => doc.ask('references', { position, context: {} })));
    }
    const header = text.slice(text.lastIndexOf('\nI') + 1).slice(0, 30);
    const slowCall = `httplog.go:1] "HTTP" verb="GET" URI="/api" latency="2s" resp=200`;
    for (let i = 0; i < 18; i++) {
      const end = { line: doc.document.lineCount - 1 + i, character: 0 };
      const change = { range: { start: end, end }, text: `${header}${i % 2 ? slowCall : 'x.go:1] appended'}\n` };
      const ms = await timed(() => Promise.all([doc.analysed(), doc.change(change)]));
      (i % 2 ? resends : appends).push(ms / openMs);
    }
    server.stop();
  }
  row(
    '10 MB from open to diagnostics, against report',
    `${quantile(opens).toFixed(2)} times`,
    '3',
    quantile(opens) <= 3,
  );
  for (const [name, times] of Object.entries({ hover: hovers, references }))
    row(`${name}, 95th percentile`, `${quantile(times, 0.95).toFixed(1)} ms`, '10 ms', quantile(times, 0.95) < 10);
  for (const [what, shares] of Object.entries({ 'an ordinary line': appends, 'a slow call': resends }))
    row(
      `${what} appended to 10 MB, until diagnostics`,
      `${(quantile(shares) * 100).toFixed(1)}%`,
      '5%',
      quantile(shares) < 0.05,
    );
}

async function append() {
  const bytes = readFileSync(made('plain.log', 1e8, {}));
  let part, analysis;
  const firstMs = await timed(() => verdictOf((analysis = analysisOfParts([(part = partOf(bytes))]))));
  const times = [];
  for (let i = 0; i < 15; i++) {
    part.source.append(
      `${bytes.toString('latin1', bytes.lastIndexOf('\nI') + 1).slice(0, 30)}${line(0, 'appended').slice(30)}\n`,
    );
    times.push(
      await timed(() => {
        while (part.step());
        verdictOf(drain(analysis.update()));
      }),
    );
  }
  row(
    'a line appended to 100 MB, until the verdict',
    `${((quantile(times) / firstMs) * 100).toFixed(1)}%`,
    '5%',
    quantile(times) / firstMs < 0.05,
  );
}

async function main() {
  // First, while this process is small: on Linux a child's peak memory starts from its parent's.
  commandLine();
  await editor();
  await append();
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}${lnav ? '' : '; lnav is not on PATH'}`);
  console.table(rows);
}

void main().finally(files.remove);
