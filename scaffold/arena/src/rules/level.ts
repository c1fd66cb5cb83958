// The fort. The colliders, the navmesh and the model are all made from these lists.
import type { Point } from './parts.js';
import { plus, turned } from './vectors.js';

export const HALF_WIDTH = 22;
const STEP = { rise: 0.3, tread: 0.7 };
const QUARTERS = [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2);

export interface Piece {
  /** A ramp rises towards its own -z. Every other style is a box. */
  style: 'floor' | 'wall' | 'keep' | 'turret' | 'books' | 'step' | 'ramp' | 'domino' | 'die';
  /** The middle of its base. */
  at: Point;
  size: Point;
  yaw: number;
}

const piece = (style: Piece['style'], at: Point, size: Point, yaw = 0): Piece => ({ style, at, size, yaw });

/** Steps that go down from a ledge, towards their own +z. */
function stairs(ledge: Point, width: number, height: number): Piece[] {
  return Array.from({ length: Math.round(height / STEP.rise) - 1 }, (_, step) =>
    piece('step', plus(ledge, [0, 0, (step + 0.5) * STEP.tread]), [
      width,
      height - (step + 1) * STEP.rise,
      STEP.tread,
    ]),
  );
}

/** Copies of these things, turned about the middle of the fort. */
function around<Thing extends { at: Point; yaw: number }>(things: Thing[], turns = QUARTERS): Thing[] {
  return turns.flatMap((turn) =>
    things.map((thing) => ({ ...thing, at: turned(thing.at, turn), yaw: thing.yaw + turn })),
  );
}

export const PIECES: Piece[] = [
  piece('floor', [0, -1, 0], [2 * HALF_WIDTH, 1, 2 * HALF_WIDTH]),
  piece('keep', [0, 0, 0], [10, 2.4, 10]),
  ...around(
    [...stairs([0, 0, 5], 4, 2.4), piece('ramp', [8.5, 0, 0], [4, 2.4, 7], Math.PI / 2)],
    [0, Math.PI],
  ),
  ...around([
    piece('wall', [0, 0, HALF_WIDTH + 0.5], [2 * HALF_WIDTH, 3.2, 1]),
    piece('turret', [4.2, 2.4, 4.2], [1.6, 3, 1.6]),
    piece('books', [17.5, 0, -17.5], [9, 1.8, 9]),
    ...stairs([20, 0, -13], 4, 1.8),
    piece('ramp', [10, 0, -20], [4, 1.8, 6], -Math.PI / 2),
    piece('domino', [-0.5, 0, 16], [4.8, 2.4, 0.7]),
    piece('die', [9, 0, 11.5], [2, 2, 2], 0.5),
  ]),
];

/** Where feet go. */
export const SPAWNS = around([
  { at: [15.5, 1.8, 19], yaw: 0 },
  { at: [4.5, 0, 18.5], yaw: 0 },
]).map(({ at }) => at);

export const PICKUPS = [
  { kind: 'key', at: [0, 2.4, 0] as Point, yaw: 0 },
  ...around([{ kind: 'oil', at: [0, 0, 19], yaw: 0 }]),
];

/** Pyramids of loose blocks, by how many are in the bottom row. */
export const STACKS = around([
  { at: [13.5, 0, 7], yaw: 0.5, base: 7 },
  { at: [5, 0, 12.5], yaw: 0.1, base: 6 },
  { at: [7.5, 0, 6.5], yaw: 0.8, base: 6 },
  { at: [18.5, 1.8, 14], yaw: 0, base: 3 },
]);

/** The eight corners. Bits 0, 1 and 2 of a corner's number say whether it is at the high end of x, y and z. */
export function cornersOf({ style, at, size: [width, height, depth], yaw }: Piece): Point[] {
  return Array.from({ length: 8 }, (_, corner) => {
    const [right, top, front] = [corner & 1, (corner >> 1) & 1, corner >> 2];
    const y = style === 'ramp' && front ? (top - 1) * 0.1 : top * height;
    return plus(at, turned([(right - 0.5) * width, y, (front - 0.5) * depth], yaw));
  });
}

/** Triangles over those corners: the top and the four sides, facing out. */
export const FACES = [
  2, 6, 7, 2, 7, 3, 4, 5, 7, 4, 7, 6, 1, 0, 2, 1, 2, 3, 5, 1, 3, 5, 3, 7, 0, 4, 6, 0, 6, 2,
];
