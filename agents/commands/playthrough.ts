import { z } from 'zod';
import { chromeArgument, outArgument, profileArgument, projectArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult } from './format.js';

export const playthrough = defineCommand({
  name: 'playthrough',
  summary:
    'win the whole game in a browser by real key, pointer or touch events, and see that the hero is drawn',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    profile: profileArgument,
    shows: z.array(z.string()).optional().describe('names of objects that must show in some picture'),
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, ...options }, { progress }) {
    const { playthrough } = await import('../test.js');
    return playthrough(project, { ...options, progress, throws: false });
  },
  format: (result) =>
    formatResult(
      result,
      `${result.won ? 'won' : 'not won'} by hand, on the ${result.profile}; tape: ${result.tape ?? 'none'}`,
      ...result.pictures,
      ...Object.values(result.shown),
    ),
  pictures: ({ pictures }) => pictures,
});
