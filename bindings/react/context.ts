import { createContext, useContext, useInsertionEffect, useRef } from 'react';
import { UsageError } from '../../kernel/data/errors.js';
import type { AnyGame, Game } from '../../kernel/game/game.js';
import type { Run } from '../page/run.js';
import type { RunOf, RunSource } from '../page/start.js';

interface Provided {
  readonly run: Run;
  readonly online?: RunSource;
  /** Brings a frame on screen, unless another loop already has. */
  readonly frame?: (nowMs: number) => void;
}

export const RunContext = /* @__PURE__ */ createContext<Provided | undefined>(undefined);

export function useProvided(): Provided {
  const provided = useContext(RunContext);
  if (!provided) throw new UsageError("sametick's hooks and components need a <RunProvider> above them");
  return provided;
}

/** The run of the nearest `<RunProvider>`. Ticks cause no render. */
export function useRun<G extends AnyGame = Game>(): RunOf<G> {
  return useProvided().run as unknown as RunOf<G>;
}

/** The value of the last render, for a subscription that should outlast renders. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}
