// The driver's side inside the page. `installHarness` is sent there as text, so it uses only its arguments.

import type { PageExtension } from '../../bindings/page/extensions.js';
import type { Run, TimedChange } from '../../bindings/page/run.js';
import type { StartOptions } from '../../bindings/page/start.js';
import type { Controller } from '../../bindings/test-hooks/controller.js';
import type { Parts } from '../../kernel/world/world.js';
import type { Clock } from './browser.js';
import { toLiteral } from './literal.js';
import { type PaintState, skipOverdraw } from './overdraw.js';

export interface HarnessSetup {
  readonly clock: Clock;
  /** Overrides what the page passes to `start`. */
  readonly start?: StartOptions<Parts> | undefined;
  /** Timed from the run's first frame. With these, the page's own inputs, commands and pauses are ignored. */
  readonly changes?: readonly TimedChange[] | undefined;
  readonly stopAt?: number | undefined;
}

/** The page's one global, `__SAMETICK_HARNESS__`. */
export interface Harness extends PageExtension {
  run?: Run;
  /** Set by the test hooks, in a build that has them. */
  controller?: Controller | undefined;
  /** The timestamp of the run's first frame. */
  originMs?: number;
  /** Why the game did not start, or stopped. */
  failure?: string;
  /** With `changes`, for each frame: its time since the first, and the tick once the worker had answered. */
  readonly frames: [timeMs: number, tick: number][];
  /** By stick: the camera's yaw that the page last gave `run.input.turn` for the first player. */
  readonly turns: Record<string, number>;
  /** While true, the page gets no mouse moves, as when a mouse is lifted off the desk. */
  isMouseLifted?: boolean;
  /** Adds to `changes`, so that a long tape need not be in the page all at once. */
  addChanges(more: readonly TimedChange[]): void;
  hasStarted(): boolean;
  /** Waits for the worker after a frame. */
  settle(): Promise<void>;
  /** Under an injected clock, runs frames at these timestamps. */
  runFrames(timesMs: readonly number[]): Promise<void>;
  /** Under a stepped clock, runs frames of this length. Only the last is painted, and only if asked. */
  step(count: number, frameMs: number, paint?: boolean): Promise<void>;
  /** Waits for a frame of the browser's own. */
  browserFrame(): Promise<unknown>;
}

function installHarness({ clock, start, changes, stopAt }: HarnessSetup, skip: typeof skipOverdraw): void {
  const nativeRequest = requestAnimationFrame.bind(window);
  const callbacks = new Map<number, FrameRequestCallback>();
  const paint: PaintState = { frame: 0, isWanted: true };
  let lastId = 0;
  let waiting = changes ?? [];
  let fed = 0;
  let nowMs = 0;
  let random = 1;
  let isRequested = false;
  let isLogged = true;

  /** As with a keyboard, a change reaches the page before the first frame after it, with its own timestamp. */
  function feedChanges(run: Run, originMs: number): void {
    for (let next = waiting[fed]; next && originMs + next.timeMs <= nowMs; next = waiting[++fed])
      run.feed([{ ...next, timeMs: originMs + next.timeMs }]);
  }

  function frame(timeMs: number): void {
    nowMs = timeMs;
    isRequested = false;
    const { run, originMs } = harness;
    if (run && originMs !== undefined) feedChanges(run, originMs);
    for (const [id, callback] of [...callbacks]) {
      try {
        if (callbacks.delete(id)) callback(timeMs);
      } catch (error) {
        reportError(error);
      }
    }
    if (run?.frames) harness.originMs ??= timeMs;
    isLogged = false;
  }

  function fail(error: unknown): void {
    harness.failure ??= error instanceof Error ? error.message : String(error);
  }

  const harness: Harness = {
    frames: [],
    turns: {},
    fail,
    configure: ({ from, tape, ...own }) => ({
      // On a driven clock, what is drawn must not depend on how busy the machine is.
      ...(clock !== 'real' && { delayTicks: 0 }),
      ...own,
      ...(!changes && from && { from }),
      ...(!changes && tape && { tape }),
      ...start,
    }),
    attach(run) {
      // A page may start a run, dispose of it and start another, as React does in development.
      if (harness.run && !harness.run.signal.aborted) return;
      harness.run = run;
      run.stopAt = stopAt ?? run.stopAt;
      run.onError(fail);
      const turn = run.input.turn.bind(run.input);
      run.input.turn = (stick, yaw, player, timeMs) => {
        if (!player) harness.turns[stick] = yaw;
        turn(stick, yaw, player, timeMs);
      };
      if (!changes) return;
      const ignore = async () => {};
      const actions = ['send', 'join', 'leave', 'setParams', 'setState'];
      const timeControls = ['pause', 'resume', 'restart', 'play', 'seek', 'rewind'];
      for (const method of [...actions, ...timeControls]) Object.assign(run, { [method]: ignore });
      Object.assign(run.input, { set: ignore, turn: ignore, rebind: ignore });
    },
    addChanges(more) {
      waiting = [...waiting.slice(fed), ...more];
      fed = 0;
    },
    hasStarted: () => (clock === 'real' ? Boolean(harness.run?.frames) : harness.originMs !== undefined),
    browserFrame: () => new Promise(nativeRequest),
    async settle() {
      const { run, originMs } = harness;
      await run?.idle();
      if (changes && run && originMs !== undefined && !isLogged)
        harness.frames.push([nowMs - originMs, run.latest.tick]);
      isLogged = true;
    },
    async runFrames(timesMs) {
      for (const timeMs of timesMs) {
        frame(timeMs);
        await harness.settle();
      }
    },
    async step(count, frameMs, paintLast = false) {
      for (let left = count; left > 0; left--) {
        const timeMs = nowMs + frameMs;
        // However many frames the load took, each moment draws the same numbers.
        if (frameMs > 0) random = (Math.imul(Math.round(timeMs), 0x9e3779b1) >>> 2) + 1;
        paint.frame++;
        paint.isWanted = paintLast && left === 1;
        frame(timeMs);
        paint.isWanted = true;
        await harness.settle();
        await harness.controller?.settled();
      }
    },
  };
  globalThis.__SAMETICK_HARNESS__ = harness;
  if (clock === 'real') return;

  window.requestAnimationFrame = (callback) => {
    if (clock === 'vsync' && !isRequested) nativeRequest(frame);
    isRequested = true;
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => void callbacks.delete(id);
  if (clock === 'vsync') return;

  performance.now = () => nowMs;
  if (clock === 'injected') return;

  const epochMs = Date.UTC(2020, 0, 1);
  Date.now = () => Math.floor(epochMs + nowMs);
  Object.defineProperty(Event.prototype, 'timeStamp', { get: () => nowMs });
  Math.random = () => {
    random = (random * 48271) % 0x7fffffff;
    return random / 0x7fffffff;
  };
  skip(paint);
}

/** The one script that runs in the page before its own. */
export const harnessScript = (setup: HarnessSetup): string =>
  `(${installHarness})(${toLiteral(setup)}, ${skipOverdraw})`;
