import { button, defineGame, stick } from 'sametick';
import { createMachine } from 'xstate';
import { spawnBall, spawnFloor } from '../support/games.js';

const fuse = createMachine({ initial: 'lit', states: { lit: { after: { 250: 'spent' } }, spent: {} } });

/** A game whose inputs spawn, despawn, join and push bodies, start timers, and grow Rapier's memory. */
export const churn = (physics) =>
  defineGame({
    name: 'churn',
    physics,
    input: { spawn: button(), despawn: button(), join: button(), flood: button(), push: stick() },
    components: { tag: { born: 'i32' } },
    charts: { fuse },
    setup: (world) => void spawnFloor(world),
    tick(world) {
      const input = world.input(0);
      const add = (more) =>
        spawnBall(world, [world.random() * 20 - 10, 0.6 + world.random(), world.random() * 20 - 10], {
          with: { tag: { born: world.tick } },
          ...more,
        });
      if (input.spawn) add({});
      // Enough at once to grow Rapier's memory.
      if (world.pressed(0, 'flood') && world.ofKind('spark').length === 0)
        for (let i = 0; i < 150; i++) add({ kind: 'spark', chart: 'fuse' });
      for (const spark of world.ofKind('spark'))
        if (world.chart(spark).matches('spent')) world.despawn(spark);
      const [first, second] = world.query('tag');
      if (second && input.join)
        world.physics.createImpulseJoint(
          world.rapier.JointData.rope(2, { x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0 }),
          world.body(first),
          world.body(second),
          true,
        );
      if (first) world.body(first).applyImpulse({ x: input.push[0], y: 0, z: input.push[1] }, true);
      if (first && input.despawn) world.despawn(first);
    },
  });
