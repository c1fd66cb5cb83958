import { z } from 'zod';
import type { OnlineResult } from '../checks/verify/online.js';
import { browserArgument, gameArgument, tapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table, verdict } from './format.js';

const onlineLine = (run: OnlineResult) =>
  `Online at ${run.latency} ms and ${run.loss}% loss: ${run.clients} clients, ${run.rollbacks} rollbacks, ${run.cancelledEvents} events cancelled, ` +
  (run.ok ? `${run.compared} confirmed ticks the same as a straight replay` : verdict(run));

export const verify = defineCommand({
  name: 'verify',
  summary: 'play a tape through the real page and worker at each refresh rate, against a fresh run in Node',
  positional: ['tape'],
  args: z.object({
    tape: tapeArgument,
    game: gameArgument,
    hz: z
      .array(z.string())
      .min(1)
      .default(['30', '60', '144'])
      .describe('refresh rates from 5 to 1000, and "jitter" or "dropped" for uneven frames'),
    browser: browserArgument,
    dist: z.string().optional().describe("the game's own build folder, in place of the default page"),
    base: z.string().optional().describe('the subpath to serve the build from, such as /games/mine/'),
    latency: z
      .int()
      .optional()
      .describe('also play the tape as an online match, with this round trip in milliseconds'),
    loss: z
      .number()
      .optional()
      .describe('also play the tape as an online match, with this percentage of packets lost'),
  }),
  async run({ tape, game, ...options }, { progress }) {
    const { verify } = await import('../test.js');
    return verify(tape, game, { ...options, progress, throws: false });
  },
  format(result) {
    if (result.runs.length === 0) return formatResult(result);
    const rows = result.runs.map((run) => [
      run.hz,
      run.frames,
      run.compared,
      run.hash,
      run.ok ? 'same as Node' : verdict(run),
    ]);
    return formatResult(
      result,
      `${result.browser}, ${result.clock === 'real' ? 'real animation frames' : 'injected clock'}`,
      table([
        ['Hz', 'frames', 'ticks equal', 'last hash', 'result'],
        ['Node', '-', result.ticks, result.hash, 'reference'],
        ...rows,
      ]),
      ...(result.online ? [onlineLine(result.online)] : []),
    );
  },
});
