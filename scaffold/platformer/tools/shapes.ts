// The levels' art: coloured pieces, each group around its own origin.
import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  RingGeometry,
  TorusGeometry,
} from 'three';

export const COLORS = {
  grass: 0x7cc653,
  meadow: 0x92d45e,
  leaf: 0x2f9468,
  rock: 0xd2ab8a,
  strata: 0xa5837a,
  white: 0xfff8ec,
  red: 0xe5483f,
  wood: 0xb9793f,
  slate: 0x34506b,
  gold: 0xffd35c,
};
export type Piece = readonly [color: keyof typeof COLORS, geometry: BufferGeometry];

/** A tapering column between two heights. */
export const column = (
  top: number,
  bottom: number,
  topRadius: number,
  bottomRadius = topRadius,
  sides = 12,
) => new CylinderGeometry(topRadius, bottomRadius, top - bottom, sides).translate(0, (top + bottom) / 2, 0);

export function seaStack(radius: number, height: number, random: () => number, near = true): Piece[] {
  const pieces: Piece[] = [['grass', column(0, -0.4, radius, radius * 1.03, near ? 12 : 7)]];
  const layers = near ? Math.ceil(height / 1.3) : 4;
  for (let layer = 0; layer < layers; layer++) {
    const [top, bottom] = [layer, layer + 1].map((edge) => -0.4 - (edge * (height + 0.4)) / layers);
    const spread = near ? radius : radius * (1 + layer * 0.16);
    const band = column(
      top,
      bottom,
      spread * (0.9 + random() * 0.05),
      spread * (0.97 + random() * 0.07),
      near ? 9 : 7,
    );
    pieces.push([layer % 2 ? 'strata' : 'rock', band.rotateY(random() * 6)]);
  }
  if (!near) return pieces;
  pieces.push([
    'white',
    new RingGeometry(radius * 0.8, radius + 0.7, 11).rotateX(-Math.PI / 2).translate(0, 0.06 - height, 0),
  ]);
  for (let index = 0; index < radius * 1.5; index++) {
    const patch = new CircleGeometry(radius * (0.12 + random() * 0.16), 7).rotateX(-Math.PI / 2);
    pieces.push([
      'meadow',
      patch.translate(Math.sqrt(random()) * radius * 0.68, 0.015, 0).rotateY(index * 2.4),
    ]);
  }
  for (let index = 0; index < radius * radius; index++) {
    const [color, shape]: Piece =
      index % 3
        ? ['leaf', new ConeGeometry(0.09, 0.36, 3, 1, true)]
        : [index % 2 ? 'white' : 'gold', new ConeGeometry(0.12, 0.14, 4)];
    pieces.push([color, shape.translate(Math.sqrt(random()) * radius * 0.92, 0.1, 0).rotateY(random() * 7)]);
  }
  for (let index = 0; index < radius; index++)
    pieces.push([
      'strata',
      new IcosahedronGeometry(0.4 + random() * 0.4).translate(radius + 0.2, -height, 0).rotateY(random() * 7),
    ]);
  return pieces;
}

export function raft(radius: number): Piece[] {
  const planks = [-2, -1, 0, 1, 2].map((index): Piece => {
    const length = 2 * radius * Math.sqrt(1 - (Math.abs(index) * 0.36 + 0.1) ** 2) * 0.84;
    return ['wood', new BoxGeometry(radius * 0.29, 0.2, length).translate(index * radius * 0.31, -0.1, 0)];
  });
  const float = [0, 1, 2, 3, 4, 5, 6, 7].map((index): Piece => {
    const arc = new TorusGeometry(radius - 0.15, 0.3, 6, 2, Math.PI / 4).rotateZ((index * Math.PI) / 4);
    return [index % 2 ? 'red' : 'white', arc.rotateX(Math.PI / 2).translate(0, -0.28, 0)];
  });
  return [...planks, ...float, ['slate', column(-0.2, -0.5, radius - 0.2, radius - 0.6)]];
}

export const tree = (): Piece[] => [
  ['wood', column(1, 0, 0.18, 0.26, 5)],
  ...[0, 1, 2].map(
    (tier): Piece => ['leaf', new ConeGeometry(1.2 - tier * 0.3, 1.4, 7).translate(0, 1.6 + tier * 0.75, 0)],
  ),
];

export const cottage = (): Piece[] => [
  ['white', new BoxGeometry(2.8, 2, 2.8).translate(0, 1, 0)],
  ['red', new ConeGeometry(2.5, 1.5, 4).rotateY(Math.PI / 4).translate(0, 2.75, 0)],
  ['strata', new BoxGeometry(0.45, 1.2, 0.45).translate(0.8, 3, -0.4)],
  ['slate', new BoxGeometry(0.7, 1.4, 0.1).translate(0.55, 0.7, 1.4)],
  ['gold', new BoxGeometry(0.65, 0.65, 0.1).translate(-0.6, 1.15, 1.4)],
  ['gold', new BoxGeometry(0.1, 0.65, 1.1).translate(1.4, 1.15, 0)],
];

export const lighthouse = (): Piece[] => [
  ...[0, 1, 2, 3, 4].map(
    (band): Piece => [
      band % 2 ? 'red' : 'white',
      column(band * 1.6 + 1.6, band * 1.6, 1.48 - band * 0.12, 1.6 - band * 0.12),
    ],
  ),
  ['slate', column(8.25, 8, 1.5, 1.3)],
  ['gold', column(9.3, 8.25, 0.75)],
  ['red', new ConeGeometry(1.2, 1.1, 12).translate(0, 9.85, 0)],
  ['slate', new BoxGeometry(0.8, 1.4, 0.3).translate(0, 0.7, 1.48)],
];
