// The worker of an online run. It is an entry of its own, so that an offline game downloads none of this.
import { expose, transfer } from 'comlink';
import type { Update } from '../worker/host.js';
import { loadLinkedGame } from '../worker/loader.js';
import { holdLock } from '../worker/lock.js';
import { OnlineHost } from './online-host.js';

class WorkerHost extends OnlineHost {
  readonly holdLock = holdLock;

  override advance(...args: Parameters<OnlineHost['advance']>): Update {
    const update = super.advance(...args);
    return transfer(
      update,
      update.frames.map(({ buffer }) => buffer),
    );
  }
}

expose(new WorkerHost(loadLinkedGame));
