// Sparks and sound, in answer to the rules' events.
import { useEffect } from 'react';
import type { Vec3 } from 'sametick';
import { useGameEvent } from 'sametick/react';
import { melody, tone } from '../../common/src/kit/index.js';
import type { Board } from './board.js';
import { useObserved, useRun } from './hooks.js';
import { SITES, YOU } from './mere.js';
import { COLORS } from './views.js';

type LanternEvent = { site: number; side: number; from: number; level: number };

export function useEffects({ sparks }: Board): void {
  const run = useRun();
  const flare = ({ site, side }: LanternEvent) =>
    sparks.burst(
      { ...SITES[site], y: 3.5 },
      { color: COLORS[side], count: 70, speed: 9, size: 0.26, seconds: 1.1, gravity: 2 },
    );

  useGameEvent<{ position: Vec3; sides: number[] }>('clash', ({ position, sides }) => {
    for (const color of ['#ffffff', COLORS[sides[0]]])
      sparks.burst(position, { color, count: 3, speed: 6, size: 0.2, seconds: 0.6 });
    if (run.tick % 2 && sides.includes(YOU))
      tone({ hz: 1400 + (run.tick % 7) * 190, seconds: 0.06, wave: 'sine', volume: 0.05 });
  });
  useGameEvent<LanternEvent>(
    'sent',
    ({ side }) => side === YOU && tone({ wave: 'noise', hz: 500, toHz: 2600, seconds: 0.5, volume: 0.15 }),
  );
  useGameEvent<LanternEvent>('taken', (event) => {
    flare(event);
    if (event.side === YOU) melody([7, 12, 16], 0.08, { wave: 'sine' });
    else if (event.from === YOU) melody([-5, -9], 0.16);
  });
  useGameEvent<LanternEvent>('brightened', (event) => {
    flare(event);
    if (event.side === YOU) melody([12, 14 + event.level * 2, 24], 0.06, { wave: 'sine' });
  });

  const { over, won } = useObserved(({ over, won }) => ({ over, won }));
  useEffect(() => {
    if (over) melody(won ? [0, 7, 12, 16, 19, 24] : [3, 0, -4, -12], 0.18);
  }, [over, won]);
}
