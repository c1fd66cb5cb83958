import { join } from 'node:path';
import { z } from 'zod';
import { chromeArgument, outArgument, profileArgument, projectArgument, seedArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

export const playtest = defineCommand({
  name: 'playtest',
  summary: 'play a script of real key, pointer and touch input in a browser, then a loss and a retry',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('play this page instead, built on sametick or not'),
    profile: profileArgument,
    script: z
      .string()
      .optional()
      .describe('a script file (default: W, A, D, S, A and Space, or the same by touch)'),
    seed: seedArgument,
    expectProgress: z.boolean().optional().describe('fail unless the score rises'),
    realtime: z.boolean().optional().describe('leave the page its own clock, for a game that runs on timers'),
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, url, out, ...options }, { progress }) {
    if (!url) {
      const { playtest } = await import('../test.js');
      return playtest(project, { ...options, out, progress, throws: false });
    }
    const { playtest } = await import('../checks/playtest/playtest.js');
    return playtest(url, join(out ?? '.sametick', `playtest-url-${options.profile}`), {
      ...options,
      progress,
    });
  },
  format: (result) =>
    formatResult(
      result,
      table([
        ['profile', `${result.profile}, ${result.clock} clock`],
        ['renderer', result.renderer],
        ['frames advanced', result.framesAdvanced ?? 'not counted'],
        ['distance travelled', result.distanceTravelled.toFixed(1)],
        ['peak displacement', result.peakDisplacement.toFixed(1)],
        ['longest stuck run', result.longestStuckRun],
        [
          'score',
          `${result.scoreBefore} to ${result.scoreAfter}${result.stepOfFirstScore === null ? '' : `, first in step ${result.stepOfFirstScore}`}`,
        ],
        ['loss', result.loss],
        ['retry', result.retry],
        ['tape', result.tape ?? 'none'],
      ]),
    ),
  pictures: ({ pictures }) => pictures,
});
