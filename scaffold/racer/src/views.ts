// How each kind of entity is drawn.
import type { EntityView } from 'sametick/page';
import { instanced, type KindView, type ObjectView } from 'sametick/three';
import {
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  Object3D,
  OctahedronGeometry,
  SphereGeometry,
  TorusGeometry,
} from 'three';
import { type ModelPart, model } from '../../common/src/kit/models.js';
import { type Car, WHEEL_RADIUS, WHEELS } from './car.js';

export const PAINTS = ['#ffc531', '#25d0c4', '#ff5d8f', '#8f8bff'];
const DARK = 0x463a52;
const CREAM = 0xfff1d6;
const STEEL = 0xaaa2b8;

const box = (wide: number, high: number, long: number, x: number, y: number, z: number, pitch = 0) =>
  new BoxGeometry(wide, high, long).rotateX(pitch).translate(x, y, z);
const tube = (radius: number, length: number, sides = 8) =>
  new CylinderGeometry(radius, radius, length, sides);

function bodywork(paint: string) {
  return model([
    [box(1.3, 0.2, 2.7, 0, -0.25, 0), DARK],
    [box(1.25, 0.42, 1.6, 0, 0.04, -0.3), paint],
    [box(1.05, 0.3, 1.3, 0, 0, 0.95, 0.2), paint],
    [box(0.3, 0.31, 1.31, 0, 0.01, 0.95, 0.2), CREAM],
    [box(0.9, 0.3, 0.05, 0, 0.36, 0.42, -0.6), 0x9fe8ff],
    [box(1.7, 0.12, 0.2, 0, -0.2, 1.55), STEEL],
    [box(0.8, 0.4, 0.6, 0, 0.15, -1.15), STEEL],
    [box(1.9, 0.07, 0.5, 0, 0.78, -1.42, 0.25), paint],
    [box(0.3, 0.08, 0.51, 0, 0.785, -1.42, 0.25), CREAM],
    [box(0.55, 0.4, 0.35, 0, 0.36, -0.2), DARK],
    [new SphereGeometry(0.29, 10, 7).translate(0, 0.76, -0.15), CREAM],
    [box(0.42, 0.14, 0.2, 0, 0.77, 0.06), DARK],
    [new TorusGeometry(0.56, 0.06, 5, 8, Math.PI).scale(1, 1.6, 1).translate(0, 0.24, -0.6), DARK],
    ...[-1, 1].flatMap((side): ModelPart[] => [
      [box(0.3, 0.28, 0.95, side * 0.75, -0.08, 0), paint],
      [box(0.07, 0.6, 0.2, side * 0.5, 0.48, -1.3, -0.3), DARK],
      [box(0.06, 0.26, 0.56, side * 0.95, 0.8, -1.42), CREAM],
      [box(0.2, 0.14, 0.05, side * 0.52, 0.12, -1.12), 0xff2e2e],
      [
        tube(0.13, 0.4)
          .rotateX(Math.PI / 2)
          .translate(side * 0.24, 0.05, -1.5),
        DARK,
      ],
      [new SphereGeometry(0.13, 6, 4).translate(side * 0.4, 0.08, 1.45), 0xffffff],
    ]),
  ]);
}

const tyre = model([
  [tube(WHEEL_RADIUS, 0.42, 12).rotateZ(Math.PI / 2), DARK],
  [tube(0.24, 0.45, 5).rotateZ(Math.PI / 2), CREAM],
]);
const exhaust = model(
  [-1, 1].map((side) => [
    new ConeGeometry(0.19, 1.3, 6).rotateX(-Math.PI / 2).translate(side * 0.24, 0, -0.65),
    0x8ff7ff,
  ]),
);
const barrel = model([
  [tube(0.45, 1.2, 10), 0xf0523f],
  [tube(0.47, 0.3, 10), CREAM],
  [tube(0.38, 1.22, 10), DARK],
]);
const spark = model([
  [new OctahedronGeometry(0.42).scale(1, 1.5, 1), 0xe8ffff],
  [new TorusGeometry(0.78, 0.07, 4, 6), 0x4ff0ff],
]);

const gloss = new MeshPhongMaterial({ vertexColors: true, shininess: 50, specular: 0x554433 });
const glow = new MeshBasicMaterial({ vertexColors: true, toneMapped: false });

interface Watched {
  readonly seconds: number;
  readonly observed: { cars: readonly Car[] };
}

function buggy(run: Watched, entity: EntityView): ObjectView {
  const seat = entity.view.seat as number;
  const body = new Mesh(bodywork(PAINTS[seat]), gloss);
  const flame = Object.assign(new Mesh(exhaust, glow), { name: 'flame' });
  const wheels = new InstancedMesh(tyre, gloss, WHEELS.length);
  const hub = new Object3D();
  body.castShadow = wheels.castShadow = true;
  flame.position.set(0, 0.05, -1.7);
  let before = run.seconds;
  let rolled = 0;
  return {
    object: new Group().add(body.add(flame), wheels),
    update() {
      const { speed, steer, boosting } = run.observed.cars[seat];
      rolled += (speed * (run.seconds - before)) / WHEEL_RADIUS;
      before = run.seconds;
      WHEELS.forEach(([x, z], wheel) => {
        hub.position.set(x, -0.31, z);
        hub.rotation.set(rolled, wheel < 2 ? -steer * 0.45 : 0, 0, 'YXZ');
        hub.updateMatrix();
        wheels.setMatrixAt(wheel, hub.matrix);
      });
      wheels.instanceMatrix.needsUpdate = true;
      body.rotation.z = -steer * speed * 0.004;
      flame.visible = boosting;
      flame.scale.z = 1 + Math.sin(run.seconds * 70) * 0.3;
    },
  };
}

export function createViews(run: Watched): Record<string, KindView> {
  return {
    // The scenery draws these.
    road: null,
    walls: null,
    car: (entity) => buggy(run, entity),
    barrel: instanced(barrel, new MeshLambertMaterial({ vertexColors: true })),
    spark: instanced(spark, glow, {
      update(instance, entity) {
        const size = entity.matches('lit') ? Math.min(1, 0.3 + entity.chartSeconds * 4) : 0;
        const turn = run.seconds * 1.2 + entity.slot;
        instance.place({
          scale: [size, size, size],
          position: [0, Math.sin(turn * 2) * 0.12, 0],
          rotation: [0, Math.sin(turn), 0, Math.cos(turn)],
        });
      },
    }),
  };
}
