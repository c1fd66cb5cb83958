// The page's part of `vite dev`. The plugin lists it as an extension there, and nowhere else.
import type { ViteHotContext } from 'vite/types/hot.js';
import type { GameDescription } from '../../kernel/game.js';
import type { PageExtension } from '../page/extensions.js';
import { ERROR_EVENT } from './protocol.js';

export interface DevtoolsSetup {
  readonly hot: ViteHotContext | undefined;
  readonly base: string;
  /** Absent while the game does not build. */
  readonly game: GameDescription | undefined;
}

export function devtools({ hot }: DevtoolsSetup): PageExtension {
  function fail(error: unknown): void {
    const { message, stack } = error as Error;
    console.error(error);
    hot?.send(ERROR_EVENT, { message, stack });
  }
  return { fail, attach: (run) => void run.onError(fail) };
}
