// A seeded level: a walled yard of 3 x 3 cells, each with one station, so that what is right in each is known beforehand.
import { FIGURES, FLOORS, gridField, gridMesh, turnAbout } from './shapes.js';

export const [CELL, YARD, STATION_RADIUS] = [10, 30, 3.6];
export const GRAVITY = 20;
const UP = [0, 1, 0];

export function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    return ((Math.imul(mixed ^ (mixed >>> 7), mixed | 61) ^ mixed) >>> 0) / 2 ** 32;
  };
  return {
    between: (low, high) => low + next() * (high - low),
    pick: (list) => list[Math.floor(next() * list.length)],
  };
}

function pyramid(half, height) {
  return [
    Float32Array.of(0, height, 0, -half, 0, -half, half, 0, -half, half, 0, half, -half, 0, half),
    Uint32Array.of(0, 2, 1, 0, 3, 2, 0, 4, 3, 0, 1, 4),
  ];
}

/** A box that stands on the floor, as a cuboid, a hull or a mesh. */
function block(Shape, form, half, height) {
  if (form === 'cuboid') return Shape.cuboid(half, height / 2, half).setTranslation(0, height / 2, 0);
  if (form === 'cylinder') return Shape.cylinder(height / 2, half).setTranslation(0, height / 2, 0);
  const corners = Float32Array.from(
    [0, height].flatMap((y) => [-half, y, -half, half, y, -half, half, y, half, -half, y, half]),
  );
  const sides = [0, 1, 2, 3].flatMap((i) => [i, i + 4, (i + 1) % 4, (i + 1) % 4, i + 4, ((i + 1) % 4) + 4]);
  return form === 'hull'
    ? Shape.convexHull(corners)
    : Shape.trimesh(corners, Uint32Array.of(...sides, 4, 6, 5, 4, 7, 6));
}
const FORMS = ['cuboid', 'cuboid', 'cylinder', 'hull', 'mesh'];

const STATIONS = {
  /** Steps on every side, each of them low enough. */
  stairs({ between, pick }, { stepHeight }, Shape) {
    const [riser, tread, form] = [stepHeight * pick([1, between(0.2, 1)]), between(0.35, 0.6), pick(FORMS)];
    return [0, 1, 2].map((step) => block(Shape, form, 2.4 - step * tread, riser * (step + 1)));
  },
  ledge: ({ between, pick }, { stepHeight }, Shape) => [
    block(Shape, pick(FORMS), 2, stepHeight + between(0.012, 0.3)),
  ],
  ramp({ between, pick }, { maxSlope }, Shape) {
    const [points, faces] = pyramid(2.4, 2.4 * Math.tan(between(0.1, maxSlope - 0.02)));
    return [pick([true, false]) ? Shape.trimesh(points, faces) : Shape.convexHull(points)];
  },
  /** Too steep all round. */
  cliff({ between }, { maxSlope }, Shape) {
    const height = 3.4 * Math.tan(between(maxSlope + 0.05, 1.35));
    return [Shape.cone(height / 2, 3.4).setTranslation(0, height / 2, 0)];
  },
  hills({ between, pick }, _plan, Shape) {
    const heightAt = (x, z) => (Math.max(Math.abs(x), Math.abs(z)) > 2.3 ? -0.1 : between(0, 1.2));
    return pick([true, false])
      ? gridField(Shape, 4.8, 6, heightAt)
      : [Shape.trimesh(...gridMesh(4.8, 6, heightAt))];
  },
  clutter: ({ between, pick }, _plan, Shape) =>
    Array.from({ length: 9 }, () => {
      const [x, y, z, w] = turnAbout(pick([UP, [0.6, 0, 0.8], [0.48, 0.6, 0.64]]), between(0, 6));
      return pick(Object.values(FIGURES))(Shape, between(0.5, 0.9), between(0.1, 0.5))
        .setTranslation(between(-1.7, 1.7), between(-0.3, 2), between(-1.7, 1.7))
        .setRotation({ x, y, z, w });
    }),
  /** Nothing here stops a character. */
  ghosts: (_random, _plan, Shape) => [
    Shape.cuboid(2, 2, 0.2).setSensor(true),
    Shape.cuboid(0.2, 2, 2).setCollisionGroups(0x00020000),
    Shape.ball(1).setEnabled(false),
  ],
  /** It turns, sways and bobs. */
  paddle: ({ between }, _plan, Shape) => [Shape.cuboid(2, between(0.1, 1.5), between(0.03, 1.2))],
  /** It comes down to a height at which it crushes. */
  press: (_random, _plan, Shape) => [Shape.cuboid(1.5, 2, 1.5)],
};

export function planOf(seed) {
  const random = randomOf(seed);
  const { between, pick } = random;
  const figure = Object.keys(FIGURES)[seed % 6];
  const radius = between(0.15, 0.6);
  return {
    seed,
    figure,
    radius,
    half: figure === 'ball' ? radius : radius + between(0.05, 0.6),
    floor: Object.keys(FLOORS)[seed % 7],
    tickRate: pick([20, 30, 60, 60, 120, 240]),
    stepHeight: between(0.1, 0.45),
    maxSlope: pick([Math.PI / 4, between(0.5, 1)]),
    offset: pick([0.02, 0.02, 0.005, 0.05]),
    stations: Object.keys(STATIONS)
      .map((name) => ({ name, order: between(0, 1) }))
      .sort((a, b) => a.order - b.order)
      .map(({ name }, cell) => ({ name, x: ((cell % 3) - 1) * CELL, z: (Math.floor(cell / 3) - 1) * CELL })),
  };
}

function poseOf({ name, x, z }, seconds) {
  if (name === 'press') return { position: [x, 3.2 + Math.cos(seconds * 2) * 1.05, z] };
  return {
    position: [x + Math.sin(seconds * 3), 0.2 * Math.sin(seconds * 2), z],
    rotation: turnAbout(UP, seconds * 1.5),
  };
}
const isMoving = ({ name }) => name === 'paddle' || name === 'press';

export function buildLevel(world, plan) {
  const { ColliderDesc: Shape, RigidBodyDesc: Body } = world.rapier;
  const random = randomOf(plan.seed + 1e6);
  world.spawn({ kind: 'floor', colliders: FLOORS[plan.floor](Shape, YARD + 2, world.rapier) });
  for (let side = 0; side < 4; side++) {
    const panels = Array.from({ length: 16 }, (_, i) =>
      Shape.cuboid(1, 15, 0.05).setTranslation(i * 2 - 15, 15, YARD / 2 + 0.05),
    );
    world.spawn({ kind: 'wall', pose: { rotation: turnAbout(UP, (side * Math.PI) / 2) }, colliders: panels });
  }
  for (const station of plan.stations)
    world.spawn({
      kind: station.name,
      pose: isMoving(station)
        ? poseOf(station, 0)
        : { position: [station.x, 0, station.z], rotation: turnAbout(UP, random.between(0, 6)) },
      body: isMoving(station) ? Body.kinematicPositionBased() : Body.fixed(),
      colliders: STATIONS[station.name](random, plan, Shape),
    });
}

export function moveLevel(world, plan) {
  for (const station of plan.stations.filter(isMoving))
    for (const entity of world.ofKind(station.name))
      world.move(entity, poseOf(station, (world.tick + 1) * world.dt));
}

export const distanceTo = (station, at) => Math.hypot(at.x - station.x, at.z - station.z);
export const nearestStation = (plan, at) =>
  plan.stations.toSorted((a, b) => distanceTo(a, at) - distanceTo(b, at))[0];
