import { expose, transfer } from 'comlink';
import { Host, type Update } from './host.js';
import { loadLinkedGame } from './loader.js';

class WorkerHost extends Host {
  override advance(...args: Parameters<Host['advance']>): Update {
    const update = super.advance(...args);
    return transfer(
      update,
      update.frames.map(({ buffer }) => buffer),
    );
  }

  /** Resolves once this worker holds the lock. It never lets go, so whoever gets it next knows that the worker has died. */
  holdLock(name: string): Promise<void> {
    return new Promise((held) => navigator.locks.request(name, () => new Promise(() => held())));
  }
}

export type { WorkerHost };

expose(new WorkerHost(loadLinkedGame));
