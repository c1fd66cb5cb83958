import { fork } from 'node:child_process';
import type { Keeper } from '../project/keeper/keeper.js';
import type { Progress } from '../project/progress.js';
import type { ToolReply } from './reply.js';

export interface Call {
  readonly name: string;
  readonly args: Record<string, unknown>;
}

export type RunnerMessage = { readonly reply: ToolReply } | { readonly progress: Parameters<Progress> };

/** A process that runs tools, one at a time. Game code runs only there, so a game that hangs or dies cannot take the server with it. */
export class Runner {
  readonly #child;
  readonly #life = new AbortController();

  constructor(keeper: Keeper) {
    const { folder } = keeper;
    this.#child = fork(new URL('./runner-process.js', import.meta.url), {
      detached: process.platform !== 'win32',
      env: { ...process.env, TMPDIR: folder, TEMP: folder, TMP: folder },
      // Standard output belongs to the protocol.
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    if (this.#child.pid !== undefined)
      this.#life.signal.addEventListener('abort', keeper.hold(this.#child.pid));
    this.#child.on('error', (error) => this.end(error.message));
    this.#child.on('exit', (status, signal) =>
      this.end(`its process ended with ${signal ?? `status ${status}`}`),
    );
  }

  get ended(): boolean {
    return this.#life.signal.aborted;
  }

  /** A call under way rejects with the reason. */
  end(reason = 'it was stopped'): void {
    this.#life.abort(new Error(reason));
  }

  async call(call: Call, cancel: AbortSignal, progress: Progress): Promise<ToolReply> {
    const { signal } = this.#life;
    const done = new AbortController();
    cancel.addEventListener('abort', () => this.end('the call was cancelled'), { signal: done.signal });
    try {
      return await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
        this.#child.on('message', (message: RunnerMessage) =>
          'reply' in message ? resolve(message.reply) : progress(...message.progress),
        );
        this.#child.send(call);
      });
    } finally {
      done.abort();
      this.#child.removeAllListeners('message');
    }
  }
}
