// Runs the command line with this script's arguments, and keeps the bytecode of all that ran for `cli/launch.ts`.
import { readFileSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { Script } from 'node:vm';

const main = new Script(Module.wrap(readFileSync('dist/main.js', 'utf8')));
const cache = `dist/${process.version}-${process.platform}-${process.arch}.cache`;
process.on('exit', () => writeFileSync(cache, main.createCachedData()));
main.runInThisContext()({}, createRequire(import.meta.url), {});
