#!/usr/bin/env node
// Starts the command line.
import { runCommandLine } from './main';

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

if (process.execArgv.includes(WITHOUT_RESERVE) || canStartKernel()) void runCommandLine();
else startAgain();
