// How things look. Nothing here can change the game.
import type { KindView } from 'sametick/three';
import {
  BoxGeometry,
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  OctahedronGeometry,
  PointLight,
  RingGeometry,
  TorusGeometry,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { glow, group, paint, part, seededRandom } from '../../common/src/kit/index.js';

export const FIRE = 0xffa53a;
const rock = paint(0x54467c);
const moss = paint(0x2f8f8a);
const brass = paint(0xf2c078);
const flame = paint(FIRE, 1.1);
const many = (count: number, make: (index: number) => BufferGeometry) =>
  mergeGeometries(Array.from({ length: count }, (_, i) => make(i)));

function island() {
  const random = seededRandom(3);
  const paving = [0x6f6bab, 0x7d78b8, 0x64609f].map((color, shade) => {
    const stones = many(5 * 8, (index) => {
      const ring = Math.floor(index / 8);
      const stone = (index % 8) * 3 + shade;
      const turn = ((stone + ring * 1.5) * Math.PI) / 12;
      return new RingGeometry(
        1.05 + ring * 1.28,
        2.27 + ring * 1.28,
        2,
        1,
        turn,
        Math.PI / 12 - 0.05 / (1.6 + ring * 1.28),
      );
    });
    return Object.assign(part(stones.rotateX(-Math.PI / 2), paint(color), 0, 0.51, 0), { castShadow: false });
  });
  const crags = many(26, (index) => {
    const [radius, depth] = index < 18 ? [6.2, 2 + random() * 3] : [3, 6 + random() * 3];
    return new ConeGeometry(index < 18 ? 1.8 : 3, depth, 5)
      .rotateX(Math.PI)
      .translate(radius, -0.5 - depth / 2, 0)
      .rotateY((index * Math.PI) / (index < 18 ? 9 : 4));
  });
  const studs = many(24, (index) =>
    new OctahedronGeometry(0.11).translate(7.72, 0.53, 0).rotateY((index * Math.PI) / 12),
  );
  return group(
    part(new CylinderGeometry(8, 7.9, 1, 48), paint(0x3b3566)),
    part(crags, rock),
    part(studs, paint(0x8ff5e0, 1)),
    ...paving,
  );
}

/** Far islets, with pines. */
export function scenery() {
  const random = seededRandom(11);
  const crags: BufferGeometry[] = [];
  const lawns: BufferGeometry[] = [];
  const pines: BufferGeometry[] = [];
  for (let index = 0; index < 26; index++) {
    const turn = 1.2 + ((index * 2.4) % 3.9);
    const away = 15 + index * 1.15;
    const size = 1.2 + random() * 1.6 + index * 0.04;
    const x = Math.sin(turn) * away;
    const y = -4 - random() * 9;
    const z = Math.cos(turn) * away - 4;
    crags.push(new ConeGeometry(size, size * 2, 7).rotateZ(Math.PI).translate(x, y - size - 0.15, z));
    lawns.push(new CylinderGeometry(size, size * 1.05, 0.3, 7).translate(x, y, z));
    for (let tree = 0; tree < 3; tree++) {
      const height = size * (0.5 + random() * 0.5);
      const side = tree * 2.1 + index;
      for (const tier of [0, 1, 2])
        pines.push(
          new ConeGeometry(height * (0.36 - tier * 0.08), height * 0.6, 6).translate(
            x + Math.sin(side) * size * 0.5,
            y + height * (0.4 + tier * 0.3),
            z + Math.cos(side) * size * 0.5,
          ),
        );
    }
  }
  const parts = [
    part(mergeGeometries(crags), rock),
    part(mergeGeometries(lawns), moss),
    part(mergeGeometries(pines), paint(0x1f6b78)),
  ];
  for (const mesh of parts) mesh.castShadow = mesh.receiveShadow = false;
  return Object.assign(group(...parts), { name: 'scenery' });
}

/** A model for each kind of entity. */
export function models(run: { seconds: number; observed: { score: number } }): Record<string, KindView> {
  return {
    island,

    // The brazier at its hub burns higher with each ember.
    sweeper() {
      const fire = group(part(new OctahedronGeometry(0.4).scale(1, 1.8, 1), flame, 0, 0.45), glow(FIRE, 4));
      const light = new PointLight(FIRE);
      const bands = many(6, (index) =>
        new BoxGeometry(0.25, 0.56, 0.46).translate((index - 2.5) * 1.55, 0, 0),
      );
      const hub = [
        part(new CylinderGeometry(0.5, 0.7, 1.2, 8), rock, 0, 0.1),
        part(new CylinderGeometry(0.8, 0.45, 0.35, 8), brass, 0, 0.8),
      ];
      fire.position.y = 1;
      light.position.y = 2.6;
      return {
        object: group(
          part(new BoxGeometry(7.9, 0.5, 0.4), paint(0xe8476a, 0.15)),
          part(bands, brass),
          ...hub,
          fire,
          light,
        ),
        update() {
          const size = 0.6 + run.observed.score * 0.2 + Math.sin(run.seconds * 13) * 0.04;
          fire.scale.setScalar(size);
          light.intensity = size * 30;
        },
      };
    },

    ball() {
      const hoops = many(2, (index) => new TorusGeometry(0.47, 0.06, 6, 20).rotateY((index * Math.PI) / 2));
      return group(
        part(new IcosahedronGeometry(0.48, 2), paint(0xe6fffa, 0.35)),
        part(hoops, paint(0x19c2b0, 0.4)),
      );
    },

    crate() {
      const straps = many(2, (index) => new BoxGeometry(0.84, 0.84, 0.18).rotateY((index * Math.PI) / 2));
      return group(part(new BoxGeometry(0.8, 0.8, 0.8), paint(0xb9774f)), part(straps, paint(0x6b4048)));
    },

    ember({ slot }) {
      const gem = group(part(new OctahedronGeometry(0.32).scale(1, 1.5, 1), flame), glow(0xff7a1a, 3.2));
      return {
        object: group(gem),
        update() {
          gem.position.y = 0.15 + Math.sin(run.seconds * 3 + slot) * 0.12;
          gem.rotation.y = run.seconds * 2;
        },
      };
    },
  };
}
