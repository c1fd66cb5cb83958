// A model for each kind of entity.
import type { RunOf } from 'sametick/page';
import type { KindView, ObjectFactory } from 'sametick/three';
import {
  BoxGeometry,
  CircleGeometry,
  ConeGeometry,
  CylinderGeometry,
  DoubleSide,
  MathUtils,
  Object3D,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { glow, group, paint, part } from '../../../common/src/kit/index.js';
import type game from '../game.js';
import type { Level } from './coast.js';
import { blob, fuse } from './forms.js';
import { puffin } from './puffin.js';

type Run = RunOf<typeof game>;

const white = paint(0xfff8ec, 0.45);
const red = paint(0xe5483f, 0.15);
const ink = paint(0x22304a);
const gold = paint(0xffd35c, 0.4);
const SIDES = [-1, 1];

/** Its chart's state picks the pose, and the time in that state is the animation's clock. */
const crab: ObjectFactory = () => {
  const shell = paint(0xf2683c);
  const legs = SIDES.map((side) => {
    const leg = (index: number) =>
      new ConeGeometry(0.07, 0.55, 4).rotateZ(-side * 2.2).translate(side * 0.65, 0, index * 0.2);
    return part(mergeGeometries([-1, 0, 1].map(leg)), shell, 0, 0.18);
  });
  const claws = SIDES.map((side) => {
    const pincer = mergeGeometries([
      blob(0.17, 0.14, 0.3).translate(0, 0.08, 0.4),
      blob(0.12, 0.08, 0.24).translate(0, -0.12, 0.38),
    ]);
    return part(pincer, shell, side * 0.48, 0.36, 0.2);
  });
  const pair = (size: number, z: number) =>
    mergeGeometries(SIDES.map((side) => blob(size).translate(side * 0.18, 0.68, z)));
  const model = group(
    part(blob(0.58, 0.3, 0.45), shell, 0, 0.36),
    fuse(part(pair(0.13, 0.24), white), part(pair(0.06, 0.34), ink)),
    ...legs,
    ...claws,
  );
  return {
    object: group(model),
    update(entity) {
      const time = entity.chartSeconds;
      const alert = entity.matches('awake.alert');
      const charging = entity.matches('awake.charging');
      const pace = charging ? 40 : entity.matches('awake.strolling') ? 12 : 0;
      const flat = entity.matches('flat') ? Math.min(1, time * 12) : 0;
      model.scale.set(1 + flat * 0.4, 1 - flat * 0.8, 1 + flat * 0.4);
      model.position.y = alert ? Math.abs(Math.sin(time * 12.5)) * 0.25 : 0;
      shell.emissiveIntensity = alert || charging ? 0.6 : 0.1;
      for (const [index, side] of SIDES.entries()) {
        legs[index].rotation.y = Math.sin(time * pace) * 0.3;
        claws[index].rotation.x =
          (alert ? -1.2 : pace ? -0.3 : 0.25) + Math.sin(time * pace * 0.5) * 0.2 * side;
      }
    },
  };
};

export function models(run: Run, levels: Level[]): Record<string, KindView> {
  /** Something that hovers and turns over the ground. */
  function hovering(model: Object3D, height: number, phase: number, ...rest: Object3D[]) {
    const update = () => {
      model.position.y = height + Math.sin(run.seconds * 2.5 + phase) * 0.12;
      model.rotation.y = run.seconds * 2 + phase;
    };
    return { object: group(model, ...rest), update };
  }

  return {
    solid: null,
    hero: () => puffin(run),
    crab,

    raft({ view }) {
      const model = levels[view.level as number].rafts.find(({ name }) => name === view.name);
      return model?.clone() ?? new Object3D();
    },

    letter({ slot }) {
      const flap = new CylinderGeometry(0.3, 0.3, 0.08, 3).rotateX(Math.PI / 2).scale(1.35, 0.6, 1);
      const seal = part(blob(0.08, 0.08, 0.07), red, 0, -0.02);
      const envelope = fuse(part(new BoxGeometry(0.74, 0.5, 0.06), white), part(flap, gold, 0, 0.15), seal);
      return hovering(group(envelope, glow(0xb08a30, 2.2)), 1, slot);
    },

    flag({ view }) {
      const cloth = part(new CircleGeometry(0.5, 3).translate(0.25, 0, 0).scale(1.5, 1, 1), white);
      const pole = group(
        fuse(part(new CylinderGeometry(0.05, 0.07, 2.6, 6), white, 0, 1.3), part(blob(0.12), gold, 0, 2.65)),
        cloth,
      );
      const [raised, lowered] = [paint(0xffd35c, 0.4), paint(0x8fa5b5)].map((material) =>
        Object.assign(material, { side: DoubleSide }),
      );
      pole.position.x = 1.6;
      return {
        object: group(pole),
        update() {
          const reached = run.observed.flag >= (view.order as number);
          cloth.material = reached ? raised : lowered;
          cloth.position.y = MathUtils.lerp(cloth.position.y, reached ? 2.1 : 0.7, 0.15);
          cloth.rotation.y = Math.sin(run.seconds * 4) * 0.3;
        },
      };
    },

    postbox() {
      const box = [
        part(new CylinderGeometry(0.45, 0.45, 1.5, 12), red, 0, 0.75),
        part(blob(0.54, 0.26, 0.54), red, 0, 1.52),
      ];
      const trim = [
        part(new BoxGeometry(0.5, 0.1, 0.2), ink, 0, 1.2, 0.37),
        part(new BoxGeometry(0.34, 0.3, 0.1), gold, 0, 0.75, 0.42),
      ];
      return hovering(
        group(part(new ConeGeometry(0.3, 0.55, 4).rotateX(Math.PI), gold), glow(0xb08a30, 3)),
        2.6,
        0,
        fuse(...box, ...trim),
      );
    },
  };
}
