import { createElement, type ReactNode, useEffect, useMemo, useState } from 'react';
import type { AnyGame, Game, PartsOf } from '../../kernel/game/game.js';
import type { Run } from '../page/run.js';
import { type RunOf, type RunSource, type StartOptions, start } from '../page/start.js';
import { RunContext, useLatest } from './context.js';

export interface Loading {
  /** From 0 to 1, once the download has begun. */
  readonly progress?: number;
  /** Why the game could not start. */
  readonly error?: Error;
}

/** The options of `start` are read once, on mounting. To start again with others, change the `key`. */
export interface RunProviderProps<G extends AnyGame = Game>
  extends Omit<StartOptions<PartsOf<G>>, 'signal' | 'onProgress'> {
  /** A run that was started elsewhere, and that is not disposed of here. */
  run?: RunOf<G>;
  /** `false` if a loop of your own calls `run.frame`. */
  loop?: boolean;
  /** Shown until the run has started. A function also gets a failure, which otherwise goes to an error boundary. */
  fallback?: ReactNode | ((loading: Loading) => ReactNode);
  children?: ReactNode;
}

type Starting = Loading & { readonly run?: Run; readonly online?: RunSource };

function useStart(options: StartOptions<PartsOf<Game>>, wanted: boolean): Starting {
  const [starting, setStarting] = useState<Starting>({});
  const latest = useLatest(options);
  useEffect(() => {
    if (!wanted) return;
    const life = new AbortController();
    const { online } = latest.current;
    const update = (change: Starting) => {
      if (!life.signal.aborted) setStarting((before) => ({ ...before, ...change }));
    };
    start({ ...latest.current, signal: life.signal, onProgress: (progress) => update({ progress }) }).then(
      (run) => update({ run, online }),
      (error) => update({ error: error instanceof Error ? error : new Error(String(error)) }),
    );
    return () => {
      life.abort();
      setStarting({});
    };
  }, [wanted, latest]);
  return starting;
}

/** Several loops may offer the same frame. The first one brings it on screen. */
function oncePerFrame(run: Run): (nowMs: number) => void {
  let lastMs = -Infinity;
  return (nowMs) => {
    if (nowMs <= lastMs) return;
    lastMs = nowMs;
    run.frame(nowMs);
  };
}

/** Starts the game, runs it in every frame, and disposes of it on unmounting. Its children always have a run. */
export function RunProvider<G extends AnyGame = Game>(props: RunProviderProps<G>): ReactNode {
  const { run: given, loop = true, fallback, children, ...options } = props as RunProviderProps;
  const starting = useStart(options, !given);
  const { progress, error } = starting;
  const run = given ?? starting.run;
  const online = given ? options.online : starting.online;
  const frame = useMemo(() => (run && loop ? oncePerFrame(run) : undefined), [run, loop]);
  const value = useMemo(() => run && { run, online, frame }, [run, online, frame]);
  useEffect(() => {
    if (!frame) return;
    let request = requestAnimationFrame(function next(nowMs) {
      request = requestAnimationFrame(next);
      frame(nowMs);
    });
    return () => cancelAnimationFrame(request);
  }, [frame]);
  useEffect(() => {
    if (error) reportError(error);
  }, [error]);

  if (value) return createElement(RunContext, { value }, children);
  if (typeof fallback === 'function') return fallback({ progress, error });
  if (error) throw error;
  return fallback;
}
