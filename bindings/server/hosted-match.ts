// A match on a Node process: its timer, its hooks, and the files that it leaves.
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { messageOf } from '../../kernel/data/errors.js';
import type { Ending } from '../../kernel/net/protocol/wire.js';
import type { Desync } from '../../kernel/net/server/desync.js';
import type { Match } from '../../kernel/net/server/match.js';
import { wrapCheckpoint } from '../../kernel/tape/checkpoint.js';
import { randomName } from '../net/addresses.js';
import { callHook } from './hooks.js';
import type { MatchHost } from './host.js';
import { runJob } from './jobs/run-job.js';
import { TapeAppender } from './tape-file.js';

const UPDATE_EVERY_MS = 4;
/** A process that is killed loses this much of its tape, and whatever the disk had not taken. */
const APPEND_EVERY_MS = 500;

/** Large chunks, because each one waits for a turn of the rooms' thread. */
async function compressOffThread(contents: Uint8Array): Promise<Uint8Array> {
  return wrapCheckpoint(await promisify(deflateRaw)(contents, { level: 1, chunkSize: 2 ** 22 }));
}

export class HostedMatch {
  /** Settles when the match is over and its last connection has closed. */
  readonly finished: Promise<void>;
  /** Settles when its files are written too, and `onEnd` has run. It never rejects. */
  readonly done: Promise<void>;
  readonly #path: string;
  readonly #tape: TapeAppender;
  readonly #reports: Promise<void>[] = [];
  readonly #stopping = new AbortController();

  constructor(
    readonly room: string,
    readonly match: Match,
    readonly host: MatchHost,
  ) {
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '');
    this.#path = join(host.out, `${time}-${room.replace(/[^\w-]/g, '_')}-${randomName(2)}`);
    this.#tape = new TapeAppender(`${this.#path}.tape`, match, (problem) => this.#log(problem));
    match.lobby.id = randomName(8);
    match.onDesync = (desync) => this.#reports.push(this.#report(desync));
    match.compress = compressOffThread;
    match.lobby.admit = (hello) => host.admit(room, hello);
    this.finished = this.#run();
    this.done = this.#finish();
  }

  /** Ends the match for a server that is stopping, which cannot wait long for a report. */
  stop(reason: string): Promise<void> {
    this.match.end(reason);
    setTimeout(() => this.#stopping.abort(), 5000).unref();
    return this.done;
  }

  #log(line: string): void {
    this.host.log(this.room, line);
  }

  #run(): Promise<void> {
    const { match } = this;
    let appendedMs = 0;
    return new Promise((finished) => {
      const timer = setInterval(() => {
        match.update();
        if (match.nowMs - appendedMs >= APPEND_EVERY_MS) {
          appendedMs = match.nowMs;
          void this.#tape.append();
        }
        if (!match.finished) return;
        clearInterval(timer);
        finished();
      }, UPDATE_EVERY_MS);
    });
  }

  async #report(desync: Desync): Promise<void> {
    const path = `${this.#path}.desync-${this.#reports.length + 1}.json`;
    try {
      await this.#tape.append();
      const job = { kind: 'desync', desync, tapeFile: this.#tape.path, path } as const;
      const summary = await runJob(this.host.file.bundle, job, { signal: this.#stopping.signal });
      this.#log(`${summary}; saved ${path}`);
    } catch (error) {
      this.#log(`a client diverged at tick ${desync.tick}, and no report was made: ${messageOf(error)}`);
    }
  }

  async #finish(): Promise<void> {
    await this.finished;
    await this.#close().catch((error) => this.#log(messageOf(error)));
    await Promise.all(this.#reports);
  }

  async #close(): Promise<void> {
    const { match, room, host } = this;
    const { cause, reason, result } = match.ended as Ending;
    this.#log(`ended at tick ${match.tick}: ${reason}${result ? `, with ${JSON.stringify(result)}` : ''}`);
    const { path } = this.#tape;
    const outcome = await this.#tape.close();
    match.dispose();
    if (outcome === 'saved') this.#log(`saved ${path}`);
    if (outcome === 'lost') host.lostTapes.push(path);
    const { onEnd } = host.hooks;
    if (!onEnd) return;
    const joined = match.seats.map(({ joined }) => joined);
    const players = joined.slice(0, joined.findLastIndex(Boolean) + 1);
    const tape = outcome === 'empty' ? null : await this.#tape.read();
    const tapeFile = outcome === 'saved' ? path : null;
    await callHook('onEnd', () =>
      onEnd({ room, cause, reason, result, ticks: match.tick, players, tape, tapeFile }),
    );
  }
}
