import { z } from 'zod';
import { describeDifference } from '../../kernel/data/diff.js';
import { defineOperation } from './command.js';

export const diff = defineOperation({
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
  format({ ok, firstMismatch, differences, note }) {
    const lead = firstMismatch === null ? '' : `tick ${firstMismatch}: `;
    return [
      ...(ok ? ['no difference'] : differences.map((difference) => lead + describeDifference(difference))),
      ...(note ? [note] : []),
    ].join('\n');
  },
});
