import { z } from 'zod';
import { outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineOperation } from './command.js';
import { gameFrames } from './format.js';

export const explore = defineOperation({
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
    ticks: z
      .number()
      .int()
      .min(1)
      .optional()
      .describe('search this many ticks, for the same result on any machine'),
    until: z
      .enum(['win', 'crash', 'fall', 'hole', 'invariant', 'stuck'])
      .optional()
      .describe('stop at the first finding of this kind'),
    out: outArgument,
  }),
  async run({ project, out, ...options }, { progress }) {
    const [{ checkProject }, { explore }] = await Promise.all([
      import('../checks/evidence.js'),
      import('../checks/explore.js'),
    ]);
    return checkProject(project, 'explore', out, (opened, folder) =>
      explore(opened, folder, { ...options, progress }),
    );
  },
  format: ({ ok, warnings, findings, gameSeconds, seconds, states, map }) =>
    [
      `Played ${Math.round(gameSeconds)} s of the game in ${seconds.toFixed(1)} s, and reached ${states} distinct states.`,
      ...findings.flatMap(({ kind, message, ticks, tape, stack }) => [
        `${kind}: ${message}`,
        ...gameFrames(stack),
        `  ${tape} (${ticks} ticks)`,
      ]),
      ...warnings.map((line) => `note: ${line}`),
      ...(map ? [`map: ${map}`] : []),
      ok ? 'ok: no fault found' : 'FAILS',
    ].join('\n'),
  pictures: ({ map }) => (map ? [map] : []),
});
