import { z } from 'zod';
import { gameArgument, portArgument } from './arguments.js';
import { defineCommand } from './command.js';

const whole = (description: string) => z.int().optional().describe(description);

export const serve = defineCommand({
  name: 'serve',
  summary: "host a game online: serve its page, run each room's match as the authority, and write its tape",
  positional: [],
  mcp: false,
  args: z.object({
    game: gameArgument,
    dist: z.string().optional().describe("the game's own build folder, in place of the default page"),
    port: portArgument,
    host: z
      .string()
      .default('127.0.0.1')
      .describe('the address to listen on; 0.0.0.0 lets other machines in'),
    out: z.string().default('matches').describe('the folder for tapes and desync reports'),
    seed: whole('the seed of every match (default: a new one for each)'),
    players: whole('how many players a match waits for before it starts (default: 1)'),
    maxPlayers: whole('seats in a room, up to 8 (default: 8)'),
    maxSpectators: whole('spectators in a room (default: 16)'),
    delayTicks: whole("how long a player's own input waits before it shows (default: 1 at 60 Hz)"),
    predictTicks: whole(
      'how far a client may run ahead of the server; 0 is lockstep (default: a quarter of a second)',
    ),
    graceSeconds: whole('how long a player who has dropped stays in the game (default: 10)'),
    maxMinutes: whole('the longest match (default: 240)'),
    maxRooms: z.int().min(1).default(64).describe('rooms in this process'),
    perAddress: z
      .int()
      .min(1)
      .default(32)
      .describe('connections from one address, which may also open a quarter as many rooms'),
    origins: z
      .array(z.string())
      .optional()
      .describe("pages that may connect besides the server's own, such as https://example.com"),
  }),
  async run({ game, dist, port, host, out, seed, maxRooms, perAddress, origins = [], ...settings }, { say }) {
    const { serveGame } = await import('../project/serve.js');
    const site = await serveGame({
      game,
      dist,
      port,
      host,
      out,
      seed,
      maxRooms,
      perAddress,
      origins,
      settings,
      log: say,
    });
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.once(signal, () => site.close().then(() => process.exit(0)));
    return { ok: true, url: site.url };
  },
  format: ({ url }) =>
    `Open ${url} to start a room, and share the address that it leads to. Ctrl+C here saves every match and stops.`,
});
