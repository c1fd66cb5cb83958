import { expose, transfer } from 'comlink';
import type { Update } from './base-host.js';
import { openChannel } from './channel.js';
import { Outbox } from './outbox.js';

export interface Additions {
  /** Resolves once this worker holds the lock. It never lets go, so whoever gets it next knows that the worker has died. */
  holdLock(name: string): Promise<void>;
  openChannel(name: string): void;
}

const outbox = new Outbox();

/** Sends an update that the page has not asked for. */
export function push(update: Update): void {
  const [packed, buffers] = outbox.pack(update);
  postMessage({ update: packed }, { transfer: buffers });
}

/** Lets the page call a host. The frames of the methods in `streaming` move there without a copy. */
export function exposeHost<Name extends string>(
  host: Record<Name, (...args: never[]) => Update>,
  streaming: readonly Name[],
): void {
  for (const name of streaming) {
    const method = host[name].bind(host);
    host[name] = (...args) => transfer(...outbox.pack(method(...args)));
  }
  const additions: Additions = {
    holdLock: (name) =>
      new Promise((held, refused) =>
        navigator.locks.request(name, () => new Promise(() => held())).catch(refused),
      ),
    openChannel(name) {
      outbox.channel = openChannel(name);
    },
  };
  expose(Object.assign(host, additions));
}
