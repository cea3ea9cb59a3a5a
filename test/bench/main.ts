// Measures the tables of docs/performance.md. Usage: npm run bench [-- --quick], which leaves out the gigabyte.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import { Analysis } from '../../server/src/analysis/analysis';
import { assemble } from '../../server/src/incident/assemble';
import { judge } from '../../server/src/report/verdict';
import { line } from '../support/logs';
import { analysisOfParts, drain, partOf, SAMPLE, verdictOf } from '../support/read';
import { startServer, temporaryFolder } from '../support/server';
import { timeRequests } from './requests';
import { auditLog, CROWDED, manyPods, OTHER_FORMS, PLAIN, podFolders, siteRules } from './inputs';

const TURNS = 5;
const MAX_MEGABYTES = 200;
const files = temporaryFolder();
const [lnav, duckdb] = ['lnav', 'duckdb'].map((name) => which.sync(name, { nothrow: true }));
const rows = [];

const quantile = (values, share = 0.5) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
const row = (what, figure, target, holds) => rows.push({ what, figure, target, holds: holds ? 'yes' : 'NO' });
const sizeOf = (path) =>
  statSync(path).isFile()
    ? statSync(path).size
    : readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0);

function made(name, write, bytes) {
  rmSync(join(files.folder, name), { recursive: true, force: true });
  return write(join(files.folder, name), bytes);
}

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
const klogLens = (...args) => run(process.execPath, '--require', peakHook, 'dist/cli.js', ...args);
const report = (file) => klogLens('report', file, '--format', 'json');

/** The two take turns, so that a busy machine slows both. The turn with the median ratio counts. */
function race(what, ours, theirs, limit, { scale = 1, maxMegabytes = MAX_MEGABYTES, turns = TURNS } = {}) {
  const all = Array.from({ length: turns }, () => {
    const own = ours();
    return { ...own, ratio: own.ms / (theirs().ms * scale) };
  });
  const { ms, megabytes, ratio } = all.sort((a, b) => a.ratio - b.ratio)[turns >> 1];
  const figure = `${ratio.toFixed(2)} times (${(ms / 1000).toFixed(2)} s), ${megabytes.toFixed(0)} MB`;
  row(what, figure, `${limit}, ${maxMegabytes} MB`, ratio <= limit && megabytes <= maxMegabytes);
}

/** `limits` are against lnav without and with failures, and against DuckDB. */
function againstPeers(size, bytes, limits, options = {}) {
  for (const [name, write] of lnav ? Object.entries(PLAIN) : []) {
    const file = made('plain.log', write, bytes);
    const count = () => run(lnav, '-n', '-c', ';select log_level, count(*) from all_logs group by 1', file);
    race(
      `${size} of ${name}, against lnav`,
      () => report(file),
      count,
      limits[name.includes('failures') ? 1 : 0],
      options,
    );
  }
  if (!duckdb) return;
  const file = made('other.log', auditLog, bytes);
  const query = `select "user".username, verb, count(*),
      quantile_disc(stageTimestamp::timestamp - requestReceivedTimestamp::timestamp, [0.5, 0.99])
    from read_ndjson('${file}') where stage = 'ResponseComplete' group by all`;
  for (const [command, ...flags] of [['report'], ['stats', '--by', 'user,verb']])
    race(
      `${command} on ${size} of audit log, against DuckDB`,
      () => klogLens(command, file, ...flags, '--format', 'json'),
      () => run(duckdb, '-c', query),
      limits[2],
      options,
    );
}

function againstPlain() {
  const plain = made('plain.log', PLAIN['mostly traces'], 1e8);
  const usual = () => report(plain);
  for (const [name, write] of Object.entries(OTHER_FORMS)) {
    const path = made('other.log', write, 1e8);
    race(`${name}, against as much plain klog`, () => report(path), usual, 2, { scale: sizeOf(path) / sizeOf(plain) });
  }
  const pods = made('other.log', manyPods, 14e6);
  race('14 MB of 5,000 pods, against 100 MB of one', () => report(pods), usual, 2);
  for (const format of ['json', 'perfetto'])
    race(`traces --format ${format}, against report`, () => klogLens('traces', plain, '--format', format), usual, 5);
  const rules = files.write('rules.yaml', siteRules(20));
  const withRules = () => klogLens('report', plain, '--rules', rules, '--format', 'json');
  race("twenty of a site's rules, against none", withRules, usual, 1.25);
  const [few, many] = [1000, 10_000].map((count) => made(`pods-${count}`, podFolders, count));
  race(
    '10,000 files of as many pods, against 1,000',
    () => report(many),
    () => report(few),
    12,
    { maxMegabytes: 400, turns: 3 },
  );
}

/** Inputs with very many of something, against as many bytes of one plain log. */
function crowded() {
  const plain = made('plain.log', PLAIN['mostly traces'], 1e8);
  for (const [what, [write, command, ...flags]] of Object.entries(CROWDED)) {
    const path = made('other.log', write, 1e8);
    race(
      what,
      () => klogLens(command, ...flags, path, '--format', 'json'),
      () => report(plain),
      10,
      { scale: sizeOf(path) / sizeOf(plain), maxMegabytes: 300, turns: 1 },
    );
  }
}

/** Each turn has a fresh server, as a user's first log has. */
async function editor() {
  const file = made('ten.log', PLAIN['traces and failures'], 1e7);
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

/** No request should take much longer than reading its input did. */
async function views() {
  const inputs = {
    'the sample': () => resolve(SAMPLE),
    '100 MB of traces and failures': () => made('plain.log', PLAIN['traces and failures'], 1e8),
    "100 MB of etcd's JSON": () => made('other.log', OTHER_FORMS["etcd's JSON"], 1e8),
    '100 MB of audit log': () => made('other.log', auditLog, 1e8),
    'a bundle of 100 files': () => made('other.log', OTHER_FORMS['a bundle of 100 files'], 1e8),
    '10,000 files': () => made('pods-10000', podFolders, 10_000),
  };
  for (const [what, write] of Object.entries(inputs)) {
    const { open, ...others } = await timeRequests(write());
    const slowest = Object.entries(others).sort((a, b) => b[1] - a[1]);
    const figures = [['open', open], ...slowest.slice(0, 3)].map(([name, ms]) => `${name} ${ms.toFixed(0)} ms`);
    row(`the editor on ${what}`, figures.join(', '), 'twice the opening', slowest[0][1] <= 2 * open);
  }
}

/** Runs work to its end. Returns its longest step, which is how long it would keep the server from answering. */
function longestStepOf(work) {
  for (let longest = 0; ;) {
    const started = performance.now();
    const { done, value } = work.next();
    longest = Math.max(longest, performance.now() - started);
    if (done) return [longest, value];
  }
}

async function append(what, contents) {
  const bytes = contents[0];
  let parts, analysis;
  const firstMs = await timed(() => {
    parts = contents.map((content, i) => partOf(content, `${i}.log`));
    verdictOf((analysis = analysisOfParts(parts)));
  });
  const times = [];
  const header = bytes.toString('latin1', bytes.lastIndexOf('\nI') + 1).slice(0, 30);
  for (let i = 0; i < 15; i++) {
    parts[0].bytes.append(`${header}${line(0, 'appended').slice(30)}\n`);
    times.push(
      await timed(() => {
        while (parts[0].step());
        const incident = drain(assemble(parts, [], undefined, analysis.incident));
        if (!incident.continues(analysis.incident)) analysis = new Analysis(incident, analysis.settings);
        verdictOf(drain(analysis.update()));
      }),
    );
  }
  const share = quantile(times) / firstMs;
  row(
    `a line appended to ${what}, until the verdict`,
    `${(share * 100).toFixed(1)}% (${quantile(times).toFixed(0)} ms)`,
    '10%',
    share < 0.1,
  );
  if (parts.length === 1) return;
  const [mergeMs, incident] = longestStepOf(assemble(parts, [], undefined));
  const [analysisMs, fresh] = longestStepOf(new Analysis(incident, analysis.settings).update());
  const ms = Math.max(mergeMs, analysisMs, longestStepOf(judge(fresh))[0]);
  row(`the longest step in merging and judging ${what}`, `${ms.toFixed(0)} ms`, '100 ms', ms < 100);
}

async function main() {
  // First, while this process is small: on Linux a child's peak memory starts from its parent's.
  againstPeers('100 MB', 1e8, [1.25, 1.45, 1.7]);
  if (!process.argv.includes('--quick')) againstPeers('1 GB', 1e9, [0.5, 0.65, 1.7], { maxMegabytes: 450, turns: 3 });
  againstPlain();
  crowded();
  await editor();
  await views();
  await append('100 MB', [readFileSync(made('plain.log', PLAIN['traces and failures'], 1e8))]);
  const bundle = made('other.log', OTHER_FORMS['a bundle of 100 files'], 1e8);
  await append(
    '100 files',
    readdirSync(bundle)
      .reverse()
      .map((name) => readFileSync(join(bundle, name))),
  );
  const missing = Object.entries({ lnav, duckdb }).flatMap(([name, path]) => (path ? [] : `; ${name} is not on PATH`));
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}${missing.join('')}`);
  console.table(rows);
}

void main().finally(files.remove);
