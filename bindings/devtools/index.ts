// The page's part of `vite dev`. The plugin lists it as an extension there, and nowhere else.
import type { ViteHotContext } from 'vite/types/hot.js';
import { messageOf } from '../../kernel/data/errors.js';
import type { GameDescription } from '../../kernel/game/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { PageExtension } from '../page/extensions.js';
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

export function devtools({ hot, base, project, game }: DevtoolsSetup): PageExtension {
  // A tool that drives the page gets no overlay and no hot reload.
  if (globalThis.__SAMETICK_HARNESS__) return { attach() {} };
  const reload = new HotReload(project, game);
  let tuning: Tuning | undefined;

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

  const keep = () => reload.keep(tuning, save);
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
      tuning = new Tuning(run);
      const threw = (error: Error) => {
        reload.threw(run);
        report(error);
      };
      const say = createOverlay(run, tuning, { reload, save, threw });
      run.onError(threw);
      reload.resume(run, report).then(
        ({ note, failed }) => {
          reload.unstore();
          if (note) say(note, failed);
        },
        (error) => run.signal.aborted || report(error),
      );
    },
  };
}
