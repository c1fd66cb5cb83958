// The mere at night. Nothing here touches the rules, so it can change without breaking a tape.
import {
  type BufferGeometry,
  CircleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
} from 'three';
import { type ModelPart, model, seededRange } from '../../common/src/kit/models.js';
import { HALF_DEPTH, HALF_LENGTH, SITES } from './mere.js';

const between = seededRange(11);
const oneOf = (...colors: number[]) => colors[Math.floor(between(0, colors.length))];
const moved = (parts: ModelPart[], x: number, z: number, turn = between(0, 7)) =>
  parts.map(([shape, color]): ModelPart => [shape.rotateY(turn).translate(x, 0, z), color]);

/** Deep in the middle, and paler towards the banks. */
function water(): BufferGeometry {
  const grid = new PlaneGeometry(150, 150, 44, 44).rotateX(-Math.PI / 2);
  const points = grid.attributes.position;
  for (let index = 0; index < points.count; index++)
    points.setXYZ(
      index,
      points.getX(index) + between(-1, 1),
      between(-0.2, 0),
      points.getZ(index) + between(-1, 1),
    );
  const faces = model([[grid, 0]]);
  const { position, color } = faces.attributes;
  for (let index = 0; index < color.count; index++) {
    const out = Math.hypot(position.getX(index) / HALF_LENGTH, position.getZ(index) / HALF_DEPTH);
    const { r, g, b } = new Color(0x263560)
      .lerp(new Color(0x2a5a68), Math.min(1.2, out * out * 0.7))
      .multiplyScalar(Math.min(1, 2.2 / out ** 2));
    color.setXYZ(index, r, g, b);
  }
  return faces;
}

function reeds(count: number): ModelPart[] {
  return Array.from({ length: count }, () => {
    const height = between(1.2, 2.6);
    const blade = new ConeGeometry(0.11, height, 3, 1, true).translate(0, height / 2, 0);
    return [
      blade.rotateZ(between(-0.3, 0.3)).translate(between(-0.6, 0.6), 0, between(-0.6, 0.6)),
      oneOf(0x4f9a78, 0x86b77a),
    ];
  });
}

function island(): ModelPart[] {
  const around = (parts: ModelPart[]) => moved(moved(parts, between(2.1, 2.7), 0), 0, 0);
  return [
    [new CylinderGeometry(2.6, 3.2, 0.5, 9).translate(0, 0.05, 0), 0x59607f],
    [new CylinderGeometry(1.9, 2.5, 0.4, 7).translate(0, 0.45, 0), 0x3f6660],
    ...[0.35, 0.5, 0.65].flatMap((size) =>
      around([[new DodecahedronGeometry(size).translate(0, 0.3, 0), 0x7c81a3]]),
    ),
    ...around(reeds(5)),
  ];
}

function lily(): ModelPart[] {
  const pad: ModelPart = [
    new CircleGeometry(between(0.4, 0.95), 8, 0.3, 5.7)
      .rotateX(-Math.PI / 2)
      .translate(0, between(0.03, 0.1), 0),
    oneOf(0x256b5c, 0x2f7f62),
  ];
  return between() < 0.2
    ? [pad, [new ConeGeometry(0.3, 0.3, 5).rotateX(Math.PI).translate(0, 0.3, 0), 0xffa6d2]]
    : [pad];
}

function tree(): ModelPart[] {
  const size = between(1.3, 2.3);
  const leaves = oneOf(0x3a7a70, 0x44668c, 0x4a8a72, 0x6c5f9c);
  return [
    [new IcosahedronGeometry(size * 2).scale(1, 0.2, 1), 0x2f5555],
    [new CylinderGeometry(0.2, 0.4, size * 1.5, 5).translate(0, size * 0.75, 0), 0x3a2f48],
    [new IcosahedronGeometry(size).translate(0, size * 1.8, 0), leaves],
    [new IcosahedronGeometry(size * 0.7).translate(size * 0.8, size * 1.3, 0), leaves],
  ];
}

/** Scatters things over a band of the mere, clear of the islands. 1 is the ring that the strays fly. */
function band(tries: number, from: number, to: number, make: () => ModelPart[]): ModelPart[] {
  return Array.from({ length: tries }).flatMap(() => {
    const turn = between(0, 2 * Math.PI);
    const out = between(from, to);
    const x = Math.cos(turn) * HALF_LENGTH * out;
    const z = Math.sin(turn) * HALF_DEPTH * out;
    return SITES.some((site) => Math.hypot(site.x - x, site.z - z) < 4.2) ? [] : moved(make(), x, z);
  });
}

export function createScenery(): Group {
  const material = new MeshLambertMaterial({ vertexColors: true });
  const land = model([
    ...SITES.flatMap(({ x, z }) => moved(island(), x, z)),
    ...band(50, 0.2, 1, lily),
    ...band(110, 1, 1.3, lily),
    ...band(50, 1.15, 1.4, () => reeds(6)),
    ...band(150, 1.33, 2, tree),
  ]);
  return new Group().add(
    Object.assign(new Mesh(water(), material), { name: 'water', receiveShadow: true }),
    Object.assign(new Mesh(land, material), { name: 'land', castShadow: true, receiveShadow: true }),
  );
}
