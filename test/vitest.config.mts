import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** Does what the bundler's binary loader does. */
const wasmAsBytes = {
  name: 'wasm-as-bytes',
  enforce: 'pre',
  load: (id) => (id.endsWith('.wasm') ? `export default new Uint8Array([${readFileSync(id).join()}])` : undefined),
};

export default defineConfig({
  plugins: [wasmAsBytes],
  test: { include: ['test/**/*.test.ts'], root: '.', testTimeout: 60_000, setupFiles: ['test/support/seed.ts'] },
});
