// Bundles a TypeScript program and runs it: node scripts/run-typescript.mjs [NODE FLAGS] FILE [ARGUMENTS]
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const args = process.argv.slice(2);
const entry = args.findIndex((argument) => argument.endsWith('.ts'));
const outfile = join('node_modules/.cache/klog-lens', `${args[entry].replace(/\W/g, '-')}.cjs`);
buildSync({
  entryPoints: [args[entry]],
  outfile,
  bundle: true,
  platform: 'node',
  target: 'node20',
  packages: 'external',
  loader: { '.wasm': 'binary' },
  logLevel: 'warning',
});
process.exitCode = spawnSync(process.execPath, args.with(entry, outfile), { stdio: 'inherit' }).status ?? 1;
