import { z } from 'zod';
import { orderSchema } from '../bots/orders/schema.js';
import { outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineOperation } from './command.js';
import { table } from './format.js';

export const order = defineOperation({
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
  async run({ project: path, orders: source, tape, seed, out }) {
    const [{ openProject }, { startPlaying }, { carryOut }, { parseJson, readAs, readJson, saveEvidence }] =
      await Promise.all([
        import('../project/project.js'),
        import('../bots/playing.js'),
        import('../bots/orders/orders.js'),
        import('../project/files.js'),
      ]);
    const given = /^\s*[[{]/.test(source) ? parseJson(source, 'orders') : await readJson(source);
    const orders = readAs(z.array(orderSchema).min(1), [given].flat(), 'orders');
    const project = await openProject(path);
    const { sim, playing } = await startPlaying(project.file, tape ? await project.tape(tape) : { seed });
    try {
      const reports = [];
      for (const each of orders) {
        reports.push({ order: each.order, ...carryOut(sim, playing, each) });
        if (reports.at(-1)?.outcome !== 'done') break;
      }
      const problems = reports
        .filter(({ outcome }) => outcome !== 'done')
        .map(({ order, reason }) => `${order}: ${reason}`);
      const saved = await saveEvidence(project.evidence('order', out), 'orders.json', sim.tape());
      return { ok: problems.length === 0, problems, reports, ticks: sim.tick, tape: saved };
    } finally {
      sim.dispose();
    }
  },
  format: ({ reports, tape }) =>
    [
      table([
        ['order', 'outcome', 'ticks', 'reason'],
        ...reports.map(({ order, outcome, ticks, reason }) => [order, outcome, ticks, reason]),
      ]),
      `observed: ${JSON.stringify(reports.at(-1)?.observed)}`,
      `tape: ${tape}`,
    ].join('\n'),
});
