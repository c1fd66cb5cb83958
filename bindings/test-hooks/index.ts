// Answers the globals through which three public toolkits drive a browser game. See docs/testing.md.
import { UsageError } from '../../kernel/data/errors.js';
import type { PageExtension } from '../page/extensions.js';
import { Controller, type PageAction } from './controller.js';
import { held, TestHooks } from './hooks.js';
import { watchThree } from './three-watch.js';

declare global {
  /** A toolkit's fake clock, which must wait for the worker. */
  var __clock: { hold?(work: Promise<unknown>): void; compiling?(change: number): void } | undefined;
}

const HOOK_NAMES = ['__GAME_TEST_HOOKS__', '__THREE_GAME_TEST_HOOKS__'];

const three = watchThree();
const hooks = new TestHooks();
let isCompiling = false;

function publishHooks(): void {
  for (const name of HOOK_NAMES)
    Object.defineProperty(globalThis, name, { value: hooks.published, configurable: true });
}
publishHooks();

/** A flag and not a count, because a cancelled start reports neither success nor failure. */
function setCompiling(compiling: boolean): void {
  if (compiling !== isCompiling) globalThis.__clock?.compiling?.(compiling ? +1 : -1);
  isCompiling = compiling;
}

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

/** What describes the run appears only with it, so that no toolkit reads a state that is not the game's. */
function publish(controller: Controller): void {
  const { run } = controller;
  const game = {
    describe: () => controller.describe(),
    observe: (): unknown => JSON.parse(JSON.stringify(controller.observed ?? {})),
    act: (action: PageAction) => controller.act(action),
    setState: (partial: unknown) => held(controller.merge(partial)),
  };
  const globals = {
    __GAME_DIAGNOSTICS__: () => diagnostics(controller),
    __THREE_GAME_DIAGNOSTICS__: () => diagnostics(controller),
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
    setCompiling(true);
    hooks.starting();
    const seed = new URLSearchParams(location.search).get('seed') ?? '';
    return /^-?\d{1,15}$/.test(seed) && !options.from && !options.tape
      ? { ...options, seed: Number(seed) }
      : options;
  },
  fail(error) {
    setCompiling(false);
    hooks.failed(error);
  },
  online() {
    // A page may keep a local run beside its match.
    if ('__game' in globalThis) return;
    hooks.failed(new UsageError('the test hooks are not for online play: the server keeps the match'));
    for (const name of HOOK_NAMES) Reflect.deleteProperty(globalThis, name);
  },
  attach(run) {
    setCompiling(false);
    const controller = new Controller(run, three);
    const frame = run.frame.bind(run);
    run.frame = (nowMs) => {
      frame(nowMs);
      globalThis.__clock?.hold?.(controller.settled());
    };
    publish(controller);
    publishHooks();
    hooks.started(controller);
  },
};
