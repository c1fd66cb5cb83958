// A fighter that is knocked out becomes six bodies on ball joints.
import type { Entity, Vec3 } from 'sametick';
import { LIMB_GROUPS } from './groups.js';
import type { Arena, Point } from './parts.js';
import { minus, plus, turned, xyz, yawRotation } from './vectors.js';

export const RESPAWN_TICKS = 170;

export interface Limb {
  part: 'torso' | 'head' | 'arm' | 'leg';
  /** Its middle and its joint, from the middle of the fighter. */
  at: Point;
  joint: Point;
  half: Point;
  /** How far the joint turns each way, in radians. */
  swing: number;
}

export const TORSO: Limb = {
  part: 'torso',
  at: [0, 0, 0],
  joint: [0, 0, 0],
  half: [0.33, 0.33, 0.24],
  swing: 0,
};
export const LIMBS: Limb[] = [
  { part: 'head', at: [0, 0.6, 0], joint: [0, 0.35, 0], half: [0.28, 0.22, 0.24], swing: 0.6 },
  ...[-1, 1].flatMap((side): Limb[] => [
    {
      part: 'arm',
      at: [side * 0.44, -0.05, 0],
      joint: [side * 0.44, 0.22, 0],
      half: [0.09, 0.3, 0.09],
      swing: 1.4,
    },
    {
      part: 'leg',
      at: [side * 0.18, -0.62, 0],
      joint: [side * 0.18, -0.33, 0],
      half: [0.12, 0.27, 0.14],
      swing: 1.1,
    },
  ]),
];

/** Returns the torso, which takes the blow and drags the rest along. */
export function spawnRagdoll(world: Arena, entity: Entity, blow: Vec3): Entity {
  const { RigidBodyDesc: Body, ColliderDesc: Shape, JointData } = world.rapier;
  const { seat, yaw, vx, vz } = world.get(entity, 'fighter');
  const { position } = world.pose(entity);
  const spawnLimb = ({ part, at, half }: Limb) =>
    world.spawn({
      kind: 'limb',
      events: false,
      pose: { position: plus(position, turned(at, yaw)), rotation: yawRotation(yaw) },
      body: Body.dynamic().setLinvel(vx, 2, vz).setAngularDamping(1),
      colliders: [
        Shape.cuboid(...half)
          .setMass(part === 'torso' ? 4 : 1.5)
          .setCollisionGroups(LIMB_GROUPS),
      ],
      with: { limb: { ticksLeft: RESPAWN_TICKS } },
      view: { seat, part },
    });

  const torso = spawnLimb(TORSO);
  for (const limb of LIMBS) {
    const joint = JointData.spherical(xyz(limb.joint), xyz(minus(limb.joint, limb.at)));
    joint.limits = [-limb.swing, limb.swing];
    world.physics.createImpulseJoint(joint, world.body(torso), world.body(spawnLimb(limb)), true);
  }
  world.body(torso).applyImpulseAtPoint(xyz(blow), xyz(plus(position, [0, 0.2, 0])), true);
  return torso;
}

export function clearRagdolls(world: Arena): void {
  for (const limb of world.query('limb')) if (--world.get(limb, 'limb').ticksLeft === 0) world.despawn(limb);
}
