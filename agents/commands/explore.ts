import { z } from 'zod';
import { outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, gameFrames } from './format.js';

export const explore = defineCommand({
  name: 'explore',
  summary:
    'search a game in Node for a win, crashes, falls, stuck places and broken invariants, each with a short tape',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    seed: seedArgument,
    seconds: z
      .number()
      .positive()
      .optional()
      .describe('search this long (default: up to 40, and less once there is an answer)'),
    ticks: z.int().min(1).optional().describe('search this many ticks, for the same result on any machine'),
    until: z
      .enum(['win', 'crash', 'fall', 'hole', 'invariant', 'stuck'])
      .optional()
      .describe('stop at the first finding of this kind'),
    out: outArgument,
  }),
  async run({ project, ...options }, { progress }) {
    const { explore } = await import('../test.js');
    return explore(project, { ...options, progress, throws: false });
  },
  format(result) {
    const { findings, gameSeconds, seconds, states, map } = result;
    return formatResult(
      result,
      `Played ${Math.round(gameSeconds)} s of the game in ${seconds.toFixed(1)} s, and reached ${states} distinct states.`,
      ...findings.flatMap(({ kind, ticks, tape, stack }) => [
        `${kind}: ${tape} (${ticks} ticks)`,
        ...gameFrames(stack),
      ]),
      ...(map ? [`map: ${map}`] : []),
    );
  },
  pictures: ({ map }) => (map ? [map] : []),
});
