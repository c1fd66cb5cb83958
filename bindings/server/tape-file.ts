// A match's tape on disk, appended as the match runs. What has been handed to it is dropped from the match's memory.
import { type FileHandle, mkdir, open, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '../../kernel/data/errors.js';
import type { Match } from '../../kernel/net/server/match.js';
import { TapeRecorder } from '../../kernel/tape/recorder.js';

export class TapeAppender {
  readonly #recorder: TapeRecorder;
  /** Blocks that the disk has not taken. After a failure they wait for the next attempt. */
  readonly #waiting: Uint8Array[] = [];
  #handle?: FileHandle;
  #writtenBytes = 0;
  #writes = Promise.resolve();
  #failing = false;

  constructor(
    readonly path: string,
    readonly match: Pick<Match, 'timeline' | 'loaded'>,
    readonly onProblem: (problem: string) => void,
  ) {
    this.#recorder = new TapeRecorder(match.timeline, match.loaded.build);
  }

  /** Resolves once the ticks so far are in the file, or have failed to get there. */
  append(last = false): Promise<void> {
    const bytes = this.#recorder.take(last);
    if (bytes.length > 0) this.#waiting.push(bytes);
    this.match.timeline.forgetPast();
    this.#writes = this.#writes.then(() => this.#write()).catch((error) => this.#fail(error));
    return this.#writes;
  }

  async #write(): Promise<void> {
    for (let bytes = this.#waiting[0]; bytes; bytes = this.#waiting[0]) {
      if (!this.#handle) {
        await mkdir(dirname(this.path), { recursive: true });
        this.#handle = await open(this.path, 'wx');
      }
      const { bytesWritten } = await this.#handle.write(bytes, 0, bytes.length, this.#writtenBytes);
      this.#writtenBytes += bytesWritten;
      if (bytesWritten < bytes.length) this.#waiting[0] = bytes.subarray(bytesWritten);
      else this.#waiting.shift();
    }
    this.#failing = false;
  }

  #fail(error: unknown): void {
    if (!this.#failing) this.onProblem(`cannot write ${this.path}: ${messageOf(error)}`);
    this.#failing = true;
  }

  /** A match that ran no tick leaves no file. */
  async close(): Promise<'saved' | 'empty' | 'lost'> {
    await this.append(true);
    await this.#handle?.sync().catch((error) => this.#fail(error));
    await this.#handle?.close().catch((error) => this.#fail(error));
    if (this.#failing) return 'lost';
    return this.#writtenBytes > 0 ? 'saved' : 'empty';
  }

  /** The whole tape, with any part that the disk refused. Null if the file has been taken away. */
  async read(): Promise<Uint8Array | null> {
    try {
      const written = this.#writtenBytes > 0 ? await readFile(this.path) : Buffer.alloc(0);
      return this.#waiting.length === 0 ? written : Buffer.concat([written, ...this.#waiting]);
    } catch (error) {
      this.onProblem(`cannot read ${this.path}: ${messageOf(error)}`);
      return null;
    }
  }
}
