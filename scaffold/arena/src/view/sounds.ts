// Tin, springs and a music box. `near` runs from 0, out of earshot, to 1.
import { melody, tone } from '../../../common/src/kit/index.js';

const MUSIC_BOX = { wave: 'sine', volume: 0.16 } as const;

/** By loadout. */
const SHOTS = [
  { hz: 900, toHz: 260, seconds: 0.07, wave: 'triangle' },
  { hz: 2400, toHz: 300, seconds: 0.28, wave: 'sawtooth' },
  { hz: 420, toHz: 110, seconds: 0.13, wave: 'square' },
] as const;

export const sounds = {
  shot: (loadout: number, near: number) => tone({ ...SHOTS[loadout], volume: 0.13 * near }),
  lob: (near: number) => tone({ hz: 180, toHz: 620, seconds: 0.12, wave: 'sine', volume: 0.35 * near }),
  burst(near: number) {
    tone({ hz: 2600, toHz: 120, seconds: 0.5, wave: 'noise', volume: 0.5 * near });
    tone({ hz: 130, toHz: 40, seconds: 0.3, wave: 'sine', volume: 0.4 * near });
  },
  dealt: () => tone({ hz: 1760, seconds: 0.09, wave: 'sine', volume: 0.16 }),
  taken() {
    for (const hz of [310, 467]) tone({ hz, toHz: hz * 0.9, seconds: 0.16, wave: 'square', volume: 0.07 });
  },
  unwind: (near: number) =>
    melody([19, 14, 10, 5, 0, -7], 0.05, { wave: 'square', seconds: 0.06, volume: 0.07 * near }),
  knockout: () => melody([19, 24, 28], 0.07, MUSIC_BOX),
  pickup: () => melody([12, 16, 19, 24], 0.05, MUSIC_BOX),
  windUp: () => melody([0, 0, 2, 2, 4, 4, 5, 5, 7, 7], 0.16, { wave: 'square', seconds: 0.03, volume: 0.06 }),
  fight: () => melody([12, 19, 24], 0.08, MUSIC_BOX),
  roundOver: () => melody([24, 19, 21, 16, 19, 14, 12], 0.16, MUSIC_BOX),
};
