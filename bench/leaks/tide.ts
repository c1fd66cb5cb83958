// A level of static triangles, with waves of bodies, joints and charts that come and go. The first wave grows Rapier's memory.
import { defineGame } from 'sametick';
import { createMachine } from 'xstate';
import { level } from '../scenes.js';

const fuse = createMachine({
  initial: 'lit',
  states: { lit: { after: { 400: 'spent' } }, spent: { type: 'final' } },
});
const [vertices, indices] = level(2000).mesh as [Float32Array, Uint32Array];
const ORIGIN = { x: 0, y: 0, z: 0 };

export default defineGame({
  name: 'tide',
  charts: { fuse },
  setup: (world) =>
    void world.spawn({ kind: 'level', colliders: [world.rapier.ColliderDesc.trimesh(vertices, indices)] }),
  tick(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape, JointData } = world.rapier;
    for (const drop of world.ofKind('drop')) if (world.chart(drop).done) world.despawn(drop);
    if (world.tick % 120 !== 2) return;
    const drops = Array.from({ length: 24 }, (_, index) => {
      const body = Body.dynamic().setTranslation(index * 2 - 24, 0.8, world.random());
      return world.body(
        world.spawn({
          kind: 'drop',
          body,
          colliders: [Shape.capsule(0.1 + world.random() / 4, 0.3)],
          chart: 'fuse',
        }),
      );
    });
    drops.reduce((previous, next) =>
      world.physics.createImpulseJoint(JointData.rope(3, ORIGIN, ORIGIN), previous, next, true).body2(),
    );
    world.emit('wave');
  },
});
