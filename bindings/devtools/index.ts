// The page's part of `vite dev`. The plugin lists it as an extension there, and nowhere else.
import { dequal } from 'dequal';
import type { ViteHotContext } from 'vite/types/hot.js';
import { messageOf } from '../../kernel/data/errors.js';
import type { GameDescription } from '../../kernel/game/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { StartOptions } from '../../kernel/timeline/start.js';
import type { PageExtension } from '../page/extensions.js';
import type { Run } from '../page/run.js';
import { HotReload } from './hot-reload.js';
import { createOverlay } from './overlay.js';
import { ERROR_EVENT, SAVE_ROUTE } from './protocol.js';
import { Tuning } from './tuning.js';

interface DevtoolsSetup {
  readonly hot: ViteHotContext | undefined;
  readonly base: string;
  /** Tells apart projects that take turns on one port. */
  readonly project: string;
  /** Absent while the game does not build. */
  readonly game: GameDescription | undefined;
}

/** It holds only the params that differ from their defaults, because an edit may change those. */
async function startOf(run: Run): Promise<StartOptions> {
  const { seed = 1, players = 1, params = {}, saved } = await run.script();
  const own = Object.entries(params).filter(([name, value]) => !dequal(value, run.game.params[name]));
  return { seed, players, params: Object.fromEntries(own), saved };
}

export function devtools({ hot, base, project, game }: DevtoolsSetup): PageExtension {
  // A tool that drives the page wants the game alone.
  if (globalThis.__SAMETICK_HARNESS__) return { attach() {} };
  const reload = new HotReload(project, game);
  let current: Tuning | undefined;

  function report(error: unknown): void {
    console.error(error);
    hot?.send(ERROR_EVENT, { message: messageOf(error), stack: (error as Error).stack });
  }

  async function save(tape: Tape): Promise<string> {
    const response = await fetch(base + SAVE_ROUTE, { method: 'POST', body: JSON.stringify(tape) }).catch(
      () => {
        throw new Error('Not saved: the dev server does not answer.');
      },
    );
    if (!response.ok) throw new Error(`Not saved: ${await response.text()}`);
    return response.text();
  }

  const keep = () => reload.keep(current, save);
  hot?.on('vite:beforeFullReload', keep);
  // Vite reloads once its server is back. Firefox also closes the socket for a reload by hand.
  let unloading = false;
  addEventListener('beforeunload', () => {
    unloading = true;
  });
  hot?.on('vite:ws:disconnect', () => (unloading ? undefined : keep()));
  // With its overlay up, Vite may answer even a small update with a reload.
  hot?.on('vite:beforeUpdate', () => (document.querySelector('vite-error-overlay') ? keep() : undefined));

  return {
    configure: (options) => reload.configure(options),
    fail(error) {
      reload.unstore();
      // Vite has already said why a game does not build.
      if (game) report(error);
    },
    attach(run) {
      const tuning = new Tuning(run);
      current = tuning;
      const threw = (error: Error) => {
        reload.threw(run);
        report(error);
      };
      const overlay = createOverlay(run, tuning, {
        save,
        threw,
        ownStart: async () => reload.own ?? startOf(run),
        left: (own) => reload.forget(own),
      });
      run.onError(threw);
      let failed = false;
      const failure = (error: unknown) => {
        failed = true;
        report(error);
      };
      reload.resume(run, failure).then(
        (outcome) => {
          reload.unstore();
          if (outcome) overlay.say(outcome, failed);
        },
        (error) => run.signal.aborted || report(error),
      );
    },
  };
}
