import { z } from 'zod';
import { formatAmount, MEASURES } from '../checks/budget/limits.js';
import { chromeArgument, outArgument, projectArgument, watchedTapeArgument } from './arguments.js';
import { defineOperation } from './command.js';
import { table } from './format.js';
import { closingLines } from './lines.js';

export const budget = defineOperation({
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
  async run({ project, out, ...options }, { progress }) {
    const [{ checkProject }, { checkBudget }] = await Promise.all([
      import('../checks/evidence.js'),
      import('../checks/budget/budget.js'),
    ]);
    return checkProject(project, 'budget', out, (opened, folder) =>
      checkBudget(opened, folder, { ...options, progress }),
    );
  },
  format: (result) =>
    [
      table([
        ['device', 'measure', 'peak', 'budget', 'the most'],
        ...result.lines.map(({ device, measure, value, limit, offenders: [worst] }) => [
          ...[device, MEASURES[measure], formatAmount(value), formatAmount(limit)],
          worst ? `${worst[0]} (${formatAmount(worst[1])})` : '',
        ]),
      ]),
      `renderer: ${result.renderer}`,
      ...closingLines(result),
    ].join('\n'),
});
