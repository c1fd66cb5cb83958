// A crab strolls until it sees the hero, raises its claws, charges in a straight line, and rests. Land on it.
import { chartScope, type Entity } from 'sametick';
import { setup } from 'xstate';
import { HALF_HEIGHT, heroPosition, loseHeart } from './hero.js';
import type { Coast, Parts } from './parts.js';

const SIGHT = 4.5;

function toHero(world: Coast, crab: Entity) {
  const hero = heroPosition(world);
  const [x, y, z] = world.pose(crab).position;
  return {
    heading: Math.atan2(hero.x - x, hero.z - z),
    distance: Math.hypot(hero.x - x, hero.z - z),
    above: hero.y - HALF_HEIGHT - y,
  };
}

export const crab = setup({
  types: { events: {} as { type: 'SEE' | 'STOP' | 'STOMP' } },
  actions: {
    cry() {
      chartScope().world.emit('alert');
    },
    leave() {
      const { world, entity } = chartScope<Parts>();
      world.despawn(entity);
    },
  },
}).createMachine({
  initial: 'awake',
  states: {
    awake: {
      initial: 'strolling',
      states: {
        strolling: { on: { SEE: 'alert' } },
        alert: { entry: 'cry', after: { 500: 'charging' } },
        charging: { after: { 800: 'resting' }, on: { STOP: 'resting' } },
        resting: { after: { 1100: 'strolling' } },
      },
      on: { STOMP: 'flat' },
    },
    flat: { after: { 700: { actions: 'leave' } } },
  },
});

/** Returns false at the edge of its ground. */
function walk(world: Coast, entity: Entity, speed: number): boolean {
  const own = world.get(entity, 'crab');
  const [fromX, y, fromZ] = world.pose(entity).position;
  const x = fromX + Math.sin(own.heading) * speed * world.dt;
  const z = fromZ + Math.cos(own.heading) * speed * world.dt;
  const inside = Math.hypot(x - own.x, z - own.z) < own.reach;
  const rotation = [0, Math.sin(own.heading / 2), 0, Math.cos(own.heading / 2)] as const;
  world.move(entity, { position: inside ? [x, y, z] : [fromX, y, fromZ], rotation });
  return inside;
}

export function moveCrabs(world: Coast): void {
  const { hero } = world.state;
  for (const entity of world.query('crab')) {
    const chart = world.chart(entity);
    if (!chart.matches('awake')) continue;
    const own = world.get(entity, 'crab');
    const { heading, distance, above } = toHero(world, entity);
    if (chart.matches({ awake: 'strolling' })) {
      own.heading += (walk(world, entity, 1.2) ? 0.9 : 5) * world.dt;
      if (distance < SIGHT && Math.abs(above) < 1) chart.send({ type: 'SEE' });
    } else if (chart.matches({ awake: 'alert' })) {
      own.heading = heading;
      walk(world, entity, 0);
    } else if (chart.matches({ awake: 'charging' }) && !walk(world, entity, 7.5))
      chart.send({ type: 'STOP' });

    if (distance > 1 || above > 0.7 || above < -1) continue;
    if (hero.vy < 0 && above > 0.15) {
      chart.send({ type: 'STOMP' });
      Object.assign(hero, { vy: world.params.jumpSpeed, flapped: false });
      world.emit('stomp', heroPosition(world));
    } else if (hero.safeTicks === 0) {
      chart.send({ type: 'STOP' });
      Object.assign(hero, { vx: Math.sin(heading) * 11, vy: 7, vz: Math.cos(heading) * 11 });
      world.emit('pinch', heroPosition(world));
      loseHeart(world);
    }
  }
}
