import { z } from 'zod';
import { messageOf, requireObject, UsageError } from '../../kernel/data/errors.js';
import { gameArgument, portArgument } from './arguments.js';
import { defineCommand } from './command.js';

const whole = (description: string) => z.int().optional().describe(description);

async function readParams(given = '{}'): Promise<object> {
  if (!given.trimStart().startsWith('{'))
    return requireObject('--params', await (await import('../project/tapes.js')).readJsonFile(given));
  try {
    return JSON.parse(given);
  } catch (error) {
    throw new UsageError(`--params is not valid JSON (${messageOf(error)}); quote it, as in '{"laps":5}'`);
  }
}

function stopOnSignal(close: () => Promise<void>, say: (line: string) => void): void {
  let stopping = false;
  // A terminal that has been closed fails every write, and the tapes must still be saved.
  process.stderr.on('error', () => {});
  // A shell or npm passes a signal on, so it may come twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => {
      if (stopping) return;
      stopping = true;
      close().then(
        () => process.exit(0),
        (error) => {
          say(messageOf(error));
          process.exit(2);
        },
      );
    });
}

export const serve = defineCommand({
  name: 'serve',
  summary: "host a game online: serve its page, run each room's match as the authority, and write its tape",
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
    params: z
      .string()
      .optional()
      .describe('the params of every match: JSON such as \'{"laps":5}\', or a JSON file'),
    players: whole('how many players a match waits for before it starts (default: 1)'),
    maxPlayers: whole('seats in a room, up to 32 (default: 8)'),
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
      .default(64)
      .describe('connections from one address, which may also open a quarter as many rooms'),
    origins: z
      .array(z.string())
      .optional()
      .describe("pages that may connect besides the server's own, such as https://example.com"),
  }),
  async run({ params, ...options }, { say }) {
    const { serveGame } = await import('../project/serve.js');
    const site = await serveGame({ ...options, params: await readParams(params), log: say });
    stopOnSignal(site.close, say);
    return { ok: true, url: site.url, shared: site.shared };
  },
  format({ url, shared }) {
    const stop = 'Ctrl+C here saves every match and stops.';
    const invite = 'to start a room, and share the address that it leads to';
    if (shared.length === 0) return `Open ${url} ${invite}. ${stop}`;
    const lines = shared.map((address) => `  ${address}`);
    return [
      `Serving on ${url}. For friends on your network, open one of these ${invite}:`,
      ...lines,
      stop,
    ].join('\n');
  },
});
