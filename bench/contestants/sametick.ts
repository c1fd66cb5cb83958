import { button, createSim, defineGame, type Game, type Sim, type World } from 'sametick';
import { createMachine } from 'xstate';
import { platform } from '#dist/bindings/node/platform.js';
import { LocalHost } from '#dist/bindings/worker/host.js';
import { load } from '#dist/kernel/timeline/start.js';
import { hop, type Point, ROLLBACK_TICKS, type Scene, SETTLE_TICKS } from '../scenes.js';
import type { Entrant } from './rapier.js';

const waiting = createMachine({
  initial: 'idle',
  states: { idle: { after: { 86400000: 'idle' }, on: { WAKE: 'idle' } } },
});

function addCube(world: World, at: Point, canSleep = false): number {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  return world.spawn({
    kind: 'cube',
    body: Body.dynamic()
      .setTranslation(...at)
      .setCanSleep(canSleep),
    colliders: [Shape.cuboid(0.5, 0.5, 0.5)],
  });
}

/** A scene as an author would write it, with every default left on. */
export function gameOf(scene: Scene, idleCharts = 0): Game {
  return defineGame({
    name: scene.name,
    input: { hop: button() },
    state: () => ({ cubes: new Int32Array(scene.cubes.length) }),
    charts: { waiting },
    setup(world) {
      const { ColliderDesc: Shape } = world.rapier;
      for (const { at, half } of scene.fixed)
        world.spawn({ kind: 'box', pose: { position: at }, colliders: [Shape.cuboid(...half)] });
      if (scene.mesh) world.spawn({ kind: 'level', colliders: [Shape.trimesh(...scene.mesh)] });
      for (const at of scene.sleeping ?? []) addCube(world, at, true);
      for (let count = 0; count < idleCharts; count++) world.spawn({ kind: 'idler', chart: 'waiting' });
      world.state.cubes.set(scene.cubes.map((at) => addCube(world, at)));
    },
    tick(world) {
      const { cubes } = world.state;
      for (let count = 0; count < (scene.churn ?? 0); count++) {
        const index = (world.tick * (scene.churn ?? 0) + count) % cubes.length;
        world.despawn(cubes[index] as number);
        cubes[index] = addCube(world, scene.cubes[index] as Point);
      }
      const { cube, impulse } = hop(world.tick, world.input(0).hop, cubes.length);
      world.body(cubes[cube] as number).applyImpulse({ x: 0, y: impulse, z: 0 }, true);
    },
  }) as Game;
}

export async function settled(game: Game): Promise<Sim> {
  const sim = await createSim(game);
  while (sim.tick < SETTLE_TICKS) sim.step();
  return sim;
}

/** One frame of rollback: restore, then 8 ticks, each stepped and hashed, with one save. */
export function rollbackFrames(sim: Sim): Entrant {
  let saved = sim.save();
  return {
    name: 'sametick',
    run() {
      sim.restore(saved);
      const input = [{ hop: saved.tick % 2 === 0 }];
      for (let tick = 0; tick < ROLLBACK_TICKS; tick++) {
        sim.step(input);
        sim.hash();
        if (tick > 0) continue;
        saved.release();
        saved = sim.save();
      }
    },
    awake: () =>
      sim.read(
        ({ physics }) =>
          physics.bodies.getAll().filter((body) => body.isDynamic() && !body.isSleeping()).length,
      ),
    dispose: () => sim.dispose(),
  };
}

/**
 * What the worker does for one tick of live play: input, rules, step, hash, and the frame for the page.
 * With `aheadTicks` it guesses that far, and so saves a snapshot too. Its inputs are known in time, so it reruns nothing.
 */
export async function workerTicks(
  game: Game,
  name = 'sametick',
  aheadTicks = 0,
): Promise<Omit<Entrant, 'awake'>> {
  const host = new LocalHost(() => load(game, platform));
  await host.open({});
  let tick = 0;
  let spares: ArrayBuffer[] = [];
  const run = () => {
    const inputTick = tick + aheadTicks;
    const changes = [{ tick: inputTick, player: 0, set: { hop: inputTick % 2 === 0 } }];
    const { poses, failure } = host.advance(++tick, changes, spares, inputTick + 1);
    if (failure) throw new Error(failure.message);
    spares = poses.map(({ buffer }) => buffer);
  };
  while (tick < SETTLE_TICKS) run();
  return { name, run, dispose: () => host.dispose() };
}
