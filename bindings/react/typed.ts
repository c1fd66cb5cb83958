import type { ReactNode } from 'react';
import type { AnyGame, ObservedOf } from '../../kernel/game/game.js';
import type { RunOf } from '../page/start.js';
import { useRun } from './context.js';
import { type Equal, useObserved } from './hooks.js';
import { RunProvider, type RunProviderProps } from './provider.js';

export interface TypedFor<G extends AnyGame> {
  RunProvider(props: RunProviderProps<G>): ReactNode;
  useRun(): RunOf<G>;
  useObserved<T = ObservedOf<G>>(
    selector?: (observed: ObservedOf<G>, run: RunOf<G>) => T,
    equal?: Equal<T>,
  ): T;
}

/** The same provider and hooks, with a game's types: `export const { useObserved } = typedFor<typeof game>()`. */
export function typedFor<G extends AnyGame>(): TypedFor<G> {
  return { RunProvider, useRun, useObserved } as TypedFor<G>;
}
