import { z } from 'zod';
import { defineOperation, gameArgument, tapeArgument } from './command.js';
import { problemLines, verdict } from './format.js';

export const check = defineOperation({
  name: 'check',
  summary: 'mispredict and roll back on every tick, against a straight run in a fresh load',
  positional: ['tape'],
  args: z.object({
    tape: tapeArgument,
    game: gameArgument,
    depth: z.number().int().min(1).max(600).default(8).describe('how many ticks to mispredict'),
  }),
  async run({ tape, game, depth }, { progress }) {
    const { check } = await import('../test.js');
    return check(tape, game, { depth, progress, throws: false });
  },
  format(result) {
    const { compared, rollbacks, depth, deepDigests, hash } = result;
    const summary = `${compared} ticks alike after ${rollbacks} rollbacks ${depth} deep, with ${deepDigests} deep digests; last hash ${hash}`;
    return [`${verdict(result)}: ${summary}`, ...problemLines(result)].join('\n');
  },
});
