import { z } from 'zod';
import { formatAmount, formatShares, MEASURES } from '../checks/budget/limits.js';
import { chromeArgument, outArgument, projectArgument, watchedTapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

export const budget = defineCommand({
  name: 'budget',
  summary:
    'measure draw calls, triangles, textures, download size and tick time along a tape, against budgets',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    tape: watchedTapeArgument,
    profile: z.enum(['desktop', 'mobile']).optional().describe('check only one budget'),
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, ...options }, { progress }) {
    const { budget } = await import('../test.js');
    return budget(project, { ...options, progress, throws: false });
  },
  format: (result) =>
    formatResult(
      result,
      table([
        ['device', 'measure', 'measured', 'budget', 'the most'],
        ...result.lines.map(({ device, measure, value, limit, offenders }) => [
          device,
          MEASURES[measure],
          formatAmount(value),
          formatAmount(limit),
          formatShares(offenders.slice(0, 1)),
        ]),
      ]),
      `renderer: ${result.renderer}`,
    ),
});
