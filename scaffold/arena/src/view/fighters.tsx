import { useFrame } from '@react-three/fiber';
import { useMemo, useRef } from 'react';
import type { EntityView } from 'sametick/page';
import { Entities } from 'sametick/react';
import type { Group, Mesh } from 'three';
import { glow } from '../../../common/src/kit/index.js';
import { useObserved, useRun } from '../hooks.js';
import { NameTag } from './name-tag.js';
import { BRASS } from './palette.js';
import { PAINTED } from './shapes.js';
import { GUNS, KEY, ROBOTS } from './toys.js';

function Robot({ entity }: { entity: EntityView }) {
  const run = useRun();
  const seat = entity.view.seat as number;
  const loadout = useObserved(({ seats }) => seats[seat].loadout);
  const { body, head, leg } = ROBOTS[seat];
  const whole = useRef<Group>(null);
  const aiming = useRef<Group>(null);
  const hips = useRef<Group>(null);
  const key = useRef<Mesh>(null);
  const halo = useMemo(() => glow(BRASS, 3.5), []);

  useFrame(() => {
    if (!whole.current || !aiming.current || !hips.current || !key.current) return;
    const { x, z } = entity.velocity();
    const stride = Math.sin(run.seconds * 15 + seat) * Math.min(1, Math.hypot(x, z) / 6);
    whole.current.rotation.set(0, entity.get('fighter.yaw'), stride * 0.07, 'YXZ');
    for (const part of aiming.current.children) part.rotation.x = entity.get('fighter.pitch') * 0.8;
    for (const [side, hip] of hips.current.children.entries()) hip.rotation.x = stride * (side ? 0.7 : -0.7);
    halo.visible = entity.get('fighter.overwound') > 0;
    key.current.rotation.z = run.seconds * (halo.visible ? 20 : 4);
  });

  return (
    <group ref={whole}>
      <mesh geometry={body} material={PAINTED} castShadow />
      <mesh ref={key} geometry={KEY} material={PAINTED} position={[0, 0.05, 0.24]} />
      <group ref={aiming}>
        <mesh geometry={head} material={PAINTED} position-y={0.6} castShadow />
        <mesh geometry={GUNS[loadout]} material={PAINTED} position={[0, 0.18, -0.55]} scale={1.2} />
      </group>
      <group ref={hips}>
        {[-0.18, 0.18].map((x) => (
          <group key={x} position={[x, -0.33, 0]}>
            <mesh geometry={leg} material={PAINTED} position-y={-0.29} castShadow />
          </group>
        ))}
      </group>
      <primitive object={halo} />
      <NameTag seat={seat} />
    </group>
  );
}

/** All but the one whose eyes the page looks through. */
export function Fighters({ eyesOf }: { eyesOf: number | undefined }) {
  return (
    <Entities kind="fighter">{(entity) => entity.view.seat !== eyesOf && <Robot entity={entity} />}</Entities>
  );
}
