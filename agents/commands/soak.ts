import { z } from 'zod';
import { isCensus, type SoakPhase } from '../checks/soak/growth.js';
import { browserArgument, gameArgument, tapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

const count = (usual: number, what: string) => z.int().min(12).max(1_000_000).default(usual).describe(what);

function rows({ name, count, unit, gauges }: SoakPhase): (string | number)[][] {
  const shown = gauges.filter((gauge) => gauge.grows || !isCensus(gauge.name));
  const labels = [name, `${count} ${unit}`];
  return shown.map((gauge, index) => [
    labels[index] ?? '',
    gauge.name,
    gauge.from,
    gauge.to,
    gauge.grows ? 'GROWS' : 'flat',
  ]);
}

export const soak = defineCommand({
  name: 'soak',
  summary: 'look for leaks over a long run, rollbacks, restarts and starts, in Node and in a browser',
  positional: ['tape'],
  args: z.object({
    tape: tapeArgument,
    game: gameArgument,
    minutes: z
      .number()
      .positive()
      .max(600)
      .default(10)
      .describe('game time for the long run; the tape repeats'),
    rollbacks: count(1200, 'how many 8-tick rollbacks'),
    restarts: count(120, 'how many restarts'),
    cycles: count(24, 'how often to start and dispose of a worker'),
    nodeOnly: z.boolean().optional().describe('leave the browser out'),
    browser: browserArgument,
    dist: z.string().optional().describe("the game's own build folder, to soak its own view"),
  }),
  async run({ tape, game, ...plan }, { progress }) {
    return (await import('../checks/soak/soak.js')).soak(tape, game, { ...plan, progress });
  },
  format: (result) =>
    formatResult(
      result,
      table([['phase', 'gauge', 'after warm-up', 'at the end', ''], ...result.phases.flatMap(rows)]),
    ),
});
