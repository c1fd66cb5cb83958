// The canyon. Nothing here touches the rules, so it can change without breaking a tape.
import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
  Vector3,
} from 'three';
import { glow } from '../../common/src/kit/art.js';
import { type ModelPart, model, seededRange } from '../../common/src/kit/models.js';
import { HALF_WIDTH, NODES, spot } from './track.js';

export const SUN: [number, number, number] = [1, 0.62, 0.55];
const CREAM = 0xfff1d6;
const CORAL = 0xf0523f;
const TEAL = 0x1fb8ad;
const PLUM = 0x3b2447;
const STRATA = [0xb5685a, 0xdb8f68, 0xc47660, 0xf2bd8c, 0xd08262];

const between = seededRange(7);
const middles = Array.from({ length: NODES * 2 }, (_, half) => spot(half / 2));

/** How far the road is from a point, and how high the sand lies there. */
function survey(x: number, z: number) {
  let far = Infinity;
  let weights = 0;
  let level = 0;
  for (const middle of middles) {
    const squared = (middle.x - x) ** 2 + (middle.z - z) ** 2;
    const weight = 1 / (squared + 4) ** 4;
    far = Math.min(far, Math.sqrt(squared));
    weights += weight;
    level += middle.y * weight;
  }
  const dunes = 1.4 + Math.sin(x * 0.11 + Math.sin(z * 0.07) * 2) * 1.5 + Math.sin(z * 0.13 + x * 0.03);
  return { far, y: level / weights - 0.55 + dunes * MathUtils.smoothstep(far, 11, 30) };
}

function sand(): BufferGeometry {
  const grid = new PlaneGeometry(2, 2, 60, 60).rotateX(-Math.PI / 2);
  const points = grid.attributes.position;
  // Cells grow towards the horizon.
  const spread = (unit: number) => unit * 100 + unit ** 7 * 300;
  for (let index = 0; index < points.count; index++) {
    const x = spread(points.getX(index));
    const z = spread(points.getZ(index));
    points.setXYZ(index, x, survey(x, z).y, z);
  }
  const faces = model([[grid, 0]]);
  for (let corner = 0; corner < faces.attributes.color.count; corner += 3) {
    const { r, g, b } = new Color(0xe8a870).lerp(
      new Color(0xf8d096),
      between(0, 0.4) + faces.attributes.position.getY(corner) * 0.08,
    );
    for (let index = corner; index < corner + 3; index++) faces.attributes.color.setXYZ(index, r, g, b);
  }
  return faces;
}

/** A piece of the road's surface, or of a barrier. Each edge is a distance to the right and a height. */
function strip(from: number, to: number, left: [number, number], right: [number, number]): BufferGeometry {
  const corner = (along: number, [across, height]: [number, number]) =>
    new Vector3().copy(spot(along, across)).add({ x: 0, y: height, z: 0 });
  return new BufferGeometry().setFromPoints([
    corner(from, left),
    corner(from, right),
    corner(to, left),
    corner(to, left),
    corner(from, right),
    corner(to, right),
  ]);
}

function road(): ModelPart[] {
  const parts: ModelPart[] = [];
  const flat = (from: number, to: number, left: number, right: number, lift: number, color: number) =>
    parts.push([strip(from, to, [left, lift], [right, lift]), color]);
  for (let node = 0; node < NODES; node++) {
    flat(node, node + 1, -HALF_WIDTH, HALF_WIDTH, 0, node % 4 < 2 ? 0x857789 : 0x7f7184);
    if (node % 2) flat(node, node + 0.8, -0.13, 0.13, 0.04, 0xffd98a);
    for (const side of [-1, 1]) {
      flat(node, node + 1, side * (HALF_WIDTH - 0.7) - 0.1, side * (HALF_WIDTH - 0.7) + 0.1, 0.05, CREAM);
      const left = side * (HALF_WIDTH + 0.4) - 0.4;
      const right = side * (HALF_WIDTH + 0.4) + 0.4;
      const color = node % 2 ? CREAM : side < 0 ? CORAL : TEAL;
      parts.push([strip(node, node + 1, [left - 0.2, -1], [left + 0.15, 0.8]), color]);
      parts.push([strip(node, node + 1, [right - 0.15, 0.8], [right + 0.2, -1]), color]);
      flat(node, node + 1, left + 0.15, right - 0.15, 0.8, color);
    }
  }
  for (let row = 0; row < 3; row++)
    for (let across = -6; across < 6; across++)
      flat(row * 0.3, row * 0.3 + 0.3, across, across + 1, 0.07, (row + across) % 2 ? PLUM : CREAM);
  return parts;
}

/** Places parts, modelled around the origin, so that they span the road. */
function astride(along: number, parts: ModelPart[]): ModelPart[] {
  const { x, y, z, heading } = spot(along);
  return parts.map(([shape, color]) => [shape.rotateY(heading).translate(x, y, z), color]);
}

function gantry(): ModelPart[] {
  const posts = [-8, 8].map((x): ModelPart => [new BoxGeometry(0.7, 10, 0.7).translate(x, 4, 0), CORAL]);
  const squares = Array.from({ length: 32 }, (_, index): ModelPart => {
    const column = index >> 1;
    const row = index % 2;
    return [
      new BoxGeometry(1, 1, 0.3).translate(column - 7.5, 7 + row, 0),
      (column + row) % 2 ? PLUM : CREAM,
    ];
  });
  return [...posts, ...squares];
}

function bunting(): ModelPart[] {
  const poles = [-7.8, 7.8].map(
    (x): ModelPart => [new CylinderGeometry(0.1, 0.14, 9, 5).translate(x, 3.5, 0), PLUM],
  );
  const flags = Array.from({ length: 15 }, (_, index): ModelPart => {
    const x = index - 7;
    return [
      new ConeGeometry(0.55, 1, 4)
        .scale(1, 1, 0.1)
        .rotateZ(Math.PI + x * 0.04)
        .translate(x, 6.2 + x * x * 0.02, 0),
      [CORAL, CREAM, TEAL][index % 3],
    ];
  });
  return [...poles, ...flags];
}

function arch(): ModelPart[] {
  return [0, 1, 2].map((ring) => [
    new TorusGeometry(12.5 + (ring % 2), 3, 5, 9)
      .scale(1, 0.9, 1)
      .rotateZ(ring * 0.3)
      .translate(0, 0, ring * 3.4),
    STRATA[ring],
  ]);
}

function mesa(radius: number): ModelPart[] {
  let top = -3;
  let wide = radius;
  return [...STRATA, STRATA[1]].map((color, layer) => {
    const height = radius * between(0.16, 0.36);
    const below = wide;
    wide *= layer < 2 ? 0.78 : between(0.88, 1.02);
    top += height;
    return [new CylinderGeometry(wide, below, height, 7).translate(0, top - height / 2, 0), color];
  });
}

function cactus(size: number): ModelPart[] {
  const limb = (length: number) => new CapsuleGeometry(0.3, length, 1, 5);
  const limbs = [
    limb(3.6).scale(1.3, 1, 1.3).translate(0, 1.8, 0),
    limb(2).rotateZ(1.3).translate(0, 1.8, 0),
    limb(1).translate(-1, 2.6, 0),
    limb(1).translate(1, 2.1, 0),
  ];
  return limbs.map((shape) => [shape.scale(size, size, size), 0x55a585]);
}

const boulder = (size: number): ModelPart[] => [
  [new DodecahedronGeometry(size).scale(1.3, 0.8, 1), STRATA[Math.floor(between(0, 3))]],
];

function balloon(size: number): ModelPart[] {
  const height = between(22, 48);
  const color = between() < 0.5 ? TEAL : CORAL;
  const gores = Array.from(
    { length: 8 },
    (_, gore): ModelPart => [
      new SphereGeometry(1, 1, 6, (gore * Math.PI) / 4, Math.PI / 4),
      gore % 2 ? CREAM : color,
    ],
  );
  const parts: ModelPart[] = [
    ...gores,
    [new CylinderGeometry(0.8, 0.2, 0.8, 8).translate(0, -0.95, 0), color],
    [new BoxGeometry(0.3, 0.25, 0.3).translate(0, -1.6, 0), PLUM],
  ];
  return parts.map(([shape, color]) => [shape.scale(size, size, size).translate(0, height, 0), color]);
}

/** Tries this many places within `reach` of the centre, and keeps those that are clear of the road. */
function scatter(
  tries: number,
  reach: [number, number],
  sizes: [number, number],
  make: (size: number) => ModelPart[],
): ModelPart[] {
  return Array.from({ length: tries }).flatMap(() => {
    const turn = between(0, 2 * Math.PI);
    const radius = between(...reach);
    const size = between(...sizes);
    const x = Math.cos(turn) * radius;
    const z = Math.sin(turn) * radius;
    const { far, y } = survey(x, z);
    return far < HALF_WIDTH + 2 + size * 1.3
      ? []
      : make(size).map(([shape, color]): ModelPart => [shape.rotateY(turn * 9).translate(x, y, z), color]);
  });
}

export function createScenery(): Group {
  const material = new MeshLambertMaterial({ vertexColors: true });
  const mesh = (name: string, geometry: BufferGeometry, castShadow: boolean) =>
    Object.assign(new Mesh(geometry, material), { name, castShadow, receiveShadow: true });
  const near = [
    ...astride(0.45, gantry()),
    ...[14, 52, 78, 100].flatMap((along) => astride(along, bunting())),
    ...[33, 88].flatMap((along) => astride(along, arch())),
    ...scatter(12, [0, 85], [5, 10], mesa),
    ...scatter(70, [10, 85], [0.7, 1.4], cactus),
    ...scatter(90, [10, 85], [0.5, 1.9], boulder),
  ];
  const far = [...scatter(30, [125, 230], [14, 32], mesa), ...scatter(9, [70, 140], [3, 5], balloon)];

  const sun = new Mesh(
    new CircleGeometry(36, 32),
    new MeshBasicMaterial({ color: 0xfff3c9, fog: false, depthWrite: false, toneMapped: false }),
  );
  sun.name = 'sun';
  sun.position.set(SUN[0], 0.19, SUN[2]).setLength(560);
  sun.lookAt(0, 0, 0);
  sun.add(glow(0xd9803f, 480));
  return new Group().add(
    mesh('sand', sand(), false),
    mesh('road', model(road()), false),
    mesh('roadside', model(near), true),
    mesh('horizon', model(far), false),
    sun,
  );
}
