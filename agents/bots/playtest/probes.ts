// Functions that run in any page that has one toolkit's test hooks. Each is sent as text, so it uses nothing from outside itself.
import type { Spot } from '../../browser/aim.js';
import type { Harness } from '../../browser/harness.js';

export interface Reading {
  /** Null on a page that has only `__game`. */
  readonly frame: number | null;
  readonly score: number;
  readonly complete: boolean;
  readonly lost: boolean;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

type Diagnostics = Partial<Reading> & {
  won?: boolean;
  player?: Partial<Reading> & { position?: Partial<Reading> };
};
type ToolkitHooks = {
  seed?(seed: number): unknown;
  setState?(name: string): unknown;
  hideDebugUi?(hidden: boolean): unknown;
};
interface Globals {
  __GAME_DIAGNOSTICS__?: Diagnostics;
  __THREE_GAME_DIAGNOSTICS__?: Diagnostics;
  __GAME_TEST_HOOKS__?: ToolkitHooks;
  __THREE_GAME_TEST_HOOKS__?: ToolkitHooks;
  __game?: { observe(): Diagnostics };
}

export const hasTestHooks = (): boolean =>
  ['__GAME_DIAGNOSTICS__', '__THREE_GAME_DIAGNOSTICS__', '__game'].some((name) =>
    Reflect.get(globalThis, name),
  );

export function read(): Reading {
  const page = globalThis as Globals;
  const {
    frame = null,
    score = 0,
    complete,
    won,
    lost = false,
    player,
  } = page.__GAME_DIAGNOSTICS__ ?? page.__THREE_GAME_DIAGNOSTICS__ ?? page.__game?.observe() ?? {};
  const { x = 0, y = 0, z = 0 } = player?.position ?? player ?? {};
  return { frame, score, complete: Boolean(complete ?? (won || lost)), lost, x, y, z };
}

/** Not awaited, because a hook may need frames, and frames wait for the caller. */
export function beginHook(
  name: keyof ToolkitHooks,
  argument: unknown,
): { state: 'waiting' | 'done' | 'refused' } {
  const page = globalThis as Globals;
  const hooks = page.__GAME_TEST_HOOKS__ ?? page.__THREE_GAME_TEST_HOOKS__;
  if (!hooks?.[name]) return { state: 'refused' };
  const call: ReturnType<typeof beginHook> = { state: 'waiting' };
  void (async () => {
    try {
      await hooks[name]?.(argument as never);
      call.state = 'done';
    } catch {
      call.state = 'refused';
    }
  })();
  return call;
}

/** The middle of the first element that a finger would hit, of those that match and whose text does. */
export function findSpot(selector: string, text = ''): Spot | undefined {
  for (const element of document.querySelectorAll(selector)) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const x = left + width / 2;
    const y = top + height / 2;
    const label = `${element.textContent} ${element.getAttribute('aria-label')} ${element.getAttribute('data-touch')}`;
    if (new RegExp(text, 'i').test(label) && element.contains(document.elementFromPoint(x, y)))
      return { x: x / innerWidth, y: y / innerHeight };
  }
  return undefined;
}

/** Names an opaque element that lies over the whole of the game's canvas, such as a loading screen that never went. */
export function findCover(): string | undefined {
  const area = ({ clientWidth, clientHeight }: Element) => clientWidth * clientHeight;
  const [canvas] = [...document.querySelectorAll('canvas')].sort((a, b) => area(b) - area(a));
  if (!canvas) return undefined;
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const isOpaque = (element: Element) =>
    getComputedStyle(element).backgroundColor.startsWith('rgb(') && getComputedStyle(element).opacity === '1';
  const covers = [0.1, 0.5, 0.9].map((along) => {
    const stack = document.elementsFromPoint(left + width * along, top + height * along);
    return stack.slice(0, Math.max(0, stack.indexOf(canvas))).findLast(isOpaque);
  });
  const [cover] = covers;
  return cover && covers.every((each) => each === cover)
    ? cover.localName + (cover.id && `#${cover.id}`)
    : undefined;
}

export interface Sizes {
  /** The width of the collider at `player`, if it is a simple shape. */
  readonly hero?: number;
  /** Across the entities, over the ground. */
  readonly level?: number;
}

/** Only a sametick page can tell. */
export function readSizes({ controller }: Harness): Sizes {
  const player = controller?.status.player;
  if (!controller || !player) return {};
  let hero = 0;
  let nearest = 1;
  let reach = 0;
  for (const view of controller.run.entities()) {
    const { x, y, z } = view.position();
    const { radius = 0, halfExtents } = (view.shapes[0]?.shape ?? {}) as {
      radius?: number;
      halfExtents?: Reading;
    };
    const half = Math.max(radius, halfExtents?.x ?? 0, halfExtents?.z ?? 0);
    const gap = Math.hypot(x - player.x, y - player.y, z - player.z);
    if (gap < nearest && (view.bodyType ?? 'fixed') !== 'fixed') [nearest, hero] = [gap, half * 2];
    reach = Math.max(reach, Math.hypot(x - player.x, z - player.z) + half);
  }
  // A level that is one mesh, or is not made of entities, has no size to go by.
  return { hero, level: reach > Math.max(1, hero * 2) ? reach * 2 : 0 };
}
