// What the bots of `sametick explore` and `sametick order` need to know about this game.
import type { Gesture, Playing } from 'sametick/test';
import type game from './game.js';
import { outcome, YOU } from './mere.js';
import { type Order, plan } from './orders.js';

/** How a player gives an order, for `sametick playthrough`. A drag sends half of one lantern's moths. */
function gesturesFor({ command, args }: Order): Gesture[] {
  if (command === 'brighten')
    return [{ point: { entity: args.lantern } }, { point: { selector: '.orders button:last-child' } }];
  // Twice a half is the three quarters that a plan asks for.
  return [...args.from, ...args.from].map((entity) => ({
    drag: { entity },
    to: { entity: args.to },
    frames: 1,
  }));
}

export const playing: Playing<typeof game> = {
  invariants: {
    'no moth is made or lost': (world) => world.query('moth').length === world.params.moths,
  },
  moves({ state: { lanterns } }, random) {
    const own = lanterns.filter(({ side }) => side === YOU).map(({ entity }) => entity);
    const to = lanterns[Math.floor(random() * lanterns.length)].entity;
    if (random() < 0.2) return { commands: [{ command: 'brighten', args: { lantern: to } }] };
    return {
      commands: [
        {
          command: 'send',
          args: { from: own.filter(() => random() < 0.6), to, share: random() < 0.5 ? 0.5 : 1 },
        },
      ],
    };
  },
  policies: {
    /** Thinks as the rival does, but once a second. */
    conquer(world) {
      const order = world.tick % 30 === 15 && plan(world, YOU);
      const done = outcome(world).over;
      return order ? { commands: [order], gestures: gesturesFor(order), done } : { done };
    },
  },
};
