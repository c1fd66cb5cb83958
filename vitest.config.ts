import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    execArgv: ['--expose-gc'],
    // Tests run the built package as Node loads it, not a transformed copy.
    server: { deps: { external: [/\/(dist|generated|\.build)\//] } },
  },
});
