// A level in sametick, and in Rapier as it is published.
import { createSim, defineGame, type Rapier } from 'sametick';
import { freshRapier } from '../contestants/rapier.js';
import type { Contestant } from '../measure.js';
import type { Point } from '../scenes.js';
import { type Box, CAPSULE, DT, fallOf, type Level, OPTIONS, placeOf, rotationOf } from './course.js';

/** `run` moves every character once, and steps the world. */
export interface Runner extends Contestant {
  positions(): Point[];
  dispose(): void;
}

type Add<Made> = (body: Rapier.RigidBodyDesc, collider: Rapier.ColliderDesc) => Made;

function build<Made>(
  { RigidBodyDesc: Body, ColliderDesc: Shape }: typeof Rapier,
  level: Level,
  add: Add<Made>,
) {
  for (const [vertices, indices] of level.meshes) add(Body.fixed(), Shape.trimesh(vertices, indices));
  const moving: [Box, Made][] = [];
  for (const box of level.boxes) {
    const body = box.speed ? Body.kinematicPositionBased() : Body.fixed();
    const made = add(body.setTranslation(...box.at).setRotation(rotationOf(box)), Shape.cuboid(...box.half));
    if (box.speed) moving.push([box, made]);
  }
  const characters = level.walkers.map(({ start }) =>
    add(
      Body.kinematicPositionBased().setTranslation(...start),
      Shape.capsule(CAPSULE.halfHeight, CAPSULE.radius),
    ),
  );
  return { moving, characters };
}

/** With every default on, and each tick hashed. */
export async function sametickRunner(level: Level): Promise<Runner> {
  let made!: ReturnType<typeof build<number>>;
  const game = defineGame({
    name: 'characters',
    state: () => ({ falls: new Float64Array(level.walkers.length) }),
    setup(world) {
      made = build(world.rapier, level, (body, collider) =>
        world.spawn({ kind: 'thing', body, colliders: [collider] }),
      );
    },
    tick(world) {
      const { tick, state } = world;
      for (const [box, entity] of made.moving)
        world.body(entity).setNextKinematicTranslation(placeOf(box, tick));
      for (const [index, walker] of level.walkers.entries()) {
        const character = world.character(made.characters[index] as number, OPTIONS);
        const [x, z] = walker.velocity(tick);
        const fall = fallOf(walker, tick, state.falls[index] as number, character.grounded);
        state.falls[index] = fall;
        character.move({ x: x * DT, y: fall * DT, z: z * DT });
      }
    },
    observe: (world) => made.characters.map((entity) => [...world.pose(entity).position] as Point),
  });
  const sim = await createSim(game);
  return {
    name: 'sametick',
    run() {
      sim.step();
      sim.hash();
    },
    positions: () => sim.observe() as Point[],
    dispose: () => sim.dispose(),
  };
}

/** The SIMD build, which is the faster. */
export async function rapierRunner(level: Level): Promise<Runner> {
  const rapier = await freshRapier('@dimforge/rapier3d-simd-compat');
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  const { moving, characters } = build(rapier, level, (descriptor, shape) => {
    const body = world.createRigidBody(descriptor);
    return { body, collider: world.createCollider(shape, body), fall: 0, grounded: false };
  });
  const controller = world.createCharacterController(OPTIONS.offset);
  controller.enableAutostep(OPTIONS.stepHeight, OPTIONS.stepHeight / 2, false);
  controller.enableSnapToGround(OPTIONS.snapToGround);
  controller.setMaxSlopeClimbAngle(OPTIONS.maxSlope);
  controller.setMinSlopeSlideAngle(OPTIONS.maxSlope);
  world.step();
  let tick = 0;
  return {
    name: 'stock Rapier',
    run() {
      for (const [box, { body }] of moving) body.setNextKinematicTranslation(placeOf(box, tick));
      for (const [index, walker] of level.walkers.entries()) {
        const character = characters[index] as (typeof characters)[number];
        const [x, z] = walker.velocity(tick);
        character.fall = fallOf(walker, tick, character.fall, character.grounded);
        controller.computeColliderMovement(character.collider, {
          x: x * DT,
          y: character.fall * DT,
          z: z * DT,
        });
        character.grounded = controller.computedGrounded();
        const at = character.body.translation();
        const made = controller.computedMovement();
        character.body.setNextKinematicTranslation({ x: at.x + made.x, y: at.y + made.y, z: at.z + made.z });
      }
      world.step();
      tick++;
    },
    positions: () => characters.map(({ body }) => body.translation()).map(({ x, y, z }): Point => [x, y, z]),
    dispose: () => world.free(),
  };
}
