import { z } from 'zod';

import { outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

export const order = defineCommand({
  name: 'order',
  summary:
    'give orders (goto, chase, flee, hold, policy) that a bot carries out tick by tick in Node, and save the tape',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    orders: z
      .string()
      .describe('an order or a list of them, as JSON or a file, such as {"order":"goto","to":[3,0]}'),
    tape: z.string().optional().describe("go on from this tape's end, such as that of the last call"),
    seed: seedArgument,
    out: outArgument,
  }),
  async run({ project, ...options }) {
    return (await import('../checks/orders.js')).giveOrders(project, options);
  },
  format: (result) =>
    formatResult(
      result,
      table([
        ['order', 'outcome', 'ticks', 'reason'],
        ...result.reports.map(({ order, outcome, ticks, reason }) => [order, outcome, ticks, reason]),
      ]),
      `observed: ${JSON.stringify(result.reports.at(-1)?.observed)}`,
      `tape: ${result.tape}`,
    ),
});
