// Characters tour a seeded level, and an oracle judges each tick. It knows the level's plan, and asks Rapier's own
// overlap test, which the controller does not use.
import { button, createSim, defineGame } from 'sametick';
import {
  buildLevel,
  distanceTo,
  GRAVITY,
  moveLevel,
  nearestStation,
  planOf,
  STATION_RADIUS,
  YARD,
} from './level.js';
import { FIGURES, ORACLE, v, WALKER } from './shapes.js';

const WALKERS = 4;

/** Every second or two it heads for a station or a wall, and now and then starts again near one. */
function steer(world, plan, walker) {
  const at = world.body(walker.entity).translation();
  const between = (low, high) => low + world.random() * (high - low);
  walker.teleported = false;
  if (world.tick < walker.until) return;
  const station = plan.stations[Math.floor(between(0, 9))];
  const angle = between(0, 2 * Math.PI);
  if (world.tick === 0 || world.random() < 0.5) {
    // One in four starts inside whatever is there.
    walker.startedWithin = world.random() < 0.25;
    const [away, y] = walker.startedWithin
      ? [between(0, 3), between(0, 2)]
      : [3.8, plan.half + between(0, 1)];
    const position = [station.x + away * Math.cos(angle), y, station.z + away * Math.sin(angle)];
    world.teleport(walker.entity, { position });
    Object.assign(at, v(...position));
    Object.assign(walker, { teleported: true, fall: 0 });
  }
  const target = nearestStation(plan, at);
  const heading =
    Math.atan2(target.z - at.z, target.x - at.x) +
    (world.random() < 0.7 ? between(-0.5, 0.5) : between(2, 4));
  const speed = [0, 0.3, 2, 4, 6, 15][Math.floor(between(0, 6))];
  walker.velocity = [speed * Math.cos(heading), speed * Math.sin(heading)];
  walker.jumps = world.random() < 0.3;
  walker.until = world.tick + between(0.7, 2) / world.dt;
}

export const ownMove = (world, entity, wish) => {
  const character = world.character(entity);
  return character.move(wish);
};

function gameOf(plan, move) {
  const { stepHeight, maxSlope, offset } = plan;
  return defineGame({
    name: 'tour',
    tickRate: plan.tickRate,
    input: { stumble: button() },
    state: () => ({ walkers: [] }),
    setup(world) {
      const { ColliderDesc: Shape, RigidBodyDesc: Body } = world.rapier;
      buildLevel(world, plan);
      for (let index = 0; index < WALKERS; index++) {
        const colliders = [FIGURES[plan.figure](Shape, plan.half, plan.radius).setCollisionGroups(WALKER)];
        const entity = world.spawn({ kind: 'walker', body: Body.kinematicPositionBased(), colliders });
        world.character(entity, { stepHeight, maxSlope, offset, snapToGround: stepHeight + 0.05, mass: 60 });
        world.state.walkers.push({ entity, fall: 0, until: 0 });
      }
    },
    tick(world) {
      const { dt } = world;
      if (plan.seed % 2) moveLevel(world, plan);
      for (const walker of world.state.walkers) steer(world, plan, walker);
      for (const walker of world.state.walkers) {
        const stands = world.character(walker.entity).grounded && walker.fall <= 0 && !walker.teleported;
        walker.fall = stands
          ? walker.jumps && world.random() < 3 * dt
            ? 5
            : -1
          : walker.fall - GRAVITY * dt;
        const [x, z] = world.input(0).stumble ? [9, -7] : walker.velocity;
        walker.wish = v(x * dt, walker.fall * dt, z * dt);
        move(world, walker.entity, walker.wish);
      }
      if (plan.seed % 2 === 0) moveLevel(world, plan);
    },
    observe: (world) => world.state.walkers.map((walker) => inspect(world, plan, walker)),
  });
}

function inspect(world, plan, walker) {
  const { rapier, physics } = world;
  const body = world.body(walker.entity);
  const { grounded, ground, crushed, hits } = world.character(walker.entity);
  const at = body.translation();
  const touching = (inset) => {
    const { shape } = FIGURES[plan.figure](rapier.ColliderDesc, plan.half, plan.radius, inset);
    const found = [];
    const note = (collider) => found.push(world.entityOf(collider)) > 0;
    physics.intersectionsWithShape(
      at,
      body.rotation(),
      shape,
      note,
      rapier.QueryFilterFlags.EXCLUDE_SENSORS,
      ORACLE,
      undefined,
      body,
    );
    return found;
  };
  return {
    ...walker,
    at,
    feet: at.y - plan.half,
    grounded,
    crushed,
    normal: ground?.normal,
    standsOn: ground && world.kind(ground.entity),
    touchesGround: ground && touching(-plan.offset - 0.03).includes(ground.entity),
    inside: touching(0.01).map(world.kind),
    hit: hits.map(({ entity }) => world.kind(entity)),
  };
}

/** Yields each rule that applies to this tick, and whether it held. */
function* rulesFor(plan, was, now, others) {
  const reach = plan.radius * 1.5 + plan.offset + Math.hypot(now.wish.x, now.wish.z);
  const nearest = nearestStation(plan, now.at);
  const station = distanceTo(nearest, now.at) < STATION_RADIUS + reach ? nearest.name : undefined;
  const moving = station === 'paddle' || station === 'press';
  const crowded = others.some(({ at }) => distanceTo(at, now.at) < 2 * reach + 1);
  const edge = YARD / 2 - reach - 0.01;
  const walls = ['x', 'z'].filter((axis) => Math.abs(now.at[axis]) > edge);
  const keepsPace = (axis) =>
    Math.abs(now.at[axis] - was.at[axis] - now.wish[axis]) <= 0.02 * Math.abs(now.wish[axis]) + 6e-4;

  yield ['stays out of solids', now.inside.length === 0 || now.crushed];
  yield ['is crushed only by what moves', !now.crushed || moving || crowded];
  yield ['stays above the floor', now.feet > -0.01 || (now.crushed && (now.teleported || was.feet <= -0.01))];
  yield ['stays within the walls', Math.max(Math.abs(now.at.x), Math.abs(now.at.z)) < YARD / 2];
  if (now.grounded) yield ['stands on a gentle slope', now.normal?.y > Math.cos(plan.maxSlope) - 0.001];
  if (now.grounded && !moving && !crowded) yield ['touches its ground', now.touchesGround];
  if (!was || now.teleported || crowded) return;

  if (!moving && !now.crushed && !was.crushed) {
    const way = Math.hypot(now.wish.x, now.wish.z);
    const mostRise =
      Math.max(0, now.wish.y) + way * Math.tan(plan.maxSlope) + plan.stepHeight * (2 + way / plan.radius);
    yield [
      'goes no farther than asked',
      now.at.y - was.at.y < mostRise && (!now.grounded || distanceTo(was.at, now.at) < way + plan.radius),
    ];
    // In a longer move it may touch down, climb and leave the ground again.
    if (!was.grounded && !now.grounded && now.wish.y < -0.02 && way < plan.radius * 0.8)
      yield ['falls unless it stands', now.at.y < was.at.y];
  }

  const walking = was.grounded && now.wish.y <= 0;
  if (walking && was.standsOn === 'floor' && (!station || station === 'ghosts')) {
    yield ['keeps its height', now.standsOn === 'floor' && Math.abs(now.feet - plan.offset) < 0.001];
    if (walls.length === 0)
      yield ['keeps its speed', keepsPace('x') && keepsPace('z') && now.hit.length === 0];
    if (walls.length === 1) yield ['keeps its speed along a wall', keepsPace(walls[0] === 'x' ? 'z' : 'x')];
  }
  // A mesh has no inside, so one that starts within it walks about there.
  if (walking && walls.length === 0 && !(now.startedWithin && now.hit.length > 0)) {
    if (station === 'stairs') yield ['climbs steps at full speed', keepsPace('x') && keepsPace('z')];
    if (station === 'ramp') yield ['climbs ramps at full speed', keepsPace('x') && keepsPace('z')];
  }
  if (station === 'ledge' && walking && was.standsOn === 'floor')
    yield ['climbs no higher step', now.standsOn === 'floor' && now.feet < plan.offset + 0.01];
  if (station === 'cliff' && now.feet > plan.offset + 0.02 && distanceTo(nearest, now.at) > 2 * reach) {
    yield ['has no footing on a steep slope', !now.grounded];
    if (now.wish.y < -0.002) yield ['is shed by a steep slope', now.at.y < was.at.y];
  }
}

/** Returns the faults, and how often each rule applied. A second simulation takes wrong turns and rolls them back. */
export async function tour(seed, ticks, { move = ownMove, counts = {} } = {}) {
  const plan = planOf(seed);
  const game = gameOf(plan, move);
  const [straight, rolled] = [await createSim(game, { seed }), await createSim(game, { seed })];
  const faults = [];
  let before = [];
  for (let tick = 0; tick < ticks && faults.length === 0; tick++) {
    if (tick % 17 === 5) {
      const snapshot = rolled.save();
      for (let wrong = 0; wrong < 3; wrong++) rolled.step([{ stumble: true }]);
      rolled.restore(snapshot);
    }
    straight.step([{}]);
    rolled.step([{}]);
    if (rolled.hash() !== straight.hash()) faults.push({ seed, tick, rule: 'is the same after a rollback' });
    const walkers = rolled.observe();
    for (const [index, now] of walkers.entries()) {
      const others = [...walkers, ...before].filter(({ entity }) => entity !== now.entity);
      for (const [rule, held] of rulesFor(plan, before[index], now, others)) {
        counts[rule] = (counts[rule] ?? 0) + 1;
        if (!held) faults.push({ seed, tick, rule, plan, was: before[index], now });
      }
    }
    before = walkers;
  }
  straight.dispose();
  rolled.dispose();
  return faults;
}
