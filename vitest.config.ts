import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These take a minute or more each. Begun first, they leave no core idle at the end. */
const isLong = ({ moduleId }: TestSpecification) =>
  /(packed|quoted|install|director-run|verify)\.test/.test(moduleId);

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    execArgv: ['--expose-gc'],
    // Tests run the built package as Node loads it, not a transformed copy.
    server: { deps: { external: [/\/(dist|generated|\.build)\//] } },
  },
});
