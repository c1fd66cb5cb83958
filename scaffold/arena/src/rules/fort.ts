// Puts the level into the world: what stands still, the loose blocks and the pickups.
import { cornersOf, HALF_WIDTH, PICKUPS, PIECES, type Piece, STACKS } from './level.js';
import type { Arena } from './parts.js';
import { plus, turned, yawRotation } from './vectors.js';

export const BLOCK = 0.6;
const LID_HEIGHT = 16;

function colliderOf({ rapier: { ColliderDesc: Shape } }: Arena, piece: Piece) {
  const hull = piece.style === 'ramp' && Shape.convexHull(new Float32Array(cornersOf(piece).flat()));
  if (hull) return hull;
  const [width, height, depth] = piece.size;
  const [x, y, z, w] = yawRotation(piece.yaw);
  return Shape.cuboid(width / 2, height / 2, depth / 2)
    .setTranslation(...plus(piece.at, [0, height / 2, 0]))
    .setRotation({ x, y, z, w });
}

export function buildFort(world: Arena): void {
  world.spawn({ kind: 'fort', events: false, colliders: PIECES.map((piece) => colliderOf(world, piece)) });
  // Unseen walls and a lid keep in whatever a burst throws.
  const slab = (x: number, y: number, z: number) =>
    world.rapier.ColliderDesc.cuboid(x ? 1 : 30, y ? 1 : 30, z ? 1 : 30).setTranslation(x, y, z);
  const edge = HALF_WIDTH + 1;
  const colliders = [
    slab(edge, 0, 0),
    slab(-edge, 0, 0),
    slab(0, 0, edge),
    slab(0, 0, -edge),
    slab(0, LID_HEIGHT, 0),
  ];
  world.spawn({ kind: 'bounds', events: false, colliders });
}

/** They soon sleep, and then cost nothing until something disturbs them. */
export function stackBlocks(world: Arena): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  for (const { at, yaw, base } of STACKS)
    for (let row = 0; row < base; row++)
      for (let column = 0; column < base - row; column++) {
        const across = (column - (base - row - 1) / 2) * BLOCK * 1.12;
        world.spawn({
          kind: 'block',
          events: false,
          pose: {
            position: plus(at, turned([across, (row + 0.5) * BLOCK, 0], yaw)),
            rotation: yawRotation(yaw),
          },
          body: Body.dynamic().setLinearDamping(0.2).setAngularDamping(0.8),
          colliders: [
            Shape.cuboid(BLOCK / 2, BLOCK / 2, BLOCK / 2)
              .setMass(1.5)
              .setFriction(0.7),
          ],
          view: { shade: row + 2 * column + base },
        });
      }
}

export function placePickups(world: Arena): void {
  for (const { kind, at } of PICKUPS)
    world.spawn({ kind, chart: 'pickup', pose: { position: plus(at, [0, 0.9, 0]) } });
}
