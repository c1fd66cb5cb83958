// Replays that take long run on other threads, so that rooms and requests go on meanwhile. A thread is kept for the next job,
// because starting one and warming its code up costs as much as several minutes of a small game.
import { availableParallelism } from 'node:os';
import type { GameBundle } from '../../node/bundle.js';
import { JobThread } from './job-thread.js';
import { MemoryError } from './limits.js';
import type { Answers, Job } from './thread.js';

interface Limits {
  /** Counted from the job's start, not from when it began to wait. */
  readonly seconds?: number;
  /** Of the thread's JavaScript heap. */
  readonly megabytes?: number;
  readonly signal?: AbortSignal;
}

const MAX_WAITING = 1000;
const IDLE_MS = 60_000;

class Pool {
  readonly #waiting: (() => void)[] = [];
  /** Oldest first, each with the timer that stops it. */
  readonly #idle = new Map<JobThread, NodeJS.Timeout>();
  #freeTurns: number;

  constructor(readonly size: number) {
    this.#freeTurns = size;
  }

  async run(bundle: GameBundle, job: Job, limits: Limits): Promise<unknown> {
    if (this.#waiting.length >= MAX_WAITING)
      throw new Error(`${MAX_WAITING} tapes are already waiting to be played; try again later`);
    if (this.#freeTurns > 0) this.#freeTurns--;
    else await new Promise<void>((turn) => this.#waiting.push(turn));
    try {
      return await this.#runNow(bundle, job, limits);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freeTurns++;
    }
  }

  async #runNow(bundle: GameBundle, job: Job, { seconds, megabytes, signal }: Limits): Promise<unknown> {
    const runOn = async (thread: JobThread) => {
      const answer = await thread.run(job, seconds, signal);
      this.#keep(thread);
      return answer;
    };
    signal?.throwIfAborted();
    const used = [...this.#idle.keys()].find(
      (thread) => thread.bundle === bundle && thread.megabytes === megabytes && !thread.stopped,
    );
    if (used) {
      this.#take(used);
      try {
        return await runOn(used);
      } catch (error) {
        // What earlier jobs left behind must not count against this one.
        if (!(error instanceof MemoryError)) throw error;
      }
    }
    return runOn(new JobThread(bundle, megabytes));
  }

  #take(thread: JobThread): JobThread {
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    return thread;
  }

  #keep(thread: JobThread): void {
    const [oldest] = this.#idle.keys();
    if (oldest && this.#idle.size >= this.size) this.#take(oldest).stop();
    this.#idle.set(thread, setTimeout(() => this.#take(thread).stop(), IDLE_MS).unref());
  }
}

/** Each kind has its own threads, so that a long match's report keeps no verdict waiting. */
const pools: Record<Job['kind'], Pool> = {
  // One core is left to the main thread.
  referee: new Pool(Math.max(1, availableParallelism() - 1)),
  desync: new Pool(1),
};

export function runJob<Own extends Job>(
  bundle: GameBundle,
  job: Own,
  limits: Limits,
): Promise<Answers[Own['kind']]> {
  return pools[job.kind].run(bundle, job, limits) as Promise<Answers[Own['kind']]>;
}
