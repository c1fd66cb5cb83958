// The fort's model: each piece of the level, dressed as a toy. All of it is one draw call.
import { BufferGeometry, ConeGeometry, Float32BufferAttribute } from 'three';
import { type ModelPart, model } from '../../../common/src/kit/models.js';
import { cornersOf, FACES, PIECES, type Piece } from '../rules/level.js';
import { BLUE, CREAM, INK, MUSTARD, RED, TEAL, TIN, TOY_COLORS, WOOD } from './palette.js';
import { box, changed, placed, post, range, tube } from './shapes.js';

const STONE = '#f6e3c0';
const PIPS = {
  3: [-1, -1, 0, 0, 1, 1],
  4: [-1, -1, -1, 1, 1, -1, 1, 1],
  5: [-1, -1, -1, 1, 0, 0, 1, -1, 1, 1],
};

/** They show on both sides of something `depth` thick. */
function pips(count: keyof typeof PIPS, color: string, x: number, y: number, depth: number): ModelPart[] {
  return range(count).map((pip) =>
    tube(
      color,
      [0.19, 0.19, depth + 0.04],
      [x + PIPS[count][pip * 2] * 0.55, y + PIPS[count][pip * 2 + 1] * 0.55, 0],
    ),
  );
}

function book(color: string, width: number, depth: number, y: number, thickness: number): ModelPart[] {
  return [
    box(CREAM, [width - 0.2, thickness - 0.02, depth - 0.2], [0, y + thickness / 2, 0]),
    ...[0.045, thickness - 0.045].map((at) => box(color, [width, 0.09, depth], [0, y + at, 0])),
  ];
}

/** Each is built about the middle of its base, before it is turned. */
const STYLES: Record<Piece['style'], (piece: Piece, number: number) => ModelPart[]> = {
  floor: ({ size: [width] }) =>
    range(11 * 11).map((tile) => {
      const side = width / 11;
      const x = (tile % 11) - 5;
      const z = Math.floor(tile / 11) - 5;
      return box(tile % 2 ? '#8fd0b4' : '#a9dfc3', [side, 1, side], [x * side, 0.5, z * side]);
    }),
  wall: ({ size: [width, height, depth] }) => [
    box(STONE, [width, height, depth], [0, height / 2, 0]),
    box(RED, [width, 0.3, depth + 0.1], [0, height - 0.5, 0]),
    box(WOOD, [width, 0.5, depth + 0.1], [0, 0.25, 0]),
    ...range(15).map((merlon) => box(STONE, [1.5, 1, depth], [(merlon - 7) * 3, height + 0.5, 0])),
    post(STONE, [1.6, 1.6, 7], [width / 2 + 1.2, 3.5, 0.7]),
    post(RED, [1.65, 1.65, 0.4], [width / 2 + 1.2, 6, 0.7]),
    post(BLUE, [0, 2.2, 3.4], [width / 2 + 1.2, 8.7, 0.7]),
  ],
  keep: ({ size: [width, height, depth] }) => [
    box(STONE, [width, height, depth], [0, height / 2, 0]),
    box(RED, [width + 0.1, 0.3, depth + 0.1], [0, height - 0.35, 0]),
    box(WOOD, [width + 0.1, 0.5, depth + 0.1], [0, 0.25, 0]),
    post(RED, [2.2, 2.2, 0.04], [0, height, 0]),
    post(CREAM, [1.4, 1.4, 0.08], [0, height, 0]),
  ],
  turret: ({ size: [width, height, depth] }, number) => [
    box(STONE, [width, height, depth], [0, height / 2, 0]),
    box(INK, [0.35, 0.8, depth + 0.04], [0, height - 1, 0]),
    box(INK, [width + 0.04, 0.8, 0.35], [0, height - 1, 0]),
    [new ConeGeometry(1.6, 2.2, 4).rotateY(Math.PI / 4).translate(0, height + 1.1, 0), RED],
    post(TIN, [0.04, 0.04, 1.4], [0, height + 2.7, 0]),
    box(TOY_COLORS[1 + (number % 3)], [0.9, 0.5, 0.04], [0.45, height + 3.1, 0]),
  ],
  books: ({ size: [width, height, depth] }, number) =>
    range(3).flatMap((level) =>
      book(TOY_COLORS[(number + level) % 4], width, depth, (level * height) / 3, height / 3),
    ),
  step: ({ size: [width, height, depth] }) => [
    box(WOOD, [width - 0.06, height - 0.1, depth], [0, (height - 0.1) / 2, 0]),
    box(
      [RED, MUSTARD, TEAL, BLUE][Math.round(height / 0.3) % 4],
      [width, 0.1, depth + 0.06],
      [0, height - 0.05, 0],
    ),
  ],
  // A ruler.
  ramp(piece) {
    const [width, height, depth] = piece.size;
    const corners = cornersOf({ ...piece, at: [0, 0, 0], yaw: 0 });
    const wedge = new BufferGeometry()
      .setIndex(FACES)
      .setAttribute('position', new Float32BufferAttribute(corners.flat(), 3));
    const marks = range(15).map((mark) => {
      const length = mark % 5 === 2 ? 1.2 : 0.6;
      return box(INK, [length, 0.03, 0.06], [(length - width) / 2, 0, ((mark - 7) * depth) / 15]);
    });
    return [
      [wedge, MUSTARD],
      ...changed(marks, (shape) => shape.rotateX(Math.atan2(height, depth)).translate(0, height / 2, 0)),
    ];
  },
  domino: ({ size: [width, height, depth] }) => [
    box(INK, [width, height, depth], [0, height / 2, 0]),
    box(CREAM, [0.08, height - 0.5, depth + 0.04], [0, height / 2, 0]),
    ...pips(5, CREAM, -width / 4, height / 2, depth),
    ...pips(3, CREAM, width / 4, height / 2, depth),
  ],
  die: ({ size: [side] }) => [
    box(RED, [side, side, side], [0, side / 2, 0]),
    ...pips(4, CREAM, 0, side / 2, side),
    ...placed(pips(5, CREAM, 0, side / 2, side), [0, 0, 0], Math.PI / 2),
  ],
};

export const FORT = model(
  PIECES.flatMap((piece, number) => placed(STYLES[piece.style](piece, number), piece.at, piece.yaw)),
);
