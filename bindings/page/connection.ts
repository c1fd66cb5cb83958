import { proxy, type Remote, releaseProxy, transfer, wrap } from 'comlink';
import { UsageError } from '../../kernel/errors.js';
import type { WorkerHost } from '../worker/entry.js';
import type { Host } from '../worker/host.js';
import { createInlineHost } from './inline.js';

type Method = keyof Host;

/** The line to a host. Every call settles, even if the host is disposed of or dies. */
export class Connection {
  readonly #host: Host | Remote<WorkerHost>;
  readonly #end: () => void;
  readonly #rejections = new Set<(error: Error) => void>();
  #closed: Error | undefined;

  private constructor(host: Host | Remote<WorkerHost>, end: () => void) {
    this.#host = host;
    this.#end = end;
  }

  static async inline(): Promise<Connection> {
    const host = await createInlineHost();
    return new Connection(host, () => host.dispose());
  }

  static worker(): Connection {
    const worker = new Worker(new URL('../worker/entry.js', import.meta.url), { type: 'module', name: 'sametick' });
    const remote = wrap<WorkerHost>(worker);
    const connection = new Connection(remote, () => {
      remote[releaseProxy]();
      worker.terminate();
    });
    const died = (cause: string) => connection.close(new Error(`the simulation's worker stopped: ${cause}; start the game again`));
    worker.addEventListener('error', (event) => died(event.message || 'its script could not be loaded'));
    // Browsers send no event when a worker is killed. Locks exist on https and on localhost.
    if (navigator.locks) {
      const name = `sametick ${crypto.randomUUID()}`;
      void remote.holdLock(name).then(() => navigator.locks.request(name, () => died('it was closed or ran out of memory')));
    }
    return connection;
  }

  call<Name extends Method>(name: Name, ...args: Parameters<Host[Name]>): Promise<Awaited<ReturnType<Host[Name]>>> {
    const sent = args.map((arg) => {
      if (typeof arg === 'function') return proxy(arg);
      return Array.isArray(arg) && arg[0] instanceof ArrayBuffer ? transfer(arg, arg) : arg;
    });
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed;
      this.#rejections.add(reject);
      const host = this.#host as unknown as Record<Method, (...args: unknown[]) => never>;
      (async () => host[name](...sent))()
        // An error loses its class on the way from the worker.
        .then(resolve, (error) => reject(error?.name === 'UsageError' ? new UsageError(error.message) : error))
        .finally(() => this.#rejections.delete(reject));
    });
  }

  close(reason: Error): void {
    if (this.#closed) return;
    this.#closed = reason;
    for (const reject of this.#rejections) reject(reason);
    this.#end();
  }
}
