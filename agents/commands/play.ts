import { z } from 'zod';
import { gameArgument, portArgument } from './arguments.js';
import { defineCommand } from './command.js';

export const play = defineCommand({
  name: 'play',
  summary: 'play a bare game file, drawn from its colliders; T saves the tape',
  mcp: false,
  args: z.object({
    game: gameArgument,
    out: z.string().default('tapes').describe('the folder for saved tapes'),
    tape: z.string().optional().describe('a tape to watch'),
    seed: z.int().optional().describe('the seed (default: 1)'),
    players: z.int().optional().describe('local players; those after the first use gamepads'),
    port: portArgument,
    host: z.string().default('127.0.0.1').describe('the address to listen on'),
  }),
  async run(options, { say }) {
    const { servePlay } = await import('../project/play.js');
    const { replayTape } = await import('../checks/replay.js');
    const url = await servePlay(
      { ...options, problemsOf: async (file, tape) => (await replayTape(file, tape)).problems },
      say,
    );
    return { ok: true, url };
  },
  format: ({ url }) =>
    `Open ${url} to play. Reload it after an edit. T saves the tape, and Ctrl+C here stops.`,
});
