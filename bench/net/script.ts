// What the players of a benchmark's match do.
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import type { Client } from '#dist/kernel/net/client/client.js';

export interface Players {
  readonly players: number;
  readonly device: 'keys' | 'stick';
}

export type Script = (readonly [x: number, y: number, jump: number])[][];

/** Keys change about six times a second. The stick is never still. */
export function writeScript({ players, device }: Players, ticks: number): Script {
  const random = seededRandom(5);
  return Array.from({ length: players }, (_, player) => {
    let x = 0;
    let y = 0;
    let jump = 0;
    return Array.from({ length: ticks + 1 }, (_, tick) => {
      if (random() < 0.04) jump = 1 - jump;
      if (device === 'stick') {
        x = Math.round(1000 * Math.sin(tick / 20 + player));
        y = Math.round(1000 * Math.cos(tick / 27 + player));
      } else if (random() < 0.07) {
        x = 1000 * (Math.floor(random() * 3) - 1);
        y = 1000 * (Math.floor(random() * 3) - 1);
      }
      return [x, y, jump] as const;
    });
  });
}

export function playScript({ queue }: Client, inputs: Script[number], tick: number): void {
  const [x = 0, y = 0, jump = 0] = inputs[tick] ?? [];
  queue.push([{ tick: 0, player: 0, set: { move: [x / 1000, y / 1000], jump: jump === 1 } }]);
}
