// The room around the fort, as big as it looks to a toy.
import { ConeGeometry, OctahedronGeometry } from 'three';
import { type ModelPart, model, seededRange } from '../../../common/src/kit/models.js';
import { BLUE, BRASS, CREAM, INK, MUSTARD, RED, TEAL, TOY_COLORS, WOOD } from './palette.js';
import { ball, box, changed, placed, post, range, tube } from './shapes.js';

const HALF = 80;
const HEIGHT = 90;
const QUARTER = Math.PI / 2;
const between = seededRange(3);

const floor = range(20).map((plank) =>
  box(plank % 2 ? '#d9a268' : '#cf955c', [8, 1, 2 * HALF], [plank * 8 - 76, -0.6, 0]),
);

/** The wall at -z. */
const wall = () => [
  ...range(20).map((stripe) =>
    box(stripe % 2 ? '#9fd0ea' : '#b9e0f2', [8, HEIGHT, 1], [stripe * 8 - 76, HEIGHT / 2, -HALF]),
  ),
  box(CREAM, [2 * HALF, 14, 2], [0, 7, -HALF]),
  box('#ffffff', [2 * HALF, 1.4, 3], [0, 14, -HALF]),
];

const bunting = () =>
  range(17).map((flag): ModelPart => {
    const along = (flag - 8) / 8;
    const shape = new ConeGeometry(2.6, 6, 4).scale(1, -1, 0.1).rotateZ(along * 0.3);
    return [shape.translate(along * 50, 30 + along ** 2 * 8, -52), TOY_COLORS[flag % 5]];
  });

const windowFrame = () => [
  ...[-22, 0, 22].map((x) => box('#ffffff', [x ? 2.4 : 1.2, 38, 3], [x, 41, -HALF + 1])),
  ...[22, 42, 60].map((y) => box('#ffffff', [48, y === 42 ? 1.2 : 2.4, 4], [0, y, -HALF + 1])),
  ...[-1, 1].flatMap((side) =>
    range(4).map((fold) =>
      post(fold % 2 ? RED : '#f57d68', [1.8, 2.2, 48], [side * (23 + fold * 3), 40, -HALF + 4]),
    ),
  ),
];

const bear = () => [
  ball('#b9793f', 11, [0, 10, 0]),
  ball('#e6bd88', 7.5, [0, 10, 5]),
  ball('#b9793f', 8.5, [0, 26, 0]),
  ball('#e6bd88', 3.6, [0, 24, 7]),
  ball(INK, 1.3, [0, 25.3, 10.2]),
  ...[-1, 1].flatMap((side) => [
    ball('#b9793f', 3.2, [side * 6.5, 33, 0]),
    ball(INK, 0.95, [side * 3.2, 28.4, 7.3]),
    ball('#b9793f', 4.4, [side * 10.5, 14, 4]),
    tube('#b9793f', [4, 4.5, 14], [side * 7, 4.5, 10]),
    ...changed([post(RED, [0, 2.4, 4.5])], (shape) =>
      shape.rotateZ(side * QUARTER).translate(side * 2.2, 19, 7.5),
    ),
  ]),
];

const shelves = () => [
  box('#b9804a', [56, 50, 2], [0, 25, -HALF + 2]),
  ...[-28, 28].map((x) => box(WOOD, [2, 50, 14], [x, 25, -HALF + 8])),
  ...[1, 17, 33, 49].map((y) => box(WOOD, [58, 2, 14], [0, y, -HALF + 8])),
  ...range(3 * 14).map((book) => {
    const height = between(8, 13);
    const at = 2 + Math.floor(book / 14) * 16 + height / 2;
    return box(
      TOY_COLORS[Math.floor(between(0, 5))],
      [3.2, height, 9],
      [(book % 14) * 3.6 - 24, at, -HALF + 8],
    );
  }),
];

const bed = () => [
  box(CREAM, [84, 8, 30], [0, 16, -62]),
  ...range(7).map((patch) => box(patch % 2 ? MUSTARD : TEAL, [9, 11, 32], [patch * 9 - 36, 15.5, -62])),
  box('#ffffff', [14, 5, 22], [32, 22, -62]),
  ...[-43, 43].flatMap((x) => [
    box(WOOD, [2, 18, 30], [x, 21, -62]),
    ...[-77, -47].flatMap((z) => [post(WOOD, [2, 2, 34], [x, 17, z]), ball(RED, 3, [x, 36, z])]),
  ]),
];

const rocket = () => [
  post(CREAM, [4.5, 5.5, 20], [0, 14, 0]),
  post(RED, [0, 4.5, 10], [0, 29, 0]),
  tube(BLUE, [2, 2, 10], [0, 18, 0]),
  ...range(2).flatMap((fin) => placed([box(RED, [18, 8, 1], [0, 4, 0])], [0, 0, 0], fin * QUARTER)),
];

const stars = range(14).flatMap((): ModelPart[] => {
  const x = between(-45, 45);
  const y = between(30, 50);
  const z = between(-45, 45);
  return [
    [new OctahedronGeometry(1.4).translate(x, y, z), BRASS],
    box(CREAM, [0.1, HEIGHT - y, 0.1], [x, (HEIGHT + y) / 2, z]),
  ];
});

export const NURSERY = model([
  ...floor,
  ...stars,
  ...range(4).flatMap((side) => placed([...wall(), ...bunting()], [0, 0, 0], side * QUARTER)),
  ...windowFrame(),
  ...placed(windowFrame(), [0, 0, 0], -QUARTER),
  ...placed(shelves(), [0, 0, 0], QUARTER),
  ...placed(bed(), [0, 0, 0], 2 * QUARTER),
  ...placed(bear(), [-42, 0, -46], 0.7),
  ...placed(rocket(), [44, 0, -42], -0.8),
]);

/** What the windows show. It is drawn unlit. */
export const DAYLIGHT = model(
  [0, -QUARTER].flatMap((yaw) =>
    placed(
      [
        box('#6fc3ff', [44, 38, 1], [0, 41, -HALF + 0.6]),
        ...[-14, -10, -5, 8, 12].map((x, puff) =>
          tube('#ffffff', [3 + (puff % 2), 3 + (puff % 2), 1], [x, x < 0 ? 50 : 33, -HALF + 0.9]),
        ),
      ],
      [0, 0, 0],
      yaw,
    ),
  ),
);
