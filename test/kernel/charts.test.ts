import fc from 'fast-check';
import { chartScope, command, createSim, defineGame } from 'sametick';
import { expect, test } from 'vitest';
import {
  assign,
  cancel,
  createActor,
  createMachine,
  emit,
  enqueueActions,
  fromCallback,
  fromPromise,
  raise,
  SimulatedClock,
  spawnChild,
} from 'xstate';
import { run, simOf } from '../support/games.js';

const EVENTS = ['A', 'B', 'C', 'D', 'E'];

/** Nested, parallel, history, always, after, raise and final states, with these delays. */
function everyFeature([short, medium, long, raised], log) {
  const note = (text) => () => log(text);
  const count = assign({ count: ({ context }) => context.count + 1 });
  return createMachine({
    id: 'all',
    context: { count: 0, trail: [] },
    initial: 'busy',
    entry: note('start'),
    states: {
      busy: {
        type: 'parallel',
        on: { D: 'resting' },
        onDone: 'resting',
        states: {
          legs: {
            initial: 'walk',
            states: {
              walk: {
                entry: note('walk'),
                after: { [short]: { target: 'run', actions: count } },
                on: { A: 'run' },
              },
              run: {
                initial: 'slow',
                exit: note('stop running'),
                after: { [long]: 'halt' },
                states: {
                  slow: { after: { [medium]: 'fast' } },
                  fast: { entry: raise({ type: 'C' }), on: { A: { target: 'slow', actions: count } } },
                },
              },
              halt: { type: 'final' },
              before: { type: 'history', history: 'deep' },
            },
          },
          arms: {
            initial: 'down',
            states: {
              down: {
                on: { B: { target: 'up', actions: raise({ type: 'A' }, { delay: raised, id: 'nudge' }) } },
              },
              up: {
                always: { guard: ({ context }) => context.count % 3 === 2, target: 'folded' },
                on: { C: { target: 'down', actions: cancel('nudge') } },
              },
              folded: { type: 'final' },
            },
          },
        },
      },
      resting: {
        entry: enqueueActions(({ enqueue, context }) => {
          enqueue.assign({ trail: [...context.trail.slice(-3), context.count] });
          enqueue(({ self }) => context.count % 2 && self.send({ type: 'B' }));
        }),
        after: { [medium]: 'busy.legs.before' },
        on: { B: 'busy', E: { guard: ({ context }) => context.count > 4, target: 'over' } },
      },
      over: { type: 'final', entry: note('over') },
    },
  });
}

test('a chart behaves as an XState actor on a simulated clock does, through rollbacks and a checkpoint', async () => {
  const delays = fc.tuple(...[0, 1, 2, 3].map(() => fc.integer({ min: 1, max: 300 })));
  const script = fc.array(fc.tuple(fc.option(fc.constantFrom(...EVENTS), { freq: 2 }), fc.boolean()), {
    minLength: 60,
    maxLength: 120,
  });
  const reached = new Set();
  await fc.assert(
    fc.asyncProperty(delays, script, async (delays, script) => {
      const theirLog = [];
      const clock = new SimulatedClock();
      const actor = createActor(
        everyFeature(delays, (text) => theirLog.push(text)),
        { clock },
      ).start();
      const game = defineGame({
        name: 'twin',
        tickRate: 50,
        physics: false,
        state: () => ({ log: [] }),
        charts: { all: everyFeature(delays, (text) => chartScope().world.state.log.push(text)) },
        chart: 'all',
        commands: { send: command({ type: 'string' }) },
        onCommand: { send: (world, event) => world.chart().send(event) },
        tick() {},
        observe: (world) => ({
          value: world.chart().value,
          context: world.chart().context,
          done: world.chart().done,
          log: world.state.log,
        }),
      });
      let sim = await createSim(game);
      for (const [type, detour] of script) {
        if (detour) {
          const snapshot = sim.save();
          sim.send('send', { type: 'D' });
          run(sim, 4);
          sim.restore(snapshot);
        }
        if (sim.tick === 30) sim = await createSim(game, { from: sim.checkpoint() });
        if (type && actor.getSnapshot().status === 'active') actor.send({ type });
        if (type) sim.send('send', { type });
        clock.increment(20);
        sim.step();
        const { value, context, status } = actor.getSnapshot();
        expect(sim.observe()).toEqual({ value, context, done: status === 'done', log: theirLog });
        for (const word of JSON.stringify(value).match(/\w+/g)) reached.add(word);
      }
    }),
    { seed: 3, numRuns: 80 },
  );
  expect([...reached]).toEqual(expect.arrayContaining(['fast', 'halt', 'folded', 'resting', 'over']));
});

const withChart = (config, more = {}) => ({
  physics: false,
  charts: { it: createMachine(config) },
  chart: 'it',
  observe: (world) => world.chart().value,
  ...more,
});

test.each([30, 60, 144])('after 3000 is three seconds of ticks at %i Hz', async (tickRate) => {
  const sim = await simOf(
    withChart({ initial: 'lit', states: { lit: { after: { 3000: 'spent' } }, spent: {} } }, { tickRate }),
  );
  run(sim, 3 * tickRate - 1);
  expect(sim.observe()).toBe('lit');
  sim.step();
  expect(sim.observe()).toBe('spent');
});

test('guards and actions reach the world and their entity, and may despawn it', async () => {
  const guardian = createMachine({
    context: ({ input }) => ({ limit: input }),
    on: {
      HIT: [
        {
          guard: ({ context }) => chartScope().world.get(chartScope().entity, 'life').hits >= context.limit,
          actions: [
            emit({ type: 'fell', how: 'hard' }),
            () => chartScope().world.despawn(chartScope().entity),
          ],
        },
        { actions: () => chartScope().world.get(chartScope().entity, 'life').hits++ },
      ],
    },
  });
  const sim = await simOf({
    physics: false,
    charts: { guardian },
    components: { life: { hits: 'i32' } },
    setup: (world) =>
      [1, 3].map((chartInput) =>
        world.spawn({ kind: 'guard', with: { life: {} }, chart: 'guardian', chartInput }),
      ),
    tick: (world) => world.query('life').map((guard) => world.chart(guard).send({ type: 'HIT' })),
  });
  run(sim, 2);
  expect(sim.events).toMatchObject([{ type: 'fell', data: { how: 'hard' }, tick: 1 }]);
  expect(sim.dump().entities).toMatchObject({ 'guard 2': { life: { hits: 2 } } });
  expect(Object.keys(sim.dump().entities)).toHaveLength(1);
  expect(chartScope).toThrow(/only inside/);
});

test.each([
  ['a promise', { invoke: { src: fromPromise(async () => 1) } }],
  ['a callback', { initial: 'a', states: { a: { invoke: { src: fromCallback(() => {}) } } } }],
  ['a child machine', { on: { GO: { actions: spawnChild(createMachine({})) } } }],
])('%s is refused at definition', (_, config) => {
  expect(() => defineGame({ name: 'x', tick() {}, ...withChart(config) })).toThrow(/own entity and chart/);
});

test.each([
  [
    'a spawn inside assign',
    { entry: assign({ child: ({ spawn }) => spawn(createMachine({})) }) },
    /own entity and chart/,
  ],
  [
    'a push inside assign',
    {
      context: { list: [] },
      after: { 1: { actions: assign(({ context }) => ({ size: context.list.push(1) })) } },
    },
    /are frozen: build a new value/,
  ],
  [
    'an eventless loop',
    { initial: 'a', states: { a: { always: 'b' }, b: { always: 'a' } } },
    /Infinite loop/,
  ],
  [
    'a loop of timers',
    { initial: 'a', states: { a: { after: { 0: 'b' } }, b: { after: { 0: 'a' } } } },
    /timers of no delay/,
  ],
  [
    'NaN in a context',
    { context: { hp: 1 }, after: { 1: { actions: assign({ hp: Number.NaN }) } } },
    /chart it, context.hp is NaN/,
  ],
])('%s is an error', async (_, config, message) => {
  await expect(async () => run(await simOf(withChart(config)), 2)).rejects.toThrow(message);
});
