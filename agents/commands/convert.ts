import { existsSync } from 'node:fs';
import { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import { resultOf } from '../checks/result.js';
import { gameArgument, tapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult } from './format.js';

export const convert = defineCommand({
  name: 'convert',
  summary: 'convert a tape between JSON and the compact format',
  positional: ['from', 'to'],
  args: z.object({
    from: tapeArgument,
    to: z
      .string()
      .regex(/\.(json|tape)$/i, 'name a .json or a .tape file')
      .describe('the file to write: .json for format 1, .tape for the compact one'),
    game: gameArgument.describe('the game file, which only a JSON tape needs'),
    until: z.int().min(0).optional().describe('keep only this many ticks'),
    overwrite: z.boolean().optional().describe('replace the file if it exists'),
  }),
  async run({ from, to, game, until, overwrite }) {
    if (!overwrite && existsSync(to))
      throw new UsageError(`${to} exists; choose another name, or pass --overwrite`);
    const [{ convertTape }, { TORN }] = await Promise.all([
      import('../project/convert.js'),
      import('../project/tapes.js'),
    ]);
    const { torn, ...written } = await convertTape(from, to, game, until);
    return { ...resultOf([], torn ? [TORN] : []), tape: to, ...written };
  },
  format: (result) => formatResult(result, `${result.tape}: ${result.ticks} ticks in ${result.bytes} bytes`),
});
