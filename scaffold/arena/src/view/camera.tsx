// First person while fighting, over the ragdoll while down, and round the fort in the lobby.
import { useFrame } from '@react-three/fiber';
import { useRef } from 'react';
import type { EntityView, MouseLook } from 'sametick/page';
import { useGameEvent } from 'sametick/react';
import { type Group, MathUtils, type Mesh, type PerspectiveCamera, Vector3 } from 'three';
import { reducedMotion } from '../../../common/src/kit/index.js';
import { useObserved, useRun } from '../hooks.js';
import { TO_EYES } from '../rules/fighters.js';
import { PAINTED } from './shapes.js';
import { GUNS } from './toys.js';

const target = new Vector3();

/** A phone held upright gets a taller view, so that it still sees to the sides. */
function fitLens(camera: PerspectiveCamera): void {
  const fov = camera.aspect < 1 ? 95 : 68;
  if (camera.fov === fov) return;
  Object.assign(camera, { fov, near: 0.1, far: 300 }).updateProjectionMatrix();
}

function orbit(camera: PerspectiveCamera, seconds: number): void {
  const turn = 0.5 + (reducedMotion() ? 0 : seconds * 0.05);
  camera.position.set(Math.sin(turn) * 23, 9, Math.cos(turn) * 23);
  camera.lookAt(0, 3, 0);
}

function watchWreck(camera: PerspectiveCamera, wreck: EntityView, seconds: number): void {
  wreck.position(target);
  camera.position.y = MathUtils.damp(camera.position.y, target.y + 3.5, 4, seconds);
  camera.lookAt(target);
}

/** `look` is there if the seat is this page's own. */
export function Camera({ seat, look }: { seat: number | undefined; look: MouseLook | undefined }) {
  const run = useRun();
  const loadout = useObserved(({ seats }) => seats[seat ?? 0].loadout);
  const hands = useRef<Group>(null);
  const gun = useRef<Mesh>(null);
  const memory = useRef({ fighter: 0, spawnYaw: 0, hasTurned: false, recoil: 0 }).current;
  const kick = (event: { seat: number }) => {
    if (event.seat === seat) memory.recoil = 1;
  };
  useGameEvent('shot', kick);
  useGameEvent('lob', kick);

  /** The page's own look has no delay. Until the player uses it, as while a tape plays, the fighter's aim counts. */
  function aimOf(fighter: EntityView) {
    if (look && memory.fighter !== fighter.entity) {
      Object.assign(look, { yaw: fighter.view.yaw, pitch: 0 });
      Object.assign(memory, { fighter: fighter.entity, spawnYaw: look.yaw });
    }
    if (look) memory.hasTurned ||= look.yaw !== memory.spawnYaw || look.pitch !== 0;
    return look && memory.hasTurned
      ? look
      : { yaw: fighter.get('fighter.yaw'), pitch: fighter.get('fighter.pitch') };
  }

  useFrame((state, seconds) => {
    const camera = state.camera as PerspectiveCamera;
    const followed = seat === undefined ? undefined : run.observed.seats[seat];
    const fighter = followed && run.entity(followed.fighter);
    const wreck = followed && run.entity(followed.wreck);
    if (!hands.current || !gun.current) return;
    fitLens(camera);
    hands.current.visible = Boolean(fighter);
    if (!followed) return orbit(camera, run.seconds);
    if (!fighter) return wreck && watchWreck(camera, wreck, seconds);

    const { yaw, pitch } = aimOf(fighter);
    fighter.position(camera.position).y += TO_EYES;
    camera.rotation.set(pitch, yaw, 0, 'YXZ');
    hands.current.position.copy(camera.position);
    hands.current.quaternion.copy(camera.quaternion);

    const { x, z } = fighter.velocity();
    const sway = reducedMotion() ? 0 : Math.sin(run.seconds * 9) * Math.min(8, Math.hypot(x, z)) * 0.0008;
    memory.recoil = MathUtils.damp(memory.recoil, 0, 14, seconds);
    gun.current.position.set(0.14 + sway, -0.13 + Math.abs(sway), -0.26 + memory.recoil * 0.035);
    gun.current.rotation.set(memory.recoil * 0.12, 0.05, 0);
  });

  // The gun is small and close, so that it stays within the capsule and never pokes through a wall.
  return (
    <group ref={hands} name="gun">
      <mesh ref={gun} geometry={GUNS[loadout]} material={PAINTED} scale={0.3} />
    </group>
  );
}
