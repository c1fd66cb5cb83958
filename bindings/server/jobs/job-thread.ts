// A thread that has one game loaded, and does one job at a time.
import { Worker } from 'node:worker_threads';
import { UsageError } from '../../../kernel/data/errors.js';
import type { GameBundle } from '../../node/bundle.js';
import { LimitError, MemoryError } from './limits.js';
import type { Job } from './thread.js';

export class JobThread {
  stopped = false;
  readonly #worker: Worker;
  /** Of the job under way. */
  #settle?: { resolve(answer: unknown): void; reject(error: Error): void };

  constructor(
    readonly bundle: GameBundle,
    /** The limit of its JavaScript heap. */
    readonly megabytes: number | undefined,
  ) {
    this.#worker = new Worker(new URL('./thread.js', import.meta.url), {
      workerData: bundle,
      // The main thread's flags, such as `--eval` or a loader, are not for this file.
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: megabytes },
    })
      .on('message', (answer) => this.#settle?.resolve(answer))
      .on('error', (error) => this.stop(this.#withItsClass(error)))
      .on('exit', () => this.stop(new Error('the thread stopped with no answer')));
  }

  /** An error loses its class on the way from the thread. */
  #withItsClass(error: NodeJS.ErrnoException): Error {
    if (error.code === 'ERR_WORKER_OUT_OF_MEMORY' || error.name === 'MemoryError')
      return new MemoryError(this.megabytes);
    return error.name === 'UsageError' ? new UsageError(error.message) : error;
  }

  /** If it rejects, the thread has stopped. */
  run(job: Job, seconds?: number, signal?: AbortSignal): Promise<unknown> {
    const abort = () => this.stop(new Error('the server is stopping'));
    const overrun = () => this.stop(new LimitError(`it took more than ${seconds} seconds`));
    const timer = seconds === undefined ? undefined : setTimeout(overrun, seconds * 1000);
    signal?.addEventListener('abort', abort);
    this.#worker.ref();
    return new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
      this.#worker.postMessage(job);
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      // An idle thread does not keep the process alive.
      this.#worker.unref();
    });
  }

  stop(error = new Error('the thread was stopped')): void {
    this.stopped = true;
    this.#settle?.reject(error);
    void this.#worker.terminate();
  }
}
