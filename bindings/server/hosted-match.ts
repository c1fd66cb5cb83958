// A match on a Node process: its timer, and the files that it leaves.
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import { messageOf } from '../../kernel/data/errors.js';
import { type Desync, reportDesync } from '../../kernel/net/server/desync.js';
import { Match, type MatchSetup } from '../../kernel/net/server/match.js';
import { formatTape } from '../../kernel/tape/write.js';
import { randomName } from '../net/addresses.js';
import { writeAtomically } from '../node/files.js';
import type { GameFile } from '../node/game-file.js';

export interface HostOptions extends MatchSetup {
  /** The folder for tapes and desync reports. */
  readonly out: string;
  log(line: string): void;
}

const UPDATE_EVERY_MS = 4;
/** A tape is saved while its match runs, so that a crash loses little: after a minute, or a tenth of the match if that is more. */
const SAVE_EVERY_MS = 60_000;
/** Each report replays the match, and any client can ask for one. */
const MAX_REPORTS = 3;

/** Without a seed of the host's choosing, each match gets its own. */
export const matchSetup = ({
  seed = randomInt(2 ** 31),
  params = {},
  settings = {},
}: MatchSetup): MatchSetup => ({
  seed,
  params,
  settings,
});

export class HostedMatch {
  /** Settles when the match is over and its files are written. It never rejects. */
  readonly done: Promise<void>;
  readonly #path: string;
  #writes: Promise<unknown> = Promise.resolve();
  #savedMs = 0;
  #reports = 0;

  private constructor(
    readonly name: string,
    readonly match: Match,
    readonly file: GameFile,
    readonly options: HostOptions,
  ) {
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '');
    this.#path = join(options.out, `${time}-${name.replace(/[^\w-]/g, '_')}-${randomName(2)}`);
    match.onDesync = (desync) => this.#report(desync);
    this.done = new Promise<void>((finished) => {
      const timer = setInterval(() => {
        match.update();
        if (match.nowMs - this.#savedMs > Math.max(SAVE_EVERY_MS, match.nowMs / 10)) this.#save();
        if (!match.finished) return;
        clearInterval(timer);
        finished();
      }, UPDATE_EVERY_MS);
    }).then(() => this.#close());
  }

  /** Each match has a fresh load of the game, so no two share a module's variables. */
  static async open(name: string, file: GameFile, options: HostOptions): Promise<HostedMatch> {
    return new HostedMatch(
      name,
      await Match.open(await file.load(), () => performance.now(), matchSetup(options)),
      file,
      options,
    );
  }

  #log(line: string): void {
    // A report quotes a client's own text.
    this.options.log(`room ${this.name}: ${line.replace(/\p{Cc}+/gu, ' ').slice(0, 2000)}`);
  }

  #enqueue(work: () => Promise<void>): void {
    this.#writes = this.#writes.then(work).catch((error) => this.#log(messageOf(error)));
  }

  #save(last = false): void {
    this.#savedMs = this.match.nowMs;
    this.#enqueue(async () => {
      const tape = this.match.tape();
      if (tape.ticks === 0) return;
      await writeAtomically(`${this.#path}.json`, formatTape(tape));
      if (last) this.#log(`saved ${this.#path}.json`);
    });
  }

  #report(desync: Desync): void {
    if (++this.#reports > MAX_REPORTS) return;
    const path = `${this.#path}.desync-${this.#reports}.json`;
    this.#enqueue(async () => {
      const report = await reportDesync(await this.file.load(), this.match.tape(), desync, pause);
      await writeAtomically(path, JSON.stringify(report));
      this.#log(`${report.summary}; saved ${path}`);
    });
  }

  async #close(): Promise<void> {
    this.#log(`ended at tick ${this.match.tick}: ${this.match.ended?.reason}`);
    this.#save(true);
    await this.#writes;
    this.match.dispose();
  }
}
