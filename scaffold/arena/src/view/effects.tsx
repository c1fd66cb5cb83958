// Turns the game's events into streaks, confetti and sound.
import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useState } from 'react';
import { useGameEvent } from 'sametick/react';
import { Group, Vector3 } from 'three';
import { createSparks } from '../../../common/src/kit/index.js';
import { useObserved, useRun } from '../hooks.js';
import type { Point } from '../rules/parts.js';
import type { Blow } from '../rules/weapons.js';
import { BRASS, CREAM, PAINTS, TOY_COLORS } from './palette.js';
import { sounds } from './sounds.js';
import { createTracers } from './tracers.js';

const MUZZLE = new Vector3(0.3, -0.26, -1.1);

function createEffects() {
  const group = Object.assign(new Group(), { name: 'effects' });
  return { group, sparks: createSparks(group, 600), tracers: createTracers(group) };
}

export function Effects({ eyesOf }: { eyesOf: number | undefined }) {
  const run = useRun();
  const camera = useThree((state) => state.camera);
  const phase = useObserved((observed) => observed.phase);
  const [{ group, sparks, tracers }] = useState(createEffects);
  const nearness = (place: Vector3) => 1 / (1 + (place.distanceTo(camera.position) / 9) ** 2);

  function placeOf(seat: number): Vector3 {
    const { fighter, wreck } = run.observed.seats[seat];
    return run.entity(fighter || wreck)?.position(new Vector3()) ?? new Vector3(0, -99, 0);
  }

  useGameEvent<{ seat: number }>('shot', ({ seat }) => {
    const { struck, loadout } = run.observed.seats[seat];
    const from =
      seat === eyesOf ? camera.localToWorld(MUZZLE.clone()) : placeOf(seat).add({ x: 0, y: 0.25, z: 0 });
    tracers.add(from, new Vector3(...struck), PAINTS[seat]);
    sparks.burst(struck, { color: CREAM, count: 4, speed: 3, size: 0.07, seconds: 0.3 });
    sounds.shot(loadout, nearness(from));
  });
  useGameEvent<{ seat: number }>('lob', ({ seat }) => sounds.lob(nearness(placeOf(seat))));
  useGameEvent<{ position: Point }>('burst', ({ position }) => {
    sparks.burst(position, { color: CREAM, count: 12, speed: 5, size: 0.6, seconds: 0.45, gravity: -3 });
    for (const color of TOY_COLORS)
      sparks.burst(position, { color, count: 10, speed: 9, size: 0.16, seconds: 0.9 });
    sounds.burst(nearness(new Vector3(...position)));
  });
  useGameEvent<Blow>('hit', ({ seat, by }) => {
    if (seat === eyesOf) return sounds.taken();
    sparks.burst(placeOf(seat), { color: PAINTS[seat], count: 6, seconds: 0.4 });
    if (by === eyesOf) sounds.dealt();
  });
  useGameEvent<Blow>('knockout', ({ seat, by }) => {
    sparks.burst(placeOf(seat), { color: BRASS, count: 18, speed: 6, size: 0.12, gravity: 14 });
    sounds.unwind(nearness(placeOf(seat)));
    if (by === eyesOf) sounds.knockout();
  });
  useGameEvent<{ seat: number }>('pickup', ({ seat }) => {
    if (seat === eyesOf) sounds.pickup();
  });

  useEffect(() => {
    if (phase === 'countdown') sounds.windUp();
    else if (phase === 'fighting') sounds.fight();
    else if (phase !== 'lobby') sounds.roundOver();
  }, [phase]);

  useFrame((_, seconds) => {
    sparks.update(Math.min(0.1, seconds));
    tracers.update(seconds);
  });
  return <primitive object={group} />;
}
