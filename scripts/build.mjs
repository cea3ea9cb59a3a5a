// Bundles the command line, the language server, the extension and its pages into dist/.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';

/**
 * Large libraries that most commands do without. Each group is a bundle of its own, which is read only when a module that
 * imports it is first used. The packages of one group are needed together.
 */
const LIBRARIES = {
  zod: ['zod'],
  mcp: ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'],
  protocol: ['vscode-languageserver/node', 'vscode-languageserver-textdocument', 'vscode-uri'],
  re2js: ['re2js'],
  ...Object.fromEntries(['tar-stream', 'yauzl', 'fflate', 'xz-decompress', 'd3-scale'].map((name) => [name, [name]])),
  zstddec: ['zstddec/stream'],
};
const alias = {
  ...Object.fromEntries(
    Object.entries(LIBRARIES).flatMap(([group, names]) => names.map((name) => [name, `./lib-${group}.js`])),
  ),
  'vscode-languageserver': './lib-protocol.js',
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

/** Node's engine inlines no WebAssembly, and calls of the kernel's small functions took a tenth of its time. */
class Inlining {
  afterCompile(module) {
    this.binaryen.setOptimizeLevel(3);
    this.binaryen.setAlwaysInlineMaxSize(400);
    this.binaryen.setAllowInliningFunctionsWithLoops(true);
    module.runPasses(['inlining-optimizing']);
  }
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
    transforms: [Inlining],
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
execFileSync(process.execPath, ['scripts/run-typescript.mjs', 'scripts/compile-rules.ts'], { stdio: 'inherit' });
const forNode = {
  ...common,
  platform: 'node',
  target: 'node20',
  // Some packages make their own `require` from this.
  define: { 'import.meta.url': '__filename' },
  supported: { 'dynamic-import': false },
};
const results = await Promise.all([
  ...Object.entries(LIBRARIES).map(([group, names]) =>
    build({
      ...forNode,
      outdir: undefined,
      outfile: `dist/lib-${group}.js`,
      stdin: {
        contents: names.map((name) => `export * from '${name}';`).join('\n'),
        resolveDir: '.',
      },
    }),
  ),
  build({ ...forNode, alias, external: ['./lib-*'], entryPoints: { cli: 'server/src/main.ts' } }),
  build({ ...forNode, external: ['vscode'], entryPoints: { extension: 'client/src/extension.ts' } }),
  build({
    ...common,
    target: 'es2022',
    entryPoints: { timeline: 'client/src/timeline/page.ts', table: 'client/src/table/page.ts' },
  }),
]);
writeFileSync('dist/NOTICES.txt', notices(results).join('\n\n'));
