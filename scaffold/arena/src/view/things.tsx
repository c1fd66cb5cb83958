// Blocks, shells, ragdolls and pickups.
import { useFrame } from '@react-three/fiber';
import { useMemo, useRef } from 'react';
import { Instances } from 'sametick/fiber';
import type { EntityView } from 'sametick/page';
import { Entities } from 'sametick/react';
import type { BufferGeometry, Group } from 'three';
import { glow } from '../../../common/src/kit/index.js';
import { useRun } from '../hooks.js';
import type { Limb } from '../rules/ragdoll.js';
import { BRASS, RED, TOY_COLORS } from './palette.js';
import { PAINTED } from './shapes.js';
import { CORK, GOLDEN_KEY, MARBLE, OIL_CAN, ROBOTS, TOY_BLOCK } from './toys.js';

function Pickup({
  entity,
  geometry,
  color,
}: {
  entity: EntityView;
  geometry: BufferGeometry;
  color: string;
}) {
  const run = useRun();
  const group = useRef<Group>(null);
  const halo = useMemo(() => glow(color, 2.4), [color]);
  useFrame(() => {
    if (!group.current) return;
    group.current.visible = entity.matches('there');
    group.current.rotation.y = run.seconds * 2;
    group.current.position.y = Math.sin(run.seconds * 3) * 0.1;
  });
  return (
    <group ref={group} name="pickup">
      <mesh geometry={geometry} material={PAINTED} castShadow />
      <primitive object={halo} />
    </group>
  );
}

function limbOf({ view }: EntityView) {
  return (
    <mesh geometry={ROBOTS[view.seat as number][view.part as Limb['part']]} material={PAINTED} castShadow />
  );
}

export function Things() {
  return (
    <>
      <Instances
        kind="block"
        geometry={TOY_BLOCK}
        material={PAINTED}
        each={(block, { view }) => block.color(TOY_COLORS[(view.shade as number) % TOY_COLORS.length])}
      />
      <Instances kind="cork" geometry={CORK} material={PAINTED} />
      <Instances kind="marble" geometry={MARBLE} material={PAINTED} />
      <Entities kind="limb">{limbOf}</Entities>
      <Entities kind="oil">{(entity) => <Pickup entity={entity} geometry={OIL_CAN} color={RED} />}</Entities>
      <Entities kind="key">
        {(entity) => <Pickup entity={entity} geometry={GOLDEN_KEY} color={BRASS} />}
      </Entities>
    </>
  );
}
