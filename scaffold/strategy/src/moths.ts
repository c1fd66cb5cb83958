// The swarm. There are always `params.moths` of them: one that falls or is lured hatches again on another side.
import type { Entity } from 'sametick';
import {
  HALF_DEPTH,
  HALF_LENGTH,
  isGreat,
  type Mere,
  MOTH_KINDS,
  roomAt,
  SITES,
  STRAY,
  WILD,
  YOU,
} from './mere.js';

/** Within this of its lantern, a moth has arrived. */
const REACH = 3.6;
const SPEED = 6.5;
/** How many pairs fall at one lantern in a tick, so that a battle takes a moment. */
const DUELS_PER_TICK = 3;

export function hatch(
  world: Mere,
  side: number,
  site: number,
  x: number,
  z: number,
  vx = 0,
  vz = 0,
  whim = world.random(),
): void {
  world.spawn({
    kind: MOTH_KINDS[side],
    pose: { position: [x, 2, z] },
    with: { moth: { x, z, vx, vz, whim, side, site } },
  });
}

function changeSide(world: Mere, moth: Entity, side: number, site = 0): void {
  const { x, z, vx, vz, whim } = world.columns('moth');
  const slot = world.slot(moth);
  const flight = [x[slot], z[slot], vx[slot], vz[slot], whim[slot]] as const;
  world.despawn(moth);
  hatch(world, side, site, ...flight);
}

/** The moths that a lantern commands. */
function mothsOf(world: Mere, site: number): Entity[] {
  const sites = world.columns('moth').site;
  return world
    .ofKind(MOTH_KINDS[world.state.lanterns[site].side])
    .filter((moth) => sites[world.slot(moth)] === site);
}

export function sendMoths(world: Mere, from: number, to: number, share: number): number {
  const sites = world.columns('moth').site;
  const moths = mothsOf(world, from);
  const going = moths.slice(0, Math.max(0, Math.ceil(moths.length * share)));
  for (const moth of going) sites[world.slot(moth)] = to;
  return going.length;
}

/** Lets this many of a lantern's moths go, if it has them. */
export function spendMoths(world: Mere, site: number, count: number): boolean {
  const moths = mothsOf(world, site);
  if (moths.length < count) return false;
  for (const moth of moths.slice(0, count)) changeSide(world, moth, STRAY);
  return true;
}

/** Moves every moth. A hot loop reads and writes columns, which are plain typed arrays. */
export function fly(world: Mere): void {
  const { x, z, vx, vz, whim, side, site } = world.columns('moth');
  const { dt } = world;
  const seconds = world.tick * dt;
  const pose: { position: [number, number, number]; rotation: [number, number, number, number] } = {
    position: [0, 0, 0],
    rotation: [0, 0, 0, 1],
  };
  for (const moth of world.query('moth')) {
    const slot = world.slot(moth);
    const own = whim[slot];
    const flutter = Math.sin(seconds * (2 + own * 3) + own * 900);
    let wantX: number;
    let wantZ: number;
    if (side[slot] === STRAY) {
      // Strays drift round the mere in one wide ring.
      const u = x[slot] / HALF_LENGTH;
      const v = z[slot] / HALF_DEPTH;
      const inwards = (0.65 + own * 0.75 - u * u - v * v) * 4;
      wantX = (u * inwards - v) * 2.7 + flutter;
      wantZ = (v * inwards + u) * 1.6 - flutter;
    } else {
      const dx = SITES[site[slot]].x - x[slot];
      const dz = SITES[site[slot]].z - z[slot];
      const distance = Math.sqrt(dx * dx + dz * dz) + 0.01;
      const inwards = Math.max(-1, Math.min(1, (distance - 1.1 - own * 1.7) * 0.7));
      const around = (1 - Math.abs(inwards)) * 0.45 + flutter * 0.25;
      const pace = (SPEED * (0.75 + own * 0.5)) / distance;
      wantX = (dx * inwards + dz * around) * pace;
      wantZ = (dz * inwards - dx * around) * pace;
    }
    vx[slot] += (wantX - vx[slot]) * 6 * dt;
    vz[slot] += (wantZ - vz[slot]) * 6 * dt;
    pose.position[0] = x[slot] += vx[slot] * dt;
    pose.position[1] = 1.3 + ((own * 37) % 1) * 1.5 + flutter * 0.2;
    pose.position[2] = z[slot] += vz[slot] * dt;
    // The turn about y from +z to the velocity, with no trigonometry.
    const halfway = Math.sqrt(vx[slot] * vx[slot] + vz[slot] * vz[slot]) + vz[slot] + 1e-6;
    const length = Math.sqrt(vx[slot] * vx[slot] + halfway * halfway);
    pose.rotation[1] = vx[slot] / length;
    pose.rotation[3] = halfway / length;
    world.move(moth, pose);
  }
}

/** Counts each lantern's moths, and lists by side those that have arrived. */
export function muster(world: Mere): Entity[][][] {
  const { x, z, side, site } = world.columns('moth');
  const { lanterns } = world.state;
  const arrived = lanterns.map(() => MOTH_KINDS.map((): Entity[] => []));
  for (const lantern of lanterns) lantern.moths = lantern.attackers = 0;
  for (const moth of world.query('moth')) {
    const slot = world.slot(moth);
    if (side[slot] === STRAY) continue;
    const lantern = lanterns[site[slot]];
    if (side[slot] === lantern.side) lantern.moths++;
    else lantern.attackers++;
    const dx = SITES[site[slot]].x - x[slot];
    const dz = SITES[site[slot]].z - z[slot];
    if (dx * dx + dz * dz < REACH * REACH) arrived[site[slot]][side[slot]].push(moth);
  }
  return arrived;
}

/** Moths of two sides fall in pairs. A side that is left alone at a lantern takes it. */
export function fight(world: Mere, site: number, arrived: Entity[][]): void {
  const lantern = world.state.lanterns[site];
  const [first, second] = [...arrived.keys()].filter((side) => arrived[side].length > 0);
  if (second !== undefined) {
    const duels = Math.min(DUELS_PER_TICK, arrived[first].length, arrived[second].length);
    world.emit('clash', { position: world.pose(arrived[first][0]).position, sides: [first, second] });
    for (const side of [first, second])
      for (const moth of arrived[side].slice(0, duels)) changeSide(world, moth, STRAY);
    if (first === YOU && lantern.side !== YOU) world.state.score += duels;
  } else if (first !== undefined && first !== lantern.side) {
    world.emit('taken', { site, side: first, from: lantern.side });
    Object.assign(lantern, { side: first, level: 1, lure: 0 });
    if (first === YOU) world.state.score += isGreat(site) ? 500 : 50;
  }
}

/** A held lantern draws in the nearest stray, the faster the brighter it is. */
export function lure(world: Mere, site: number): void {
  const lantern = world.state.lanterns[site];
  if (lantern.side === WILD || lantern.moths >= roomAt(lantern.level)) return;
  lantern.lure += lantern.level * world.params.lureRate * world.dt;
  if (lantern.lure < 1) return;
  lantern.lure--;
  const { x, z } = world.columns('moth');
  let nearest = 0;
  let least = Infinity;
  for (const moth of world.ofKind(MOTH_KINDS[STRAY])) {
    const slot = world.slot(moth);
    const distance = Math.abs(x[slot] - SITES[site].x) + Math.abs(z[slot] - SITES[site].z);
    if (distance < least) [nearest, least] = [moth, distance];
  }
  if (nearest) changeSide(world, nearest, lantern.side, site);
}
