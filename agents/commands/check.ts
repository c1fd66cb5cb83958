import { z } from 'zod';
import { gameArgument, tapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult } from './format.js';

export const check = defineCommand({
  name: 'check',
  summary: 'mispredict and roll back on every tick, against a straight run in a fresh load',
  positional: ['tape'],
  args: z.object({
    tape: tapeArgument,
    game: gameArgument,
    depth: z.int().min(1).max(600).default(8).describe('how many ticks to mispredict'),
  }),
  async run({ tape, game, depth }, { progress }) {
    const { check } = await import('../test.js');
    return check(tape, game, { depth, progress, throws: false });
  },
  format(result) {
    // A game that throws has no comparison to report.
    if (result.error) return formatResult(result);
    const { compared, rollbacks, depth, deepDigests, hash } = result;
    const summary = `${compared} ticks equal after ${rollbacks} rollbacks ${depth} deep, with ${deepDigests} deep digests; last hash ${hash}`;
    return formatResult(result, summary);
  },
});
