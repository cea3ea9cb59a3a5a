// Bundles the command line, the language server, the extension and the timeline page into dist/.
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/** `report` is timed from the start of the process, so what only other commands need is loaded when they run. */
const lazyCommands = {
  name: 'lazy-commands',
  setup(bundle) {
    bundle.onResolve({ filter: /\/(?:server|filter|traces)$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path: `./${basename(path)}.js`, external: true } : undefined,
    );
  },
};

const common = { bundle: true, outdir: 'dist', logLevel: 'warning', legalComments: 'eof' };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    supported: { 'dynamic-import': false },
    plugins: [lazyCommands],
    entryPoints: {
      cli: 'server/src/cli/main.ts',
      filter: 'server/src/cli/filter.ts',
      traces: 'server/src/cli/traces.ts',
      server: 'server/src/lsp/server.ts',
    },
  }),
]);
