// Plays a tape file, and says so if the game no longer does what the tape recorded.
import { messageOf } from '../../kernel/data/errors.js';
import { MAX_COMPACT_TAPE_BYTES } from '../../kernel/data/limits.js';
import { compareHashes } from '../../kernel/tape/compare-hashes.js';
import type { TapeSource } from '../../kernel/tape/format.js';
import { type OpenTape, readHashes, readTape } from '../../kernel/tape/read.js';
import { RunError } from '../page/failure.js';
import type { Run } from '../page/run.js';
import { parseTapeBytes } from '../tape-bytes.js';

/** A comparison reads the whole run so far, so they grow rarer as it grows. */
const GROWTH = 1.25;

export class DroppedTape {
  #compared = 0;
  #differs = false;

  private constructor(
    readonly run: Run,
    readonly name: string,
    readonly tape: OpenTape,
  ) {}

  static async play(run: Run, file: File): Promise<DroppedTape> {
    try {
      if (file.size > MAX_COMPACT_TAPE_BYTES)
        throw new Error(`a tape holds at most ${MAX_COMPACT_TAPE_BYTES >>> 20} MB`);
      const source = parseTapeBytes(new Uint8Array(await file.arrayBuffer()));
      const tape = readTape(source, run.game);
      await run.play(source as TapeSource);
      return new DroppedTape(run, file.name, tape);
    } catch (error) {
      throw error instanceof RunError ? error : new Error(`Cannot play ${file.name}: ${messageOf(error)}`);
    }
  }

  /** False once the run has been restarted, taken over or played on. */
  get isPlaying(): boolean {
    return this.run.length === this.tape.ticks;
  }

  get hasEnded(): boolean {
    return this.isPlaying && this.run.paused && this.run.latest.tick === this.tape.ticks;
  }

  /** Compares the ticks that have played. Returns a warning, once. */
  async compare(): Promise<string | undefined> {
    const { run, tape } = this;
    const isDue = run.latest.tick > this.#compared * (run.paused ? 1 : GROWTH);
    if (!tape.hashes || this.#differs || !isDue) return undefined;
    const played = await run.tape();
    const { firstMismatch } = compareHashes(tape.hashes, readHashes(played.hashes, played.ticks));
    this.#compared = played.ticks;
    if (firstMismatch === null || !this.isPlaying) return undefined;
    this.#differs = true;
    return `From tick ${firstMismatch}, this is not the run that ${this.name} recorded: the hashes differ. sametick replay says why.`;
  }
}
