// A sound and some sparks for each of the game's events.
import type { RunOf } from 'sametick/page';
import { type Burst, melody, type Sparks, tone } from '../../../common/src/kit/index.js';
import type game from '../game.js';

const DUST = { color: 0xfff8ec, count: 10, speed: 2.5, size: 0.14, seconds: 0.4, gravity: 0 };
const GOLD = { color: 0xffd35c, count: 24, speed: 5, size: 0.14 };

const EFFECTS: Record<string, [sound: () => void, burst?: Burst]> = {
  jump: [() => tone({ hz: 300, toHz: 620, seconds: 0.16 })],
  flap: [() => tone({ hz: 2400, toHz: 500, wave: 'noise', volume: 0.3 }), DUST],
  land: [() => tone({ hz: 130, toHz: 60, seconds: 0.1, wave: 'sine', volume: 0.3 }), DUST],
  letter: [() => melody([19, 24], 0.07), GOLD],
  flag: [() => melody([7, 12, 16, 19], 0.08), GOLD],
  alert: [() => melody([2, 2], 0.08, { wave: 'square', seconds: 0.07, volume: 0.08 })],
  stomp: [() => tone({ hz: 160, toHz: 720, wave: 'square', volume: 0.1 }), { ...GOLD, color: 0xf2683c }],
  pinch: [
    () => tone({ hz: 420, toHz: 110, seconds: 0.35, wave: 'sawtooth', volume: 0.14 }),
    { ...GOLD, color: 0xe5483f },
  ],
  splash: [
    () => tone({ hz: 3000, toHz: 200, seconds: 0.8, wave: 'noise', volume: 0.4 }),
    { ...GOLD, color: 0xffffff, count: 40 },
  ],
  deliver: [
    () => melody([12, 16, 19, 24, 19, 24, 28], 0.11),
    { ...GOLD, count: 140, speed: 9, size: 0.2, seconds: 1.8 },
  ],
};

export function playEffects(run: RunOf<typeof game>, sparks: Sparks): void {
  for (const [type, [sound, burst]] of Object.entries(EFFECTS))
    run.on<{ x: number; y: number; z: number }>(type, (at) => {
      sound();
      if (burst) sparks.burst({ ...at, y: at.y - (burst === DUST ? 0.5 : 0) }, burst);
    });
}
