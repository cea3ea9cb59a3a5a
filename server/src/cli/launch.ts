#!/usr/bin/env node
// Starts the command line. Most runs are over in under a second, and much of that would go into compiling.
import { existsSync, readFileSync } from 'node:fs';
import { wrap } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** With this, WebAssembly checks its bounds itself, and does not reserve the 10 GB of addresses that `ulimit -v` can forbid. */
const WITHOUT_RESERVE = '--disable-wasm-trap-handler';

function canStartKernel(): boolean {
  try {
    return new WebAssembly.Memory({ initial: 1 }).buffer.byteLength > 0;
  } catch {
    return false;
  }
}

function startAgain(): void {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status } = spawnSync(process.execPath, [WITHOUT_RESERVE, ...process.argv.slice(1)], { stdio: 'inherit' });
  process.exitCode = status ?? 2;
}

/** Little is left to collect, and the columns lie outside the heap. Helper threads and marking in steps cost more than they save. */
const COLLECTOR_FLAGS = '--no-parallel-scavenge --no-incremental-marking';
/** V8 prints an error for a flag that it lacks, so these are only such as Node 20 to 24 all have. */
const COMPILER_FLAGS = [
  // Skip the interpreter. Do not add --no-regexp-tier-up: V8 then crashes on a regular expression that has already run.
  '--always-sparkplug',
  // Optimise smaller units, which are ready sooner.
  '--max-inlined-bytecode-size=300 --max-inlined-bytecode-size-cumulative=500 --no-turbo-loop-peeling',
  // One method serves more than the usual four kinds of table.
  '--max-valid-polymorphic-map-count=10',
].join(' ');

function start(): void {
  const filename = join(__dirname, 'main.js');
  /** Bytecode from the build, for the Node that ran it. */
  const cache = join(__dirname, `${process.version}-${process.platform}-${process.arch}.cache`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const main = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
  // Flags come after the bytecode, which is ignored if it was made under others, and before the collector first runs.
  const isShort = process.argv[2] !== 'lsp';
  if (isShort) setFlagsFromString(COLLECTOR_FLAGS);
  (main.runInThisContext() as (...scope: unknown[]) => void)(exports, require, module, filename);
  if (isShort) setFlagsFromString(COMPILER_FLAGS);
}

if (process.execArgv.includes(WITHOUT_RESERVE) || canStartKernel()) start();
else startAgain();
