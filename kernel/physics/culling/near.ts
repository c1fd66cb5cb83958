// Which awake bodies are too far from a player to be worth predicting.
import { BODY, BODY_FIELDS, CULLING } from '#generated/rapier-layout.js';
import { SLOT_MASK } from '../../data/limits.js';
import type { Vec3 } from '../../world/assets.js';
import type { Entity } from '../../world/world.js';
import type { PhysicsWorld } from '../bodies/physics-world.js';
import { BODY_TYPE } from '../rapier/heap-reader.js';
import { indexOfHandle } from '../rapier/internals.js';

/** What to predict: all within `radius` of `centre`, and `entities` wherever they are. */
export interface Surroundings {
  readonly centre?: Vec3;
  readonly radius: number;
  readonly entities: readonly Entity[];
}

/** A body that will be near within this time is near already, so that a fast one does not arrive late. */
const LOOK_AHEAD_SECONDS = 0.25;

/** Whether the body at this address comes within the radius on its present course. */
function comesNear(floats: Float32Array, body: number, centre: Vec3, radius: number): boolean {
  const x = (floats[body + BODY_FIELDS.center] as number) - centre[0];
  const y = (floats[body + BODY_FIELDS.center + 1] as number) - centre[1];
  const z = (floats[body + BODY_FIELDS.center + 2] as number) - centre[2];
  const vx = floats[body + BODY.linvel] as number;
  const vy = floats[body + BODY.linvel + 1] as number;
  const vz = floats[body + BODY.linvel + 2] as number;
  const closing = -(x * vx + y * vy + z * vz);
  const speedSquared = vx * vx + vy * vy + vz * vz;
  const seconds = closing > 0 ? Math.min(closing / speedSquared, LOOK_AHEAD_SECONDS) : 0;
  const distanceSquared = x * x + y * y + z * z - seconds * (2 * closing - seconds * speedSquared);
  // The centre of a raft may be far while the player stands on its edge.
  const reach = Math.max(radius, radius / 2 + (floats[body + CULLING.extent] as number));
  return distanceSquared <= reach * reach;
}

/** By body index: the bodies that it has a joint to. A fixed body passes no motion on, so it joins nothing. */
function listJoined(physics: PhysicsWorld): Map<number, number[]> {
  const { world, handles, reader } = physics;
  const { raw } = world.impulseJoints;
  const joined = new Map<number, number[]>();
  const link = (from: number, to: number) => joined.get(from)?.push(to) ?? joined.set(from, [to]);
  handles.impulseJoints.forEach(({ handle }) => {
    const first = indexOfHandle(raw.jointBodyHandle1(handle));
    const second = indexOfHandle(raw.jointBodyHandle2(handle));
    if ([first, second].some((index) => reader.bodyType(index) === BODY_TYPE.fixed)) return;
    link(first, second);
    link(second, first);
  });
  return joined;
}

/** The handles of the bodies in multibodies, some of them twice. A link's joint has the link's own handle. */
export function linksOf({ handles, registry }: PhysicsWorld): number[] {
  if (handles.multibodyJoints.len() === 0) return [];
  return handles.multibodyJoints
    .getAll()
    .flatMap(({ handle }) => [handle, registry.linkParents.get(indexOfHandle(handle)) as number]);
}

/** The indices of the far bodies. Those that are joined together are all near or all far. */
export function findFar(physics: PhysicsWorld, { centre, radius, entities }: Surroundings): number[] {
  const { heap, reader, motion, registry } = physics;
  const near = new Set<number>();
  const others: number[] = [];
  const awake = motion.awake();
  for (let at = 0; at < awake.length; at += 2) {
    const index = awake[at] as number;
    const isSoft = reader.bodyType(index) === BODY_TYPE.softFrame;
    if (isSoft || (centre && comesNear(heap.floats, reader.body(index), centre, radius))) near.add(index);
    else others.push(index);
  }
  for (const entity of entities) {
    const handle = registry.bodies.get(entity & SLOT_MASK);
    if (handle !== undefined) near.add(indexOfHandle(handle));
  }
  // Rapier moves a multibody's links whether they are awake or not.
  for (const handle of linksOf(physics)) near.add(indexOfHandle(handle));
  const joined = listJoined(physics);
  // The rules go on moving a kinematic body, so what hangs from one must follow.
  for (const index of joined.keys()) if (reader.bodyType(index) !== BODY_TYPE.dynamic) near.add(index);
  // Iteration also visits what it adds.
  for (const index of near) for (const other of joined.get(index) ?? []) near.add(other);
  return others.filter((index) => !near.has(index));
}
