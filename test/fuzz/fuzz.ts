// Plays one seed of random calls straight, with rollbacks and from a checkpoint. The three must agree, Rapier must not
// panic, and the entities must be where Rapier says. fuzz.test.ts runs a few seeds, and `npm run bench:fuzz` 2,000.
import { button, createSim, defineGame } from 'sametick';
import { platform } from '#dist/bindings/node/platform.js';
import { load, startTimeline } from '#dist/kernel/timeline/start.js';
import { CALLS } from './calls.js';
import { findDisagreement } from './entities.js';
import { describeOdd, ODD_PARAMS, oddStep } from './odd-state.js';
import { createDice } from './values.js';

export { CALLS };

const TICKS = 30;
const CALLS_PER_TICK = 6;
const CLASSES = [...new Set(CALLS.map(({ className }) => className))];
const named = (call) => CALLS.find((each) => each.call === call);

/** What a seed builds more of, and the classes that it then calls most. */
const THEMES = [
  ['world.spawn', /^(RigidBody|Collider)$/],
  ['World.createCollider', /^(Collider|World)$/],
  ['World.createImpulseJoint', /ImpulseJoint|^RigidBody$/],
  ['World.createMultibodyJoint', /MultibodyJoint$|^RigidBody$/],
  ['World.createSoftBody', /^(SoftBody|World|RigidBody)$/],
  ['DynamicRayCastVehicleController.addWheel', /Vehicle|Pid|^RigidBody$/],
  ['KinematicCharacterController.move', /Character|^Collider$/],
];

function planOf(seed) {
  const d = createDice((seed * 0.618034) % 1);
  const themes = [d.pick(THEMES), d.pick(THEMES)];
  const likely = CALLS.filter(({ className }) => themes.some(([, pattern]) => pattern.test(className)));
  const writes = likely.filter((each) => each.writes);
  const others = CLASSES.filter(() => d.chance(0.5));
  return {
    physics: d.chance(0.2) ? 'scalar' : 'simd',
    builders: themes.map(([call]) => named(call)),
    pools: [
      likely,
      writes,
      // A few calls that are made often reach states that an even spread never does.
      Array.from({ length: 8 }, () => d.pick(writes)),
      CALLS.filter(({ className }) => others.includes(className) || className === 'World'),
    ],
    checkpointTick: d.below(TICKS),
  };
}

/** Wrappers are shown by their handles' indices. */
function show(value, shorten = (part) => part) {
  const text = JSON.stringify(value, (_, part) => {
    if (part?.handle !== undefined) return `#${new Uint32Array(Float64Array.of(part.handle).buffer)[0]}`;
    if (ArrayBuffer.isView(part)) return `${part.length}: ${part.slice(0, 24)}`;
    return part?.raw || part?.physicsPipeline ? 'object' : shorten(part);
  });
  return text ?? 'undefined';
}

/** A descriptor without the fields that it has by default. */
function withoutDefaults({ RigidBodyDesc, ColliderDesc, SoftBodyDesc }, value) {
  const plain = [RigidBodyDesc.fixed(), ColliderDesc.ball(1), new SoftBodyDesc()].find(
    (each) => each.constructor === value?.constructor,
  );
  if (!plain) return value;
  return Object.fromEntries(Object.entries(value).filter(([key, item]) => show(item) !== show(plain[key])));
}

function gameOf(plan, { only, fault, onCall }) {
  function call(world, id, choose) {
    const d = createDice(world.random());
    if (only && !only.has(id)) return;
    const { call, make } = choose(d);
    // Soft bodies take most of a seed's time.
    if (call.endsWith('createSoftBody') && world.physics.softBodies.len() >= 2) return;
    const note = (value) => void world.state.results.push(show(value));
    try {
      note(
        make(
          world,
          d,
          (...args) => onCall?.(id, call, () => show(args, (part) => withoutDefaults(world.rapier, part))),
          note,
        ),
      );
    } catch (error) {
      // A refusal is a plain Error, and the game may go on. A panic fails the tick even though it is caught.
      if (error.constructor !== Error || !/ /.test(error.message)) throw error;
      note(error.message);
    }
  }
  return defineGame({
    name: 'fuzz',
    physics: plan.physics,
    maxEntities: 250,
    params: ODD_PARAMS,
    input: { stray: button() },
    state: () => ({ results: [] }),
    predict: { around: () => [1, 0, 0], radius: 2 },
    filterContact: (_, a, b) => (a + b) % 5 !== 0,
    setup(world) {
      const floor = world.rapier.ColliderDesc.cuboid(30, 0.5, 30);
      world.spawn({ kind: 'floor', pose: { position: [0, -1, 0] }, colliders: [floor] });
      for (let index = 0; index < 6; index++) call(world, `setup ${index}`, () => named('world.spawn'));
      for (let index = 6; index < 10; index++) call(world, `setup ${index}`, (d) => d.pick(plan.builders));
      for (let index = 10; index < 14; index++)
        call(world, `setup ${index}`, (d) => d.pick(d.pick(plan.pools)));
    },
    tick(world) {
      const branch = world.input(0).stray ? 'stray' : 'tick';
      if (branch === 'stray') world.random();
      world.state.results = [];
      for (let index = 0; index < CALLS_PER_TICK; index++)
        call(world, `${branch} ${world.tick}.${index}`, (d) =>
          d.pick(d.chance(0.06) ? plan.builders : d.pick(plan.pools)),
        );
      oddStep(world);
      world.state.results.push(describeOdd(world));
      fault?.(world);
    },
  });
}

function stepTo(sim, end, after) {
  while (sim.tick < end) {
    sim.step();
    after(sim.tick);
  }
}

/** Massless links and the like make the solver overflow. The kernel reports that by entity, and it ends the branch. */
function untilOverflow(play) {
  try {
    play();
  } catch (error) {
    if (!/has a position or velocity that is not finite/.test(error.message)) throw error;
  }
}

/**
 * Returns what went wrong with this seed, if anything did.
 * `fault(world)` runs in each tick, `only` holds the ids of the calls to make, and `onCall` hears of each call,
 * and `onOverflow` of a straight run that ends early.
 */
export async function fuzz(seed, options = {}) {
  const plan = planOf(seed);
  const game = gameOf(plan, options);
  const hashes = [];
  let sim;
  const compare = (run) => (tick) => {
    if (sim.hash() !== hashes[tick])
      throw new Error(`tick ${tick - 1}: ${run} differs from the straight run`);
  };
  try {
    sim = await createSim(game, { seed });
    const start = sim.save();
    let checkpoint = plan.checkpointTick === 0 && sim.checkpoint();
    const record = (tick) => {
      hashes[tick] = sim.hash();
      if (tick === plan.checkpointTick) checkpoint = sim.checkpoint();
      const problem = findDisagreement(sim);
      if (problem) throw new Error(`tick ${tick - 1}: ${problem}`);
    };
    untilOverflow(() => stepTo(sim, TICKS, record));
    const end = hashes.length - 1;
    if (end < TICKS) options.onOverflow?.();
    sim.restore(start);
    while (sim.tick < end) {
      const snapshot = sim.save();
      untilOverflow(() => [0, 1].map(() => sim.step([{ stray: true }])));
      sim.restore(snapshot);
      snapshot.release();
      stepTo(sim, Math.min(sim.tick + 6, end), compare('a run with rollbacks'));
    }
    if (!checkpoint) return undefined;
    sim.dispose();
    sim = await createSim(game, { from: checkpoint });
    stepTo(sim, end, compare('a run from a checkpoint'));
    return undefined;
  } catch (error) {
    return error.message;
  } finally {
    sim?.dispose();
  }
}

/** Runs ahead of every third tick with the far bodies culled. Returns Rapier's first panic there, and how many were far. */
export async function fuzzCulled(seed, options = {}) {
  const { engine } = await startTimeline(await load(gameOf(planOf(seed), options), platform), { seed });
  const step = () => engine.step({ inputs: [[0]], actions: [] });
  let far = 0;
  try {
    untilOverflow(() => {
      while (engine.tick < TICKS) {
        const snapshot = engine.save();
        far += engine.cull(0).length;
        untilOverflow(() => [0, 1, 2, 3].map(step));
        engine.restore(snapshot);
        engine.release(snapshot);
        [0, 1, 2].map(step);
      }
    });
    return { far };
  } catch (error) {
    return { far, problem: error.message };
  } finally {
    engine.dispose();
  }
}

/** The fewest calls that it finds to fail a failing seed in the same way. */
export async function shrink(seed) {
  const attempt = async (only) => {
    const calls = new Map();
    const onCall = (id, call, describe) => calls.set(id, `${id}: ${call} ${describe()}`);
    return { problem: (await fuzz(seed, { only, onCall }))?.replace(/\d+/g, ''), calls };
  };
  let best = await attempt(undefined);
  for (const size of [64, 16, 4, 1, 1]) {
    const ids = [...best.calls.keys()];
    for (let at = 0; at < ids.length; at += size) {
      const dropped = ids.slice(at, at + size);
      const next = await attempt(new Set([...best.calls.keys()].filter((id) => !dropped.includes(id))));
      if (next.problem === best.problem) best = next;
    }
  }
  return [...best.calls.values()];
}
