#!/usr/bin/env node
// Starts the command line, whose modules start the scanner's kernel as they load.
import { setFlagsFromString } from 'node:v8';
import { whyNotRunnable } from './base/host';

// By default the heap may grow to four times what is alive before it is collected.
setFlagsFromString('--heap-growing-percent=50');
// Most runs end before the optimizing compiler has caught up, so it is given less to do for each function.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling');

const problem = whyNotRunnable();
if (problem) {
  process.stderr.write(`klog-lens: ${problem}\n`);
  process.exitCode = 2;
} else void import('./cli/main');
