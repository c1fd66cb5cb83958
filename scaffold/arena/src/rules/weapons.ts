// Shots, shells and what they do. Events hold only whole numbers, so that a predicted one is seldom taken back.
import type { Entity, Vec3 } from 'sametick';
import { eyesOf, seatOf } from './fighters.js';
import { shotGroups } from './groups.js';
import { LOADOUTS } from './loadouts.js';
import type { Arena, Controls, Seat } from './parts.js';
import { RESPAWN_TICKS, spawnRagdoll } from './ragdoll.js';
import { distance, facing, minus, plus, times, unit, xyz } from './vectors.js';

const RANGE = 70;
const BURST = { radius: 3.6, damage: 85, speed: 11 };

/** The data of a `hit` or a `knockout`: who took it, and who dealt it. */
export interface Blow {
  seat: number;
  by: number;
}

/** The first thing on a line, other than the seat's own fighter. */
export function trace(world: Arena, seat: Seat, from: Vec3, way: Vec3) {
  const ray = new world.rapier.Ray(xyz(from), xyz(way));
  const hit = world.physics.castRay(ray, RANGE, true, undefined, shotGroups(seat.index));
  return {
    entity: hit ? world.entityOf(hit.collider) : 0,
    point: plus(from, times(way, hit?.timeOfImpact ?? RANGE)),
  };
}

function hurt(world: Arena, entity: Entity, by: Seat, damage: number, way: Vec3): void {
  const fighter = world.get(entity, 'fighter');
  const seat = seatOf(world, entity);
  if (seat === by || fighter.shield > 0 || !world.chart().matches('fighting')) return;
  const overwound = by.fighter && world.get(by.fighter, 'fighter').overwound > 0;
  fighter.health -= Math.round(overwound ? 2 * damage : damage);
  world.emit('hit', { seat: seat.index, by: by.index });
  if (fighter.health > 0) return;

  seat.wreck = spawnRagdoll(world, entity, times(plus(way, [0, 0.5, 0]), 40 + damage / 2));
  world.despawn(entity);
  seat.fighter = 0;
  seat.beatenBy = by.index;
  seat.respawnTick = world.tick + RESPAWN_TICKS;
  seat.falls++;
  by.knockouts++;
  by.totalKnockouts++;
  world.emit('knockout', { seat: seat.index, by: by.index });
}

function shoot(world: Arena, seat: Seat, way: Vec3): void {
  const { damage } = LOADOUTS[seat.loadout];
  const { entity, point } = trace(world, seat, eyesOf(world, seat.fighter), way);
  seat.struck = point;
  world.emit('shot', { seat: seat.index });
  if (!entity) return;
  if (world.has(entity, 'fighter')) hurt(world, entity, seat, damage, way);
  else if (world.body(entity).isDynamic())
    world.body(entity).applyImpulseAtPoint(xyz(times(way, 5 + damage / 5)), xyz(point), true);
}

function lobShell(world: Arena, seat: Seat, way: Vec3): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const { kind, speed, lift, gravity, fuse } = LOADOUTS[seat.loadout].shell;
  world.spawn({
    kind,
    body: Body.dynamic()
      .setTranslation(...plus(eyesOf(world, seat.fighter), [0, -0.25, 0]))
      .setLinvel(...plus(times(way, speed), [0, lift, 0]))
      .setGravityScale(gravity)
      .setCcdEnabled(true),
    colliders: [Shape.ball(0.18).setMass(2).setRestitution(0.9).setCollisionGroups(shotGroups(seat.index))],
    with: { shell: { seat: seat.index, fuse } },
  });
  world.emit('lob', { seat: seat.index });
}

export function useWeapons(world: Arena, seat: Seat, { fire, lob }: Controls): void {
  const fighter = world.get(seat.fighter, 'fighter');
  const loadout = LOADOUTS[seat.loadout];
  const way = facing(fighter.yaw, fighter.pitch);
  if (fire || lob) fighter.shield = 0;
  if (fire && fighter.reload === 0) {
    fighter.reload = loadout.reload;
    shoot(world, seat, way);
  }
  if (lob && fighter.relob === 0) {
    fighter.relob = loadout.shell.reload;
    lobShell(world, seat, way);
  }
}

/** Throws all that is near, its owner too, and hurts the rivals that no wall shelters. */
function burst(world: Arena, shell: Entity): void {
  const by = world.state.seats[world.get(shell, 'shell').seat];
  const centre = world.pose(shell).position;
  world.despawn(shell);
  world.emit('burst', { position: centre.map((value) => Math.round(value) + 0) });
  const near = new Set<Entity>();
  const ball = new world.rapier.Ball(BURST.radius);
  world.physics.intersectionsWithShape(xyz(centre), { x: 0, y: 0, z: 0, w: 1 }, ball, (collider) => {
    if (!collider.parent()?.isFixed()) near.add(world.entityOf(collider));
    return true;
  });
  for (const entity of near) {
    const { position } = world.pose(entity);
    const strength = Math.max(0.2, 1 - distance(position, centre) / BURST.radius);
    const way = unit(minus(position, centre));
    const [x, y, z] = times(plus(way, [0, 0.6, 0]), BURST.speed * strength);
    if (!world.has(entity, 'fighter')) {
      const body = world.body(entity);
      body.applyImpulse(xyz(times([x, y, z], body.mass())), true);
      continue;
    }
    const shelter = trace(world, by, centre, way);
    const walled = shelter.entity && world.kind(shelter.entity) === 'fort';
    if (walled && distance(shelter.point, centre) < distance(position, centre)) continue;
    const fighter = world.get(entity, 'fighter');
    fighter.vx += x;
    fighter.vy = Math.max(fighter.vy, y * 0.8);
    fighter.vz += z;
    hurt(world, entity, by, BURST.damage * strength, way);
  }
}

/** A cork bursts on anything. A marble bounces until it meets a fighter or its fuse runs out. */
export function flyShells(world: Arena): void {
  const touches = (shell: Entity, other: Entity) => {
    if (!world.alive(shell) || !world.has(shell, 'shell')) return;
    if (world.kind(shell) === 'cork' || world.kind(other) === 'fighter') burst(world, shell);
  };
  for (const { a, b, started } of world.collisions) {
    if (!started) continue;
    touches(a, b);
    touches(b, a);
  }
  for (const shell of world.query('shell')) if (--world.get(shell, 'shell').fuse === 0) burst(world, shell);
}
