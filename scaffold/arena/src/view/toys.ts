// The models of everything that moves. Each faces -z.
import { TorusGeometry } from 'three';
import { type ModelPart, model } from '../../../common/src/kit/models.js';
import { BLOCK } from '../rules/fort.js';
import { BLUE, BRASS, CREAM, INK, PAINTS, RED, TEAL, TIN, WOOD } from './palette.js';
import { ball, box, changed, placed, post, range, tube } from './shapes.js';

const SIDES = [-1, 1];

const torso = (paint: string) => [
  box(paint, [0.66, 0.56, 0.48], [0, 0.05, 0]),
  box(INK, [0.56, 0.12, 0.4], [0, -0.28, 0]),
  box(CREAM, [0.42, 0.32, 0.04], [0, 0.06, -0.24]),
  tube(RED, [0.08, 0.08, 0.04], [-0.09, 0.08, -0.27]),
  ...range(3).map((slot) => box(INK, [0.12, 0.03, 0.04], [0.1, 0.14 - slot * 0.07, -0.255])),
  post(TIN, [0.12, 0.12, 0.1], [0, 0.36, 0]),
];

const head = (paint: string) => [
  box(TIN, [0.54, 0.4, 0.46]),
  box(INK, [0.46, 0.19, 0.04], [0, 0.04, -0.23]),
  box(INK, [0.22, 0.04, 0.04], [0, -0.12, -0.22]),
  ...SIDES.flatMap((side) => [
    tube('#fffbd0', [0.065, 0.065, 0.04], [side * 0.12, 0.04, -0.25]),
    box(paint, [0.06, 0.18, 0.18], [side * 0.3, 0, 0]),
  ]),
  // An upturned pot for a helmet.
  post(paint, [0.24, 0.33, 0.2], [0, 0.27, 0]),
  post(paint, [0.39, 0.39, 0.03], [0, 0.18, 0]),
  ball(BRASS, 0.06, [0, 0.41, 0]),
];

const arm = (paint: string) => [
  ball(paint, 0.13, [0, 0.24, 0]),
  post(TIN, [0.07, 0.07, 0.44]),
  ball(INK, 0.1, [0, -0.25, 0]),
];
const leg = (paint: string) => [
  post(TIN, [0.09, 0.09, 0.44], [0, 0.07, 0]),
  box(paint, [0.26, 0.16, 0.38], [0, -0.2, -0.05]),
];

/** A winding key, with its stem along z. */
const key = (): ModelPart[] => [
  tube(BRASS, [0.035, 0.035, 0.3], [0, 0, 0.12]),
  ...SIDES.map(
    (side): ModelPart => [
      new TorusGeometry(0.1, 0.04, 5, 10).rotateX(Math.PI / 2).translate(side * 0.13, 0, 0.3),
      BRASS,
    ],
  ),
];

const stock = () => [
  box(WOOD, [0.09, 0.11, 0.4], [0, -0.03, 0.08]),
  box(INK, [0.07, 0.2, 0.09], [0, -0.15, 0.1]),
];

/** By loadout. */
const GUN_PARTS = [
  () => [
    tube(RED, [0.05, 0.06, 0.5], [0, 0.04, -0.25]),
    ...range(3).map((band) => tube(CREAM, [0.063, 0.063, 0.05], [0, 0.04, -0.16 - band * 0.12])),
    tube(BRASS, [0.085, 0.05, 0.1], [0, 0.04, -0.54]),
    post(BRASS, [0.06, 0.03, 0.07], [0, 0.1, -0.03]),
    ...range(3).map((pea) =>
      ball('#7ddc55', 0.03, [Math.sin(pea * 2) * 0.028, 0.145, Math.cos(pea * 2) * 0.028 - 0.03]),
    ),
  ],
  () => [
    tube(BLUE, [0.04, 0.055, 0.45], [0, 0.04, -0.2]),
    tube(TIN, [0.012, 0.028, 0.35], [0, 0.04, -0.58]),
    tube(BRASS, [0.045, 0.03, 0.26], [0, 0.125, -0.1]),
    tube(CREAM, [0.06, 0.06, 0.04], [0, 0.04, -0.36]),
  ],
  () => [
    tube(TEAL, [0.07, 0.07, 0.36], [0, 0.04, -0.2]),
    tube(BRASS, [0.13, 0.07, 0.16], [0, 0.04, -0.46]),
    tube(CREAM, [0.08, 0.08, 0.05], [0, 0.04, -0.28]),
    ball(BLUE, 0.055, [0, 0.12, -0.1]),
  ],
];
export const GUNS = GUN_PARTS.map((parts) => model([...stock(), ...parts()]));

/** By seat. `body` is a standing fighter's torso, with its arms held out to the gun. */
export const ROBOTS = PAINTS.map((paint) => ({
  torso: model([...torso(paint), ...placed(key(), [0, 0.05, 0.24])]),
  head: model(head(paint)),
  arm: model(arm(paint)),
  leg: model(leg(paint)),
  body: model([
    ...torso(paint),
    ...SIDES.flatMap((side) =>
      placed(
        changed(arm(paint), (shape) => shape.translate(0, -0.24, 0).rotateX(1.3)),
        [side * 0.42, 0.2, 0],
        side * 0.55,
      ),
    ),
  ]),
}));

export const KEY = model(key());
export const GOLDEN_KEY = model(
  changed(key(), (shape) =>
    shape
      .rotateX(-Math.PI / 2)
      .translate(0, -0.2, 0)
      .scale(2.6, 2.6, 2.6),
  ),
);

export const OIL_CAN = model([
  post(RED, [0.3, 0.34, 0.36], [0, -0.2, 0]),
  post(CREAM, [0.32, 0.335, 0.14], [0, -0.2, 0]),
  post(TIN, [0.07, 0.3, 0.2], [0, 0.08, 0]),
  ...changed([post(BRASS, [0.015, 0.06, 0.55], [0, 0.36, 0])], (shape) => shape.rotateZ(0.25)),
]);

export const CORK = model([ball('#d9a066', 0.17), post(RED, [0.18, 0.18, 0.08])]);
export const MARBLE = model([ball('#6fd6ff', 0.18), post(CREAM, [0.185, 0.185, 0.07])]);

/** White, so that each block can be tinted: a frame, with a darker panel in each face. */
const PANEL = BLOCK * 0.66;
export const TOY_BLOCK = model([
  box('#ffffff', [BLOCK - 0.01, BLOCK - 0.01, BLOCK - 0.01]),
  box('#d2c8c0', [BLOCK, PANEL, PANEL]),
  box('#d2c8c0', [PANEL, BLOCK, PANEL]),
  box('#d2c8c0', [PANEL, PANEL, BLOCK]),
]);
