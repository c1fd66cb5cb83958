import { expose, transfer } from 'comlink';
import type { Host } from './host.js';

export interface Locking {
  /** Resolves once this worker holds the lock. It never lets go, so whoever gets it next knows that the worker has died. */
  holdLock(name: string): Promise<void>;
}

/** Lets the page call a host. Its frames move there without a copy. */
export function exposeHost(host: Pick<Host, 'advance'>): void {
  const advance = host.advance.bind(host);
  const additions: Locking & Pick<Host, 'advance'> = {
    holdLock: (name) => new Promise((held) => navigator.locks.request(name, () => new Promise(() => held()))),
    advance(...args) {
      const update = advance(...args);
      return transfer(
        update,
        update.frames.map(({ buffer }) => buffer),
      );
    },
  };
  expose(Object.assign(host, additions));
}
