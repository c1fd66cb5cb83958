// For bots and tests: what must always hold, and a way to play.
import { heroPosition } from './hero.js';
import { type Coast, HEARTS } from './parts.js';

function wayTo(world: Coast, entity: number) {
  const hero = heroPosition(world);
  const [x, y, z] = world.pose(entity).position;
  return { x: x - hero.x, y: y - hero.y, z: z - hero.z, distance: Math.hypot(x - hero.x, z - hero.z) };
}

export const stepOf = (world: Coast, ledge = world.state.hero.ledge) =>
  world.alive(ledge) ? world.get(ledge, 'ledge').step : 0;

/** Runs from ledge to ledge, waits for rafts, and hops over crabs. */
export function deliver(world: Coast) {
  const { hero } = world.state;
  const done = world.chart().matches('won');
  if (!world.alive(hero.ledge)) return { input: {}, done };
  const next = world.query('ledge').find((ledge) => stepOf(world, ledge) === stepOf(world) + 1);
  const here = wayTo(world, hero.ledge);
  const way = wayTo(world, next ?? world.ofKind('postbox')[0]);
  const radius = world.get(hero.ledge, 'ledge').radius;
  const gap = next ? way.distance - world.get(next, 'ledge').radius : 0;
  const inReach = gap < (next && world.kind(next) === 'raft' ? 3.6 : 5) && way.y < 1.6;
  const atEdge = here.distance > radius - 1.1 && here.x * way.x + here.z * way.z < 0;
  const onGround = hero.airTicks === 0;
  const crabNear = world
    .query('crab')
    .some((crab) => world.chart(crab).matches('awake') && wayTo(world, crab).distance < 2.2);
  const pace = atEdge && !inReach && here.distance < radius + 0.2 ? 0 : 1 / Math.max(1, way.distance);
  const move = [way.x * pace, way.z * pace] as const;
  const flaps = !hero.flapped && way.y > -1.2 && here.distance > radius && way.distance > 1.5;
  const wish = onGround ? (atEdge && inReach && way.distance > 1) || crabNear : flaps;
  return { input: { move, jump: hero.vy > 0 || (wish && !world.input(0).jump) }, done };
}

export const invariants = {
  'hearts stay in range': ({ state }: Coast) => state.hearts >= 0 && state.hearts <= HEARTS,
  'no letter counts twice': ({ state }: Coast) =>
    new Set(state.progress.letters).size === state.progress.letters.length,
  'the hero is never inside a rock': (world: Coast) =>
    world.ofKind('solid').every((rock) => {
      const { distance, y } = wayTo(world, rock);
      return !world.has(rock, 'ledge') || y < 0 || distance > world.get(rock, 'ledge').radius - 0.5;
    }),
};
