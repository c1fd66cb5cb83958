// A bot plans a few times a second, and in every tick works the same controls as a player.
import type { Entity } from 'sametick';
import { eyesOf, feetOf } from './fighters.js';
import { cornersOnTheWay } from './navigation.js';
import type { Arena, Controls, Seat } from './parts.js';
import { pickupsOf } from './pickups.js';
import { anglesOf, distance, minus, unit } from './vectors.js';
import { trace } from './weapons.js';

const PLAN_EVERY_TICKS = 16;
const SIGHT = 26;

function nearestFirst(world: Arena, from: Entity, entities: readonly Entity[]): Entity[] {
  const here = world.pose(from).position;
  return entities
    .filter((entity) => entity !== from)
    .map((entity) => ({ entity, away: distance(here, world.pose(entity).position) }))
    .sort((a, b) => a.away - b.away)
    .map(({ entity }) => entity);
}

/** Whom to shoot, and where to go: to oil when hurt, to the key if it is this bot's habit, or else to a rival. */
export function makePlan(world: Arena, seat: Seat): Seat['plan'] {
  const { fighter } = seat;
  const eyes = eyesOf(world, fighter);
  const rivals = nearestFirst(world, fighter, world.query('fighter'));
  const rival = rivals.slice(0, 3).find((other) => {
    const way = minus(world.pose(other).position, eyes);
    return Math.hypot(...way) < SIGHT && trace(world, seat, eyes, unit(way)).entity === other;
  });
  const oil = world.get(fighter, 'fighter').health < 40 ? pickupsOf(world, 'oil') : [];
  const key = seat.index % 3 === 1 ? pickupsOf(world, 'key') : [];
  const goal = nearestFirst(world, fighter, oil)[0] ?? key[0] ?? rivals[0];
  const path = goal
    ? cornersOnTheWay(world.resources.navMesh, feetOf(world, fighter), feetOf(world, goal))
    : [];
  return { rival: rival ?? 0, path };
}

const shortestTurn = (from: number, to: number) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** `skill` runs from 0 to 1, where the aim is quick and steady. */
export function followPlan(world: Arena, seat: Seat, { rival, path }: Seat['plan'], skill: number): Controls {
  const { yaw, pitch } = world.get(seat.fighter, 'fighter');
  const feet = feetOf(world, seat.fighter);
  const corner = path.find(([x, , z]) => Math.hypot(x - feet[0], z - feet[2]) > 0.4);
  const ahead = corner ? unit([corner[0] - feet[0], 0, corner[2] - feet[2]]) : ([0, 0, 0] as const);
  const inSight = world.alive(rival);
  const way = inSight ? minus(world.pose(rival).position, eyesOf(world, seat.fighter)) : ahead;
  const away = Math.hypot(...way);

  const rhythm = world.tick * world.dt + seat.index * 1.7 + (world.seed % 100);
  const wanted = away > 0 ? anglesOf(way) : { yaw, pitch };
  const turn = shortestTurn(yaw, wanted.yaw + (1 - skill) * 0.2 * Math.sin(rhythm * 3.1));
  const quickness = 0.04 + 0.5 * skill ** 2;
  const onTarget = inSight && Math.abs(turn) < 0.15;
  // Close up, it circles its rival.
  const side = Math.sin(rhythm * 1.3) > 0 ? 0.7 : -0.7;
  const circling = inSight && away < 7;
  return {
    move: circling ? [Math.cos(yaw) * side, -Math.sin(yaw) * side] : [ahead[0] * 0.85, ahead[2] * 0.85],
    yaw: yaw + turn * quickness,
    pitch: pitch + (wanted.pitch - pitch) * quickness,
    // A hop now and then gets it over a heap of blocks.
    jump: rhythm % 3 < 0.05 && world.character(seat.fighter).hits.length > 0,
    fire: onTarget && rhythm % 1 < 0.3 + skill,
    lob: onTarget && away > 4 && rhythm % 4 < skill,
    loadout: seat.loadout,
  };
}

export function botControls(world: Arena, seat: Seat): Controls {
  // Seats take turns, so that no tick has more than one search.
  if (world.tick % PLAN_EVERY_TICKS === seat.index * 2) seat.plan = makePlan(world, seat);
  return followPlan(world, seat, seat.plan, world.params.botSkill);
}
