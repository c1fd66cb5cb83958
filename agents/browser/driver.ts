// The harness's side inside the page. `installDriver` is sent there as text, so it uses nothing from outside itself.
import type { Run, TimedChange } from '../../bindings/page/run.js';
import type { StartOptions } from '../../bindings/page/start.js';
import type { Parts } from '../../kernel/world/world.js';
import type { Clock } from './browser.js';

export interface DriverSetup {
  readonly clock: Clock;
  readonly options: StartOptions<Parts>;
  /** Timed from the run's first frame. With these, the page's own inputs, commands and pauses are ignored. */
  readonly changes?: readonly TimedChange[];
  readonly stopAt?: number;
}

interface Driver {
  run?: Run;
  /** The timestamp of the run's first frame. */
  originMs?: number;
  /** Why the game did not start, or stopped. */
  failure?: string;
  /** For each frame from the first: its time since then, and the newest tick once the worker had answered. */
  readonly frames: [timeMs: number, tick: number][];
  /** Waits for the worker after a frame. */
  settle(): Promise<void>;
  /** Under an injected clock, runs frames at these timestamps. */
  runFrames(timesMs: readonly number[]): Promise<void>;
}

declare global {
  var __SAMETICK_DRIVER__: Driver;
}

export function installDriver({ clock, options, changes, stopAt }: DriverSetup): void {
  const nativeRequest = requestAnimationFrame.bind(window);
  const callbacks = new Map<number, FrameRequestCallback>();
  let [lastId, fed, nowMs, requested, unsettled] = [0, 0, 0, false, false];

  function frame(timeMs: number): void {
    [nowMs, requested] = [timeMs, false];
    const { run, originMs } = driver;
    // As with a keyboard, a change reaches the page before the first frame after it, and keeps its own timestamp.
    for (
      let next = changes?.[fed];
      run && originMs !== undefined && next && originMs + next.timeMs <= timeMs;
      next = changes?.[++fed]
    )
      run.feed([{ ...next, timeMs: originMs + next.timeMs }]);
    for (const [id, callback] of [...callbacks]) {
      try {
        if (callbacks.delete(id)) callback(timeMs);
      } catch (error) {
        reportError(error);
      }
    }
    if (run?.frames) driver.originMs ??= timeMs;
    unsettled = driver.originMs !== undefined;
  }

  const driver: Driver = {
    frames: [],
    async settle() {
      await driver.run?.idle();
      if (unsettled) driver.frames.push([nowMs - (driver.originMs ?? 0), driver.run?.latest.tick ?? 0]);
      unsettled = false;
    },
    async runFrames(timesMs) {
      for (const timeMs of timesMs) {
        frame(timeMs);
        await driver.settle();
      }
    },
  };
  globalThis.__SAMETICK_DRIVER__ = driver;

  window.requestAnimationFrame = (callback) => {
    if (clock === 'real' && !requested) nativeRequest(frame);
    requested = true;
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => void callbacks.delete(id);
  if (clock === 'injected') performance.now = () => nowMs;

  const fail = (error: unknown) => {
    driver.failure ??= error instanceof Error ? error.message : String(error);
  };
  globalThis.__SAMETICK_HARNESS__ = {
    configure: ({ from, tape, ...own }) => ({
      ...own,
      ...(!changes && from && { from }),
      ...(!changes && tape && { tape }),
      ...options,
    }),
    fail,
    attach(run) {
      // A page may start a run, dispose of it and start another, as React does in development.
      if (driver.run && !driver.run.signal.aborted) return;
      driver.run = run;
      run.stopAt = stopAt ?? run.stopAt;
      run.onError(fail);
      if (!changes) return;
      const ignore = async () => {};
      for (const method of [
        'send',
        'join',
        'leave',
        'setParams',
        'setState',
        'pause',
        'resume',
        'restart',
        'play',
        'seek',
        'rewind',
      ])
        Object.assign(run, { [method]: ignore });
      Object.assign(run.input, { set: ignore, turn: ignore, rebind: ignore });
    },
  };
}
