import { proxy, releaseProxy, transfer, wrap } from 'comlink';
import { SaveError, UsageError } from '../../kernel/data/errors.js';
import type { Update } from '../worker/base-host.js';
import { openChannel } from '../worker/channel.js';
import type { Additions } from '../worker/expose.js';
import type { LocalHost } from '../worker/host.js';
import type { NumberedPoses } from '../worker/outbox.js';
import { AnyOriginWorker as Worker } from './any-origin-worker.js';
import { createInlineHost } from './inline.js';

type Method<H, Name extends keyof H> = Extract<H[Name], (...args: never[]) => unknown>;

/** An error loses its class on the way from the worker. */
function withItsClass(error: Error): Error {
  if (error?.name === 'SaveError') return new SaveError(error.message);
  return error?.name === 'UsageError' ? new UsageError(error.message) : error;
}

/** The connection to a host. Every call settles, even if the host is disposed of or dies. */
export class Connection<H = LocalHost> {
  /** Gets the updates that no call has asked for. */
  onUpdate?: (update: Update) => void;
  /** Gets the poses that come by the broadcast channel, ahead of their update. */
  onPoses?: (poses: NumberedPoses) => void;
  /** When a held key last repeated. See `BaseRun.starved`. */
  keyRepeatMs = -Infinity;
  readonly #rejections = new Set<(error: Error) => void>();
  readonly #life = new AbortController();

  private constructor(
    private readonly host: unknown,
    private readonly end: () => void,
  ) {}

  static async inline(): Promise<Connection> {
    const host = await createInlineHost();
    return new Connection(host, () => host.dispose());
  }

  static worker(
    worker = new Worker(new URL('../worker/entry.js', import.meta.url), { type: 'module', name: 'sametick' }),
  ): Connection {
    const remote = wrap<Additions>(worker);
    const name = `sametick ${crypto.getRandomValues(new Uint32Array(4))}`;
    const channel = openChannel(name);
    const connection = new Connection(remote, () => {
      channel?.close();
      remote[releaseProxy]();
      worker.terminate();
    });
    void remote.openChannel(name);
    if (channel) channel.onmessage = ({ data }) => connection.onPoses?.(data);
    worker.addEventListener('message', ({ data }) => data.update && connection.onUpdate?.(data.update));
    const noteRepeat = ({ repeat }: KeyboardEvent) => {
      if (repeat) connection.keyRepeatMs = performance.now();
    };
    addEventListener('keydown', noteRepeat, { capture: true, signal: connection.signal });
    const died = (cause: string) =>
      connection.close(new Error(`the simulation's worker stopped: ${cause}; start the game again`));
    worker.addEventListener('error', (event) => died(event.message || 'its script could not be loaded'));
    // Browsers send no event when a worker is killed. There are no locks on plain http, or in a sandboxed frame.
    remote
      .holdLock(name)
      .then(() => navigator.locks.request(name, () => died('it was closed or ran out of memory')))
      .catch(() => {});
    return connection;
  }

  /** Aborts when the connection closes. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  call<Name extends keyof H>(
    name: Name,
    ...args: Parameters<Method<H, Name>>
  ): Promise<Awaited<ReturnType<Method<H, Name>>>> {
    const sent = args.map((arg: unknown) => {
      if (typeof arg === 'function') return proxy(arg);
      return Array.isArray(arg) && arg[0] instanceof ArrayBuffer ? transfer(arg, arg) : arg;
    });
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      this.#rejections.add(reject);
      const host = this.host as Record<Name, (...args: unknown[]) => never>;
      (async () => host[name](...sent))()
        .then(resolve, (error) => reject(withItsClass(error)))
        .finally(() => this.#rejections.delete(reject));
    });
  }

  close(reason: Error): void {
    if (this.signal.aborted) return;
    this.#life.abort(reason);
    for (const reject of this.#rejections) reject(reason);
    this.end();
  }
}
