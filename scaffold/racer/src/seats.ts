// Up to four players at one computer: who has which keys, and how they join and leave.
import type { RunOf } from 'sametick/page';
import { type Control, isPlainPress } from '../../common/src/kit/index.js';
import type game from './game.js';

/** Up, left, down, right and boost. Each player also has the gamepad of their number. */
const KEYS = [
  ['KeyW', 'KeyA', 'KeyS', 'KeyD', 'Space'],
  ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight', 'Enter'],
  ['KeyI', 'KeyJ', 'KeyK', 'KeyL', 'KeyO'],
  ['Numpad8', 'Numpad4', 'Numpad5', 'Numpad6', 'Numpad0'],
];
export const KEY_NAMES = ['W A S D and Space', 'the arrows and Enter', 'I J K L and O', 'the number pad'];

function bindingsOf(...keySets: string[][]) {
  const keys = (index: number) => keySets.map((set) => set[index]);
  return {
    move: {
      up: [...keys(0), 'LeftStickUp', 'Pad7', 'Pad12'],
      left: [...keys(1), 'LeftStickLeft', 'Pad14'],
      down: [...keys(2), 'LeftStickDown', 'Pad6', 'Pad13'],
      right: [...keys(3), 'LeftStickRight', 'Pad15'],
    },
    boost: [...keys(4), 'Pad0'],
  };
}

/** One player alone has the arrows too. */
export const SOLO = bindingsOf(KEYS[0], KEYS[1]);
export const CONTROLS = [SOLO, ...KEYS.slice(1).map((keys) => bindingsOf(keys))];

/** For the menu. */
export const SOLO_HELP: Control[] = [
  { does: 'Drive', keys: 'WASD, arrows', pad: 'Left stick, triggers', touch: 'Stick' },
  { does: 'Boost', keys: 'Space', pad: 'A', touch: 'Boost' },
];
export const SHARED_HELP: Control[] = [
  ...SOLO_HELP,
  { does: 'A friend joins, or leaves', keys: '2, 3, 4', pad: 'A, Back' },
  ...KEY_NAMES.slice(1).map((keys, index) => ({ does: `Player ${index + 2}`, keys })),
];

/** The keys 2, 3 and 4 join and leave. On a gamepad, A joins and Back leaves. */
export function shareTheComputer(run: RunOf<typeof game>): void {
  const present = (player: number) => run.latest.observed.players.includes(player);
  addEventListener('keydown', (event) => {
    const player = ['Digit2', 'Digit3', 'Digit4'].indexOf(event.code) + 1;
    if (player > 0 && isPlainPress(event) && !run.input.muted)
      run[present(player) ? 'leave' : 'join'](player);
  });
  let arrowsTaken = false;
  run.subscribe(() => {
    for (let player = 1; player < KEYS.length; player++) {
      if (run.input.level('Pad0', player) > 0.5 && !present(player)) run.join(player);
      if (run.input.level('Pad8', player) > 0.5 && present(player)) run.leave(player);
    }
    if (arrowsTaken === present(1)) return;
    arrowsTaken = !arrowsTaken;
    run.input.rebind(arrowsTaken ? bindingsOf(KEYS[0]) : SOLO);
  });
}
