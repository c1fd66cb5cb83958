// How each kind of entity is drawn. All the moths of a side are one draw call.
import type { EntityView } from 'sametick/page';
import { instanced, type KindView, type ObjectView } from 'sametick/three';
import {
  AdditiveBlending,
  BufferGeometry,
  CircleGeometry,
  ConeGeometry,
  CylinderGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  RingGeometry,
} from 'three';
import { glow, part } from '../../common/src/kit/art.js';
import { type ModelPart, model } from '../../common/src/kit/models.js';
import type { Commander, MereRun } from './commander.js';
import { isGreat, MOTH_KINDS, STRAY, TOP_LEVEL, WILD } from './mere.js';

/** By side. */
export const COLORS = ['#7483c9', '#ffb63d', '#5fd4ff', '#b9c9ae'];
const STONE = 0xa9a6c4;
const ROOF = 0x9c5a6e;

/** A moth is four triangles. */
function wings(size: number): BufferGeometry {
  const corners = [-1, 1].flatMap((side) => [
    0,
    0,
    0,
    side,
    0,
    0.75,
    side * 1.1,
    0,
    -0.1,
    0,
    0,
    0.2,
    side * 0.8,
    0,
    -0.3,
    side * 0.3,
    0,
    -0.8,
  ]);
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(corners, 3))
    .scale(size, size, size);
}

function tower() {
  const posts = [0, 1, 2, 3].map(
    (corner): ModelPart => [
      new CylinderGeometry(0.07, 0.07, 1.3, 4).translate(0.72, 2.75, 0).rotateY((corner * Math.PI) / 2),
      0x35284a,
    ],
  );
  return model([
    [new CylinderGeometry(0.75, 1, 0.35, 6).translate(0, 0.8, 0), STONE],
    [new CylinderGeometry(0.3, 0.45, 1.2, 6).translate(0, 1.4, 0), STONE],
    [new CylinderGeometry(0.9, 0.4, 0.3, 4).translate(0, 2, 0), STONE],
    ...posts,
  ]).rotateY(0.5);
}

function lantern(run: MereRun, commander: Commander, entity: EntityView): ObjectView {
  const site = entity.view.site as number;
  const solid = new MeshLambertMaterial({ vertexColors: true });
  const flame = new Mesh(new OctahedronGeometry(0.6, 1), new MeshBasicMaterial({ toneMapped: false }));
  const halo = glow(0xffffff, 1);
  // One roof for each level.
  const roofs = Array.from({ length: TOP_LEVEL }, (_, tier) =>
    part(
      model([[new ConeGeometry(0.95 - tier * 0.18, 0.55, 4).rotateY(0.5), ROOF]]),
      solid,
      0,
      3.65 + tier * 0.55,
    ),
  );
  const light = {
    transparent: true,
    blending: AdditiveBlending,
    depthWrite: false,
    toneMapped: false,
  } as const;
  const pool = new Mesh(
    new CircleGeometry(9, 12).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ ...light, map: halo.material.map }),
  );
  // The target for a finger. It is picked, and never drawn.
  const target = Object.assign(new Mesh(new CircleGeometry(4.7, 12).rotateX(-Math.PI / 2)), {
    visible: false,
  });
  const ring = new Mesh(new RingGeometry(3.5, 3.7, 40).rotateX(-Math.PI / 2), new MeshBasicMaterial(light));
  const building = new Group().add(part(tower(), solid), flame, halo, ...roofs);
  building.scale.setScalar(isGreat(site) ? 1.6 : 1.05);
  flame.position.y = halo.position.y = 2.75;
  pool.position.y = ring.position.y = 0.12;
  halo.raycast = pool.raycast = () => {};

  return {
    object: new Group().add(building, pool, ring, target),
    update() {
      const { side, level } = run.observed.lanterns[site];
      const { selected, cursor } = commander.desk();
      const flicker =
        1 + Math.sin(run.seconds * 7 + site) * 0.04 + Math.sin(run.seconds * 17 + site * 3) * 0.03;
      const lit = side === WILD ? 0.12 : 1;
      for (const { material } of [flame, halo, pool, ring]) material.color.set(COLORS[side]);
      pool.material.color.multiply(pool.material.color);
      solid.emissive.copy(flame.material.color).multiplyScalar(lit * 0.06);
      flame.material.color.multiplyScalar(lit * 2);
      halo.material.opacity = lit * 0.9;
      halo.scale.setScalar((4 + level) * flicker);
      pool.material.opacity = lit * (0.7 + level * 0.1) * flicker;
      roofs.forEach((roof, tier) => {
        roof.visible = tier < level;
      });
      const marked = selected.includes(site) || cursor === site;
      if (cursor === site) ring.material.color.set(0xffffff);
      ring.material.opacity = marked ? 1 : lit * 0.35;
      ring.scale.setScalar(selected.includes(site) ? 1.08 + Math.sin(run.seconds * 8) * 0.04 : 1);
    },
  };
}

export function createViews(run: MereRun, commander: Commander) {
  const shapes = MOTH_KINDS.map((_, side) => wings(side === STRAY ? 0.16 : 0.3));
  const views: Record<string, KindView> = { lantern: (entity) => lantern(run, commander, entity) };
  MOTH_KINDS.forEach((kind, side) => {
    views[kind] = instanced(
      shapes[side],
      new MeshBasicMaterial({ color: COLORS[side], side: DoubleSide, toneMapped: false }),
      {
        castShadow: false,
        each: (instance, { slot }) => instance.color((175 + ((slot * 47) % 81)) * 0x010101),
      },
    );
  });

  /** Beats every wing by moving the few corners that they all share. */
  function flap(): void {
    shapes.forEach(({ attributes: { position } }, side) => {
      const lift = Math.sin(run.seconds * 19 + side * 2) * 0.8;
      for (let corner = 0; corner < position.count; corner++)
        position.setY(corner, Math.abs(position.getX(corner)) * lift);
      position.needsUpdate = true;
    });
  }
  return { views, flap };
}
