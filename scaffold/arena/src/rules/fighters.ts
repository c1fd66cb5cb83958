// A fighter is a capsule on the character controller.
import type { Entity } from 'sametick';
import { fighterGroups } from './groups.js';
import { SPAWNS } from './level.js';
import type { Arena, Controls, Point, Seat } from './parts.js';
import { anglesOf, distance, plus, times } from './vectors.js';

export const HEALTH = 100;
/** From the middle of the capsule. */
export const TO_FEET = 0.9;
export const TO_EYES = 0.6;
export const GRAVITY = 22;
const RADIUS = 0.45;
const SPEED = 7.5;
const JUMP_SPEED = 8;
const SHIELD_TICKS = 90;

export const eyesOf = (world: Arena, fighter: Entity) => plus(world.pose(fighter).position, [0, TO_EYES, 0]);
export const feetOf = (world: Arena, entity: Entity) => plus(world.pose(entity).position, [0, -TO_FEET, 0]);
export const seatOf = (world: Arena, fighter: Entity) =>
  world.state.seats[world.get(fighter, 'fighter').seat];

/** The one that is furthest from everybody. */
export function safestSpawn(world: Arena): Point {
  const others = world.query('fighter').map((fighter) => feetOf(world, fighter));
  const room = (spawn: Point) => Math.min(99, ...others.map((other) => distance(spawn, other)));
  return SPAWNS.reduce((best, spawn) => (room(spawn) > room(best) ? spawn : best));
}

/** It faces the middle of the fort. */
export function spawnFighter(world: Arena, seat: Seat, feet: Point): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const { yaw } = anglesOf(times(feet, -1));
  if (seat.player >= 0) seat.loadout = world.input(seat.player).loadout;
  seat.plan = { rival: 0, path: [] };
  seat.fighter = world.spawn({
    kind: 'fighter',
    events: false,
    body: Body.kinematicPositionBased().setTranslation(...plus(feet, [0, TO_FEET + 0.03, 0])),
    colliders: [Shape.capsule(TO_FEET - RADIUS, RADIUS).setCollisionGroups(fighterGroups(seat.index))],
    with: { fighter: { seat: seat.index, health: HEALTH, yaw, shield: SHIELD_TICKS } },
    view: { seat: seat.index, yaw },
  });
  world.character(seat.fighter, { stepHeight: 0.4, snapToGround: 0.4, mass: 60 });
}

export function aim(world: Arena, entity: Entity, { yaw, pitch }: Controls): void {
  const fighter = world.get(entity, 'fighter');
  fighter.yaw = yaw;
  fighter.pitch = Math.max(-1.56, Math.min(1.56, pitch));
}

export function walk(world: Arena, entity: Entity, { move: [x, z], jump }: Controls): void {
  const fighter = world.get(entity, 'fighter');
  const character = world.character(entity);
  const standing = character.grounded && fighter.vy <= 0;
  const grip = standing ? 0.25 : 0.04;
  // A client may send a stick that is pushed into its corner.
  const speed = SPEED / Math.max(1, Math.hypot(x, z));
  fighter.vx += (x * speed - fighter.vx) * grip;
  fighter.vz += (z * speed - fighter.vz) * grip;
  if (standing) fighter.vy = jump ? JUMP_SPEED : -1;
  else fighter.vy -= GRAVITY * world.dt;
  character.move({ x: fighter.vx * world.dt, y: fighter.vy * world.dt, z: fighter.vz * world.dt });
}

export function runTimers(world: Arena, entity: Entity): void {
  const fighter = world.get(entity, 'fighter');
  for (const timer of ['reload', 'relob', 'shield', 'overwound'] as const)
    if (fighter[timer] > 0) fighter[timer]--;
}
