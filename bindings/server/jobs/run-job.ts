// Replays that take long run on a thread of their own, so that rooms and requests go on meanwhile.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { UsageError } from '../../../kernel/data/errors.js';
import type { GameBundle } from '../../node/bundle.js';
import type { Answers, Job, Order } from './thread.js';

interface Limits {
  /** Counted from the job's start, not from when it began to wait. */
  readonly seconds?: number;
  /** Of the thread's JavaScript heap. */
  readonly megabytes?: number;
  readonly signal?: AbortSignal;
}

/** The job was stopped at one of its limits. */
export class LimitError extends Error {}

const MAX_WAITING = 1000;

/** Each kind has its own threads, so that a long match's report keeps no verdict waiting. */
const queues: Record<Job['kind'], { freeThreads: number; waiting: (() => void)[] }> = {
  // One core is left to the main thread.
  referee: { freeThreads: Math.max(1, availableParallelism() - 1), waiting: [] },
  desync: { freeThreads: 1, waiting: [] },
};

function runOnThread(order: Order, { seconds, megabytes, signal }: Limits): Promise<unknown> {
  signal?.throwIfAborted();
  const thread = new Worker(new URL('./thread.js', import.meta.url), {
    workerData: order,
    // The main thread's flags, such as `--eval` or a loader, are not for this file.
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: megabytes },
  });
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve, reject) => {
    if (seconds !== undefined)
      timer = setTimeout(
        () => reject(new LimitError(`it took more than ${seconds} seconds`)),
        seconds * 1000,
      );
    signal?.addEventListener('abort', () => reject(new Error('the server is stopping')));
    thread.on('message', resolve);
    thread.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ERR_WORKER_OUT_OF_MEMORY')
        reject(new LimitError(`it took more than ${megabytes} MB of memory`));
      // An error loses its class on the way from the thread.
      else reject(error.name === 'UsageError' ? new UsageError(error.message) : error);
    });
    thread.on('exit', () => reject(new Error('the thread stopped with no answer')));
  }).finally(() => {
    clearTimeout(timer);
    return thread.terminate();
  });
}

export async function runJob<Own extends Job>(
  bundle: GameBundle,
  job: Own,
  limits: Limits,
): Promise<Answers[Own['kind']]> {
  const queue = queues[job.kind];
  if (queue.waiting.length >= MAX_WAITING)
    throw new Error(`${MAX_WAITING} tapes are already waiting to be played; try again later`);
  if (queue.freeThreads > 0) queue.freeThreads--;
  else await new Promise<void>((turn) => queue.waiting.push(turn));
  try {
    return (await runOnThread(
      { job, bundle: { ...bundle, map: bundle.map.toString() } },
      limits,
    )) as Answers[Own['kind']];
  } finally {
    const next = queue.waiting.shift();
    if (next) next();
    else queue.freeThreads++;
  }
}
