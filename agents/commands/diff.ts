import { z } from 'zod';
import { defineCommand } from './command.js';
import { formatResult } from './format.js';

export const diff = defineCommand({
  name: 'diff',
  summary: 'name the first thing that differs between two tapes or two dumps',
  positional: ['first', 'second'],
  args: z.object({
    first: z.string().describe('a tape or a dump'),
    second: z.string().describe('another of the same kind'),
    game: z.string().optional().describe('the game file; with it, tapes are run and their states compared'),
  }),
  async run({ first, second, game }, { progress }) {
    return (await import('../checks/diff.js')).diffFiles(first, second, game, progress);
  },
  format: formatResult,
});
