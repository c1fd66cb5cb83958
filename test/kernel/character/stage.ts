// A hero 1.6 m tall on a floor, walked by the manual's recipe.
import { run, simOf, spawnFloor } from '../../support/games.js';
import { v } from './shapes.js';

export const OPTIONS = { stepHeight: 0.3, snapToGround: 0.2, mass: 60 };
export const STANDING = 0.82;

export const box = (world, half, position, type = 'fixed', change = (shape) => shape) =>
  world.spawn({
    kind: 'box',
    pose: { position },
    body: world.rapier.RigidBodyDesc[type](),
    colliders: [change(world.rapier.ColliderDesc.cuboid(...half))],
  });

export function spawnHero(
  world,
  position,
  options = OPTIONS,
  shape = world.rapier.ColliderDesc.capsule(0.5, 0.3),
) {
  const body = world.rapier.RigidBodyDesc.kinematicPositionBased();
  const entity = world.spawn({ kind: 'hero', pose: { position }, body, colliders: [shape] });
  world.character(entity, options);
  return entity;
}

export function walk(world, entity, x = 0, z = 0) {
  const [hero, { falls }] = [world.character(entity), world.state];
  falls[entity] = hero.grounded ? -1 : (falls[entity] ?? 0) - 20 * world.dt;
  return hero.move(v(x * world.dt, falls[entity] * world.dt, z * world.dt));
}

/** `build` returns entities by name, and `tick` gets them. The result holds what the last tick left. */
export async function play(ticks, build, tick, more = {}) {
  const sim = await simOf({
    state: () => ({ falls: {}, named: {}, notes: [] }),
    setup(world) {
      const floor = spawnFloor(world);
      world.state.named = { floor, ...build(world, world.rapier.ColliderDesc) };
    },
    tick: (world) => void tick(world, world.state.named, world.state.notes),
    observe(world) {
      const { named, notes } = world.state;
      const { grounded, ground, hits, crushed } = world.character(named.hero);
      const living = Object.entries(named).filter(([, entity]) => world.alive(entity));
      const at = Object.fromEntries(living.map(([name, entity]) => [name, world.pose(entity).position]));
      return { named, notes, at, grounded, ground, hits, crushed };
    },
    ...more,
  });
  run(sim, ticks);
  return { sim, ...sim.observe() };
}
