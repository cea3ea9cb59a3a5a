#!/usr/bin/env node
// Starts the command line. Most runs are over in under a second, and much of that would go into compiling.
import { existsSync, readFileSync } from 'node:fs';
import { wrap } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const filename = join(__dirname, 'main.js');
/** Bytecode from the build, for the Node that ran it. */
const cache = join(__dirname, `${process.version}-${process.platform}-${process.arch}.cache`);
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const main = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
(main.runInThisContext() as (...scope: unknown[]) => void)(exports, require, module, filename);

// These come last, since bytecode that was made under other flags is ignored.
// Skip the interpreter, and optimise smaller units, which are ready sooner.
setFlagsFromString('--always-sparkplug');
setFlagsFromString(
  '--max-inlined-bytecode-size=120 --max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling',
);
// Little is left to collect, and waiting for threads that are busy compiling costs more than it saves.
setFlagsFromString('--no-parallel-scavenge');
// The columns lie outside the heap, which stays too small for marking it in steps to pay.
setFlagsFromString('--no-incremental-marking');
