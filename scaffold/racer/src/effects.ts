// Dust, sparks and sound. They answer the rules' events, which reach the page once each, even across a rollback.
import type { Entity, Vec3 } from 'sametick';
import type { RunOf } from 'sametick/page';
import { type Object3D, Quaternion, Vector3 } from 'three';
import { createSparks, drone, melody, tone } from '../../common/src/kit/index.js';
import type game from './game.js';
import { NODES, spot } from './track.js';
import { PAINTS } from './views.js';

type CarEvent = { car: Entity; position: Vec3; strength: number; place: number };

/** `seats` gives the seats that this page follows. Only their cars are heard. Call the result in every frame, with whether the game is running. */
export function createEffects(
  run: RunOf<typeof game>,
  scene: Object3D,
  seats: () => readonly number[],
): (seconds: number, running: boolean) => void {
  const sparks = createSparks(scene, 500);
  const engine = drone('sawtooth');
  const wind = drone('noise');
  const point = new Vector3();
  const offset = new Vector3();
  const turn = new Quaternion();
  const heard = (car: Entity) => seats().some((seat) => run.observed.cars[seat].entity === car);

  run.on<CarEvent>('spark', ({ car, position }) => {
    sparks.burst(position, { color: 0x8ff7ff, count: 14, speed: 7, size: 0.16 });
    if (heard(car)) tone({ hz: 880, toHz: 1760, seconds: 0.15, volume: 0.12 });
  });
  run.on<CarEvent>('bump', ({ car, position, strength }) => {
    sparks.burst(position, {
      color: 0xffe08a,
      count: 6 + strength * 20,
      speed: 9,
      size: 0.12,
      seconds: 0.45,
    });
    if (heard(car)) tone({ wave: 'noise', hz: 900, toHz: 90, seconds: 0.25, volume: 0.2 + strength * 0.5 });
  });
  run.on<CarEvent>(
    'boost',
    ({ car }) => heard(car) && tone({ wave: 'noise', hz: 400, toHz: 3500, seconds: 0.6, volume: 0.3 }),
  );
  run.on<CarEvent>('rescue', ({ car }) =>
    sparks.burst(run.entity(car)?.position(point) ?? point, {
      color: 0xfff1d6,
      count: 30,
      speed: 6,
      size: 0.3,
      gravity: 0,
    }),
  );
  run.on<CarEvent>('lap', ({ car }) => heard(car) && melody([7, 12], 0.09));
  run.on<CarEvent>(
    'finish',
    ({ car, place }) => {
      if (!heard(car)) return;
      melody(place === 1 ? [0, 4, 7, 12, 7, 12, 16] : [7, 5, 3, 0], 0.12);
      if (place > 1) return;
      // Ahead of the buggy, which drives on through it.
      const { x, y, z } = spot(run.observed.laps * NODES + 3);
      for (const color of PAINTS)
        sparks.burst([x, y + 5, z], { color, count: 70, speed: 9, size: 0.13, seconds: 2.4, gravity: 4 });
    },
    // Wait for a confirmed tick, as a rollback could undo a predicted win.
    { confirmed: true },
  );

  let lastPhase = '';
  run.subscribe(({ phase, cars }) => {
    if (phase !== lastPhase && phase !== 'closing' && phase !== 'over')
      tone({ wave: 'square', hz: phase === 'racing' ? 880 : 440, volume: 0.08 });
    lastPhase = phase;
    for (const { entity, speed, steer, boosting } of cars) {
      const car = run.entity(entity);
      if (!car || run.tick % 2 || (Math.abs(speed * steer) < 7 && !boosting)) continue;
      offset.set(run.tick % 4 ? 0.9 : -0.9, -0.55, -1.3).applyQuaternion(car.rotation(turn));
      const color = boosting ? 0x8ff7ff : 0xf7c995;
      sparks.burst(car.position(point).add(offset), {
        color,
        count: 2,
        speed: 1.6,
        size: boosting ? 0.1 : 0.18,
        seconds: 0.5,
        gravity: -2,
      });
    }
  });

  return (seconds, running) => {
    const speed = Math.abs(run.observed.cars[seats()[0]].speed);
    const volume = running ? 1 : 0;
    // The pitch drops back at each change of gear.
    engine(48 + speed * 2 + (speed % 10) * 4, volume * 0.035);
    wind(200 + speed * 25, volume * speed * 0.002);
    sparks.update(run.paused ? 0 : seconds);
  };
}
