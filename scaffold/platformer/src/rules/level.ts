// Turns a level file's nodes into entities, and moves its rafts.
import type { Entity } from 'sametick';
import { placeHero } from './hero.js';
import { type Coast, LEVELS, type Marker } from './parts.js';

const nodesOf = (world: Coast) => world.assets[LEVELS[world.state.progress.level]].nodes;
const nodeOf = (world: Coast, entity: Entity) => nodesOf(world)[world.get(entity, 'placed').node];

/** What a saved game calls it: the names of its level and its node. */
export const letterName = (world: Coast, letter: Entity) =>
  `${LEVELS[world.state.progress.level]}/${nodeOf(world, letter).name}`;

export const letterNames = (world: Coast) =>
  LEVELS.flatMap((level) =>
    world.assets[level].nodes.flatMap(({ name, extras }) =>
      extras.role === 'letter' ? `${level}/${name}` : [],
    ),
  );

export function returnToFlag(world: Coast): void {
  const flags = world.query('flag');
  const flag =
    flags.find((entity) => world.get(entity, 'flag').order === world.state.progress.flag) ?? flags[0];
  const [x, y, z] = world.pose(flag).position;
  placeHero(world, x, y + 1, z);
  world.state.returnedTick = world.state.levelTicks;
}

export function loadLevel(world: Coast): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const { progress } = world.state;
  const sensor = (radius: number) => [Shape.cylinder(1, radius).setTranslation(0, 1, 0).setSensor(true)];
  for (const entity of world.query('placed')) world.despawn(entity);
  let flags = 0;
  for (const [node, { name, position, vertices, extras }] of nodesOf(world).entries()) {
    const marker = extras as Marker;
    const hull = () => [Shape.convexHull(vertices.map((value, index) => value - position[index % 3]))];
    const base = { kind: marker.role, pose: { position }, with: { placed: { node } } };
    if (marker.role === 'solid')
      world.spawn({
        ...base,
        colliders: hull(),
        events: false,
        with: { ...base.with, ...(marker.ledge && { ledge: marker.ledge }) },
      });
    if (marker.role === 'raft') {
      const body = Body.kinematicPositionBased();
      const deck = Shape.cylinder(0.25, marker.ledge.radius).setTranslation(0, -0.25, 0);
      const view = { level: progress.level, name };
      world.spawn({
        ...base,
        body,
        colliders: [deck],
        events: false,
        view,
        with: { ...base.with, ledge: marker.ledge },
      });
    }
    if (marker.role === 'crab')
      world.spawn({
        ...base,
        chart: 'crab',
        with: { ...base.with, crab: { ...marker.ground, heading: node } },
      });
    if (marker.role === 'flag')
      world.spawn({
        ...base,
        colliders: sensor(2.4),
        view: { order: flags },
        with: { ...base.with, flag: { order: flags++ } },
      });
    if (marker.role === 'postbox') world.spawn({ ...base, colliders: sensor(1) });
    if (marker.role === 'letter') {
      const letter = world.spawn({ ...base, colliders: sensor(0.8) });
      if (progress.letters.includes(letterName(world, letter))) world.despawn(letter);
    }
  }
  world.state.levelTicks = 0;
  returnToFlag(world);
}

export function moveRafts(world: Coast): void {
  const elapsed = ++world.state.levelTicks * world.dt;
  for (const raft of world.ofKind('raft')) {
    const { position: from, extras } = nodeOf(world, raft);
    const { by, seconds } = extras as Marker & { role: 'raft' };
    const along = (1 - Math.cos((2 * Math.PI * elapsed) / seconds)) / 2;
    world.move(raft, {
      position: [from[0] + by[0] * along, from[1] + by[1] * along, from[2] + by[2] * along],
    });
  }
}
