// Rollback without physics: statecharts, and entities that are only columns.
import { button, createSim, defineGame, type Game } from 'sametick';
import { type Actor, assign, createActor, type Snapshot, setup } from 'xstate';
import { rollbackFrames } from '../contestants/sametick.js';
import { type Contestant, medianOf, race } from '../measure.js';
import { atLeast, type Suite } from '../result.js';
import { ROLLBACK_TICKS } from '../scenes.js';

const CHARTS = 1000;
const ENTITIES = 10_000;

const count = { actions: 'count' } as const;
const guard = setup({
  types: { context: {} as { pokes: number; mood: string } },
  actions: { count: assign({ pokes: ({ context }) => context.pokes + 1 }) },
}).createMachine({
  context: { pokes: 0, mood: 'even' },
  initial: 'patrol',
  states: {
    patrol: { on: { POKE: { target: 'alert', ...count } } },
    alert: {
      initial: 'look',
      states: { look: { on: { POKE: { target: 'chase', ...count } } }, chase: {} },
      on: { POKE: { target: 'patrol', ...count } },
    },
  },
});

/** Persists and restores only the actors that changed, once a frame. */
function actors(): Contestant {
  const live: Actor<typeof guard>[] = Array.from({ length: CHARTS }, () => createActor(guard).start());
  const saved: Snapshot<unknown>[] = live.map((actor) => actor.getPersistedSnapshot());
  const changed = new Set<number>();
  let savedTick = 0;
  return {
    name: 'XState actors',
    run() {
      for (const index of changed) {
        live[index]?.stop();
        live[index] = createActor(guard, { snapshot: saved[index] as Snapshot<unknown> }).start();
      }
      changed.clear();
      for (let ahead = 0, first = savedTick++; ahead < ROLLBACK_TICKS; ahead++)
        for (let index = (first + ahead) % 10; index < CHARTS; index += 10) {
          const actor = live[index] as Actor<typeof guard>;
          actor.send({ type: 'POKE' });
          if (ahead === 0) saved[index] = actor.getPersistedSnapshot();
          else changed.add(index);
        }
    },
  };
}

const chartGame = defineGame({
  name: 'charts',
  physics: false,
  input: { hop: button() },
  state: () => ({ guards: new Int32Array(CHARTS) }),
  charts: { guard },
  setup: (world) =>
    world.state.guards.set(
      Array.from({ length: CHARTS }, () => world.spawn({ kind: 'guard', chart: 'guard' })),
    ),
  tick(world) {
    for (let index = world.tick % 10; index < CHARTS; index += 10)
      world.chart(world.state.guards[index]).send({ type: 'POKE' });
  },
});

/** Entities that circle, each with a pose for the page. */
export const swarm = (count: number) =>
  defineGame({
    name: 'swarm',
    physics: false,
    input: { hop: button() },
    components: { mote: { x: 'f32', z: 'f32' } },
    setup(world) {
      for (let index = 0; index < count; index++)
        world.spawn({ kind: 'mote', with: { mote: { x: index % 100, z: index / 100 } } });
    },
    tick(world) {
      const { x, z } = world.columns('mote');
      const rotation = [0, Math.sin(world.tick / 20), 0, Math.cos(world.tick / 20)] as const;
      for (const mote of world.query('mote')) {
        const slot = world.slot(mote);
        const nextX = (x[slot] as number) - (z[slot] as number) * world.dt;
        const nextZ = (z[slot] as number) + nextX * world.dt;
        x[slot] = nextX;
        z[slot] = nextZ;
        world.move(mote, { position: [nextX, 0, nextZ], rotation });
      }
    },
  }) as Game;

export const logic: Suite = async function* ({ budgetMs }) {
  const charts = rollbackFrames(await createSim(chartGame as Game));
  const timings = race([charts, actors()], budgetMs);
  charts.dispose();
  const value = medianOf(timings, 'XState actors') / medianOf(timings, 'sametick');
  yield {
    work: '8-tick rollback, 1,000 charts',
    timings,
    figures: [{ what: 'faster than XState actors', value, unit: 'x', ...atLeast(2) }],
  };

  const motes = rollbackFrames(await createSim(swarm(ENTITIES)));
  const alone = race([motes], budgetMs / 2);
  motes.dispose();
  const perMove = (medianOf(alone, 'sametick') * 1e6) / ENTITIES / ROLLBACK_TICKS;
  yield {
    work: '8-tick rollback, 10,000 moving entities without bodies',
    timings: alone,
    figures: [{ what: 'per entity and tick', value: perMove, unit: ' ns' }],
  };
};
