// What all of a server's rooms share, whichever transport reaches them.
import { randomInt } from 'node:crypto';
import { mkdir, mkdtemp, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, show, UsageError } from '../../kernel/data/errors.js';
import type { Ending } from '../../kernel/net/protocol/wire.js';
import type { Admission, Hello } from '../../kernel/net/server/hello.js';
import { Match, type MatchSetup } from '../../kernel/net/server/match.js';
import type { LoadedGame } from '../../kernel/timeline/start.js';
import { GameFile } from '../node/game-file.js';
import {
  type CreateRequest,
  callHook,
  endingOf,
  type Hooks,
  type RoomSetup,
  readAdmission,
  readAnswer,
} from './hooks.js';

export interface HostOptions extends RoomSetup, Hooks {
  /** The game file. */
  readonly game: string;
  /** The folder for tapes and desync reports. Default `matches`. */
  readonly out?: string | undefined;
  /** Default `console.log`. */
  readonly log?: ((line: string) => void) | undefined;
}

async function requireWritable(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await rmdir(await mkdtemp(join(folder, '.probe-')));
  } catch (error) {
    throw new UsageError(
      `cannot write tapes to ${folder} (${messageOf(error)}); choose another folder as out`,
    );
  }
}

export class MatchHost {
  /** The tapes that could not be written whole. */
  readonly lostTapes: string[] = [];

  private constructor(
    readonly file: GameFile,
    /** A load that runs nothing, for checking hellos. */
    readonly loaded: LoadedGame,
    readonly out: string,
    readonly hooks: Hooks,
    private readonly defaults: RoomSetup,
    private readonly write: (line: string) => void,
  ) {}

  /** A setting, a setup or a folder that fails stops the server now, not each room later. */
  static async open(options: HostOptions): Promise<MatchHost> {
    const { game, out = 'matches', log = console.log, onCreate, onJoin, onEnd, ...defaults } = options;
    if (typeof game !== 'string')
      throw new UsageError(`game must be a file's path, such as 'src/game.ts', got ${show(game)}`);
    const hooks = { onCreate, onJoin, onEnd };
    for (const [name, hook] of Object.entries(hooks))
      if (hook !== undefined && typeof hook !== 'function')
        throw new UsageError(`${name} must be a function, got ${show(hook)}`);
    const file = await GameFile.open(game);
    const host = new MatchHost(file, await file.load(), out, hooks, defaults, log);
    (await host.#openMatch({})).dispose();
    await requireWritable(out);
    return host;
  }

  /** Without a seed of the host's choosing, each match gets its own. */
  setup(own: RoomSetup = {}): MatchSetup {
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const {
      seed = randomInt(2 ** 31),
      params,
      ...settings
    } = { ...this.defaults, ...Object.fromEntries(given) };
    return { seed, params: { ...this.defaults.params, ...params }, settings };
  }

  /** Each match has a fresh load of the game, so no two share a module's variables. */
  async #openMatch(own: RoomSetup): Promise<Match> {
    return Match.open(await this.file.load(), () => performance.now(), this.setup(own));
  }

  async createMatch(request: CreateRequest): Promise<Match> {
    try {
      return await this.#openMatch(
        await callHook('onCreate', async () => readAnswer(await this.hooks.onCreate?.(request))),
      );
    } catch (error) {
      this.log(request.room, `did not open: ${messageOf(error)}`);
      throw error;
    }
  }

  /** Asks `onJoin`. It never rejects. */
  admit(room: string, { token, data, spectate }: Hello): Promise<Admission | Ending> {
    const request = { room, token, player: data, spectate };
    return callHook('onJoin', async () =>
      readAdmission(await this.hooks.onJoin?.(request), request, this.file.game),
    ).catch((error) => {
      this.log(room, `turned a client away: ${messageOf(error)}`);
      return endingOf(error);
    });
  }

  log(room: string, line: string): void {
    // A line may quote a client's own text.
    this.write(`room ${room}: ${line.replace(/\p{Cc}+/gu, ' ').slice(0, 2000)}`);
  }
}
