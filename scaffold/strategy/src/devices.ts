// Fingers, the mouse, keys and a gamepad all work the same commander.
import { type Control, onPad } from '../../common/src/kit/index.js';
import type { Commander, MereRun } from './commander.js';

/** For the menu. */
export const CONTROLS: Control[] = [
  { does: 'Move the cursor', keys: 'WASD, arrows, mouse', pad: 'Left stick' },
  { does: 'Pick a lantern, then its target', keys: 'Space, click', pad: 'A', touch: 'Tap or drag' },
  { does: 'Select none', keys: 'Esc', pad: 'B', touch: 'Tap the water' },
  { does: 'Select all', keys: 'E', pad: 'Y', touch: 'Select all' },
  { does: 'Send half or all', keys: 'Q', pad: 'RB', touch: 'Send half' },
  { does: 'Lure faster, for 40 moths', keys: 'B', pad: 'X', touch: 'Brighten' },
  { does: 'Undo an order', keys: 'Z', pad: 'LB', touch: 'Undo' },
];

/** For each site, where it is on screen, from 0 to 1. */
export type Anchors = readonly { x: number; y: number }[];

/** Tap one of your lanterns and then any other, or drag from one to the other. */
export function listenToPointer(
  canvas: HTMLElement,
  commander: Commander,
  pick: (event: PointerEvent) => number | undefined,
  signal: AbortSignal,
): void {
  let press: { pointerId: number; site: number | undefined } | undefined;
  const on = (
    type: 'pointerdown' | 'pointermove' | 'pointerup' | 'pointercancel',
    handle: (event: PointerEvent) => void,
  ) => canvas.addEventListener(type, handle, { signal });

  // Otherwise Chrome takes a quick drag for a fling, and swallows the next tap on a button.
  canvas.addEventListener('touchmove', (event) => event.preventDefault(), { signal });
  on('pointerdown', (event) => {
    if (event.button === 0) press = { pointerId: event.pointerId, site: pick(event) };
  });
  on('pointermove', (event) => {
    const site = pick(event);
    const from = event.buttons && event.pointerId === press?.pointerId ? press.site : undefined;
    if (from !== undefined && site !== from && !commander.desk().selected.includes(from))
      commander.select([from]);
    commander.point(site);
  });
  on('pointerup', (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const site = pick(event);
    if (site === undefined) commander.select([]);
    else if (site === press.site || commander.desk().selected.length > 0) commander.choose(site);
    if (event.pointerType === 'touch') commander.point(undefined);
    press = undefined;
  });
  on('pointercancel', () => {
    press = undefined;
  });
}

/** Under the menu, which mutes the run's input, they do nothing. */
export function listenToButtons(
  run: MereRun,
  commander: Commander,
  anchors: () => Anchors,
  signal: AbortSignal,
): void {
  /** Moves the cursor to the nearest lantern that lies this way on screen. */
  const step = (right: number, down: number) => () => {
    const places = anchors();
    const { cursor = 0 } = commander.desk();
    const costs = places.map(({ x, y }) => {
      const dx = (x - places[cursor].x) * innerWidth;
      const dy = (y - places[cursor].y) * innerHeight;
      const forward = dx * right + dy * down;
      return forward > 1 ? forward + 2 * Math.abs(dx * down - dy * right) : Infinity;
    });
    const least = Math.min(...costs);
    commander.point(least < Infinity ? costs.indexOf(least) : cursor);
  };
  const confirm = () => {
    const { cursor = 0 } = commander.desk();
    commander.point(cursor);
    commander.choose(cursor);
  };
  const deselect = () => commander.select([]);
  // Only at a result, so that a stray key costs nothing.
  const playAgain = () => run.observed.over && commander.restart();

  const actions: [act: () => void, keys: string[], pad: string[]][] = [
    [step(-1, 0), ['KeyA', 'ArrowLeft'], ['Pad14', 'LeftStickLeft']],
    [step(1, 0), ['KeyD', 'ArrowRight'], ['Pad15', 'LeftStickRight']],
    [step(0, -1), ['KeyW', 'ArrowUp'], ['Pad12', 'LeftStickUp']],
    [step(0, 1), ['KeyS', 'ArrowDown'], ['Pad13', 'LeftStickDown']],
    [confirm, ['Space', 'Enter'], ['Pad0']],
    [deselect, ['Escape'], ['Pad1']],
    [commander.brighten, ['KeyB'], ['Pad2']],
    [commander.selectAll, ['KeyE'], ['Pad3']],
    [commander.undo, ['KeyZ'], ['Pad4']],
    [commander.toggleShare, ['KeyQ'], ['Pad5']],
    [playAgain, ['KeyR'], []],
  ];

  addEventListener(
    'keydown',
    (event) => {
      const [act] = actions.find(([, keys]) => keys.includes(event.code)) ?? [];
      const within = (selector: string) =>
        event.composedPath().some((target) => target instanceof Element && target.matches(selector));
      const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && act !== commander.undo;
      // A focused button answers Space and Enter itself.
      if (!act || event.repeat || shortcut || within(act === confirm ? 'button, input' : 'input')) return;
      // With nothing selected, Escape is the menu's.
      if (run.input.muted || (act === deselect && commander.desk().selected.length === 0)) return;
      event.preventDefault();
      act();
    },
    { signal },
  );

  for (const [act, , pad] of actions) onPad(run, pad, (_, down) => down && !run.input.muted && act(), signal);
}
