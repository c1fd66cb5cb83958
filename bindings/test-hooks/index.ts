// Answers the globals through which three public toolkits drive a browser game. See docs/testing.md.
import type { PageExtension } from '../page/extensions.js';
import { Controller, type PageAction } from './controller.js';
import { watchThree } from './three-watch.js';

declare global {
  /** A toolkit's fake clock, which must wait for the worker. */
  var __clock: { hold?(work: Promise<unknown>): void; compiling?(change: number): void } | undefined;
}

const three = watchThree();

function diagnostics({ run, status }: Controller) {
  const { tick, score, targetScore = 0, won, lost, speed, player: position = { x: 0, y: 0, z: 0 } } = status;
  const { renderer, calls, triangles } = three;
  const { geometries = 0, textures = 0 } = renderer?.info.memory ?? {};
  const {
    clientWidth = 0,
    clientHeight = 0,
    width = 0,
    height = 0,
  } = renderer?.domElement ?? document.querySelector('canvas') ?? {};
  return {
    frame: tick,
    elapsed: tick / run.game.tickRate,
    score,
    targetScore,
    complete: won || lost,
    won,
    lost,
    player: { ...position, position, speed },
    entities: run.entities().length,
    renderer: { calls, triangles, geometries, textures },
    canvas: { clientWidth, clientHeight, width, height, dpr: devicePixelRatio },
  };
}

function held<T>(work: Promise<T>): Promise<T> {
  globalThis.__clock?.hold?.(work.then(undefined, () => {}));
  return work;
}

function publish(controller: Controller): void {
  const { run } = controller;
  const hooks = {
    seed: (seed: number) => held(controller.restart(seed)),
    setState: (state: string) => held(controller.enter(state)).then(() => ({ state })),
    setPausedForScreenshot: (paused = true) => controller.freeze(paused),
    setReducedMotion: (reduced = true) =>
      void document.documentElement.toggleAttribute('data-reduced-motion', reduced),
    hideDebugUi: (hidden = true) =>
      void document.documentElement.toggleAttribute('data-hide-debug-ui', hidden),
  };
  const game = {
    describe: () => controller.describe(),
    observe: (): unknown => JSON.parse(JSON.stringify(controller.observed ?? {})),
    act: (action: PageAction) => controller.act(action),
    setState: (partial: unknown) => held(controller.merge(partial)),
  };
  const globals = {
    __GAME_DIAGNOSTICS__: () => diagnostics(controller),
    __THREE_GAME_DIAGNOSTICS__: () => diagnostics(controller),
    __GAME_TEST_HOOKS__: () => hooks,
    __THREE_GAME_TEST_HOOKS__: () => hooks,
    __game: () => game,
  };
  for (const [name, get] of Object.entries(globals))
    Object.defineProperty(globalThis, name, { get, configurable: true });
  const harness = globalThis.__SAMETICK_HARNESS__ ?? {};
  Object.assign(harness, { controller });
  run.signal.addEventListener('abort', () => {
    // A later run may have published its own by now.
    if (Reflect.get(globalThis, '__game') !== game) return;
    for (const name in globals) Reflect.deleteProperty(globalThis, name);
    Object.assign(harness, { controller: undefined });
  });
}

export const testHooks: PageExtension = {
  configure(options) {
    globalThis.__clock?.compiling?.(+1);
    const seed = new URLSearchParams(location.search).get('seed') ?? '';
    return /^-?\d{1,15}$/.test(seed) && !options.from && !options.tape
      ? { ...options, seed: Number(seed) }
      : options;
  },
  fail: () => globalThis.__clock?.compiling?.(-1),
  attach(run) {
    globalThis.__clock?.compiling?.(-1);
    const controller = new Controller(run, three);
    const frame = run.frame.bind(run);
    run.frame = (nowMs) => {
      frame(nowMs);
      globalThis.__clock?.hold?.(controller.settled());
    };
    publish(controller);
  },
};
