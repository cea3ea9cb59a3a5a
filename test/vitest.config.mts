import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/**/*.test.ts'], root: '.', testTimeout: 60_000, setupFiles: ['test/support/seed.ts'] },
});
