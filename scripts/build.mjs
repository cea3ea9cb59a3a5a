// Bundles the command line, the language server, the extension and its pages into dist/.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';

/** `report` is timed from the start of the process, so what only other commands need is loaded when they run. */
const lazyCommands = {
  name: 'lazy-commands',
  setup(bundle) {
    bundle.onResolve({ filter: /\/(?:server|filter|traces|archives|explain|history)$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path: `./${basename(path)}.js`, external: true } : undefined,
    );
    bundle.onResolve({ filter: /^re2js$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './re2js.js', external: true },
    );
  },
};

/** commander can start other programs. Ours never does, and loading that module takes as long as reading 3 MB. */
const noChildProcess = {
  name: 'no-child-process',
  setup(bundle) {
    bundle.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('commander') ? { path, namespace: 'unused' } : undefined,
    );
    bundle.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {}' }));
  },
};

/** The licences of the packages that were bundled. */
function notices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].sort().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace(/^.*node_modules\//, '')}\n\n${licence ? readFileSync(join(folder, licence), 'utf8') : ''}`;
  });
}

/**
 * Warning 112 is about vectors in exports, and only numbers cross into the kernel. Its memory is declared as shared,
 * since the engine would otherwise count it as garbage to come, and collect twice before the first line is read.
 */
async function compileKernel() {
  const options =
    '--outFile dist/kernel.wasm -O3 --runtime stub --enable simd,threads --noAssert --disableWarning 112 --sharedMemory --maximumMemory 2400';
  const { error } = await asc.main(['server/src/records/kernel/index.ts', ...options.split(' ')], {
    stderr: process.stderr,
  });
  if (error) throw error;
}

const common = {
  bundle: true,
  outdir: 'dist',
  logLevel: 'warning',
  metafile: true,
  minify: true,
  legalComments: 'none',
  loader: { '.wasm': 'binary' },
};

rmSync('dist', { recursive: true, force: true });
await compileKernel();
const results = await Promise.all([
  build({
    ...common,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    // Some packages make their own `require` from this.
    define: { 'import.meta.url': '__filename' },
    supported: { 'dynamic-import': false },
    plugins: [lazyCommands, noChildProcess],
    entryPoints: {
      cli: 'server/src/cli/launch.ts',
      main: 'server/src/cli/main.ts',
      filter: 'server/src/cli/filter.ts',
      traces: 'server/src/cli/traces.ts',
      explain: 'server/src/cli/explain.ts',
      history: 'server/src/cli/history.ts',
      re2js: 're2js',
      archives: 'server/src/disk/archives.ts',
      server: 'server/src/lsp/server.ts',
      extension: 'client/src/extension.ts',
    },
  }),
  build({
    ...common,
    target: 'es2022',
    entryPoints: { timeline: 'client/src/timeline/page.ts', table: 'client/src/table/page.ts' },
  }),
]);
writeFileSync('dist/NOTICES.txt', notices(results).join('\n\n'));
execFileSync(process.execPath, ['scripts/cache-bytecode.mjs', 'report', 'test/samples/recordings/v1.29-mixed-v3.log']);
