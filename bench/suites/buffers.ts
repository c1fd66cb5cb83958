// A long buffer against a short one, with the same few cells changing in each tick.
import { buffer, button, createSim, defineGame, type Game } from 'sametick';
import { platform } from '#dist/bindings/node/platform.js';
import { createViews } from '#dist/bindings/page/buffer-view.js';
import { Mirror } from '#dist/bindings/page/mirror.js';
import { LocalHost } from '#dist/bindings/worker/host.js';
import { load } from '#dist/kernel/timeline/start.js';
import { rollbackFrames } from '../contestants/sametick.js';
import { type Contestant, medianOf, race } from '../measure.js';
import { atMost, type Suite } from '../result.js';

const SHORT = 10_000;
const LONG = 1_000_000;
const CHANGES_PER_TICK = 4;

const noise = (length: number, random: () => number) => Uint8Array.from({ length }, () => random() * 256);

/** Changes fall anywhere, so in the long buffer nearly every one is on a page of its own. */
const inBuffer = (length: number) =>
  defineGame({
    name: 'cells',
    physics: false,
    input: { hop: button() },
    buffers: { cells: buffer('u8', length) },
    setup: (world) => world.buffer('cells').write(0, noise(length, world.random)),
    tick(world) {
      const cells = world.buffer('cells');
      for (let change = 0; change < CHANGES_PER_TICK; change++) {
        const index = Math.floor(world.random() * length);
        cells.set(index, cells.get(index) + 1);
      }
    },
  }) as Game;

const inState = (length: number) =>
  defineGame({
    name: 'cells',
    physics: false,
    input: { hop: button() },
    state: () => ({ cells: noise(length, Math.random) }),
    tick({ state: { cells }, random }) {
      for (let change = 0; change < CHANGES_PER_TICK; change++) {
        const index = Math.floor(random() * length);
        cells[index] = (cells[index] as number) + 1;
      }
    },
    observe: (world) => world.state.cells,
  }) as Game;

type Work = (game: Game) => Promise<Pick<Contestant, 'run'> & { dispose(): void }>;

const tick: Work = async (game) => {
  const sim = await createSim(game);
  return { run: () => sim.step(), dispose: () => sim.dispose() };
};

const rollback: Work = async (game) => rollbackFrames(await createSim(game));

/** The worker's tick, the copy that a message makes, and the page's side. */
const frame: Work = async (game) => {
  const buffers = Object.keys(game.buffers);
  const host = new LocalHost(() => load(game, platform));
  const mirror = new Mirror(game, [], createViews(game.buffers, buffers));
  mirror.receive(await host.open({ buffers }));
  let ticks = 0;
  const run = () => {
    mirror.receive(structuredClone(host.advance(++ticks, [], mirror.spares.splice(0))));
    mirror.show(ticks);
  };
  return { run, dispose: () => host.dispose() };
};

export const buffers: Suite = async function* ({ budgetMs }) {
  const games = { short: inBuffer(SHORT), long: inBuffer(LONG), 'long, in the state': inState(LONG) };
  for (const [name, work] of Object.entries({ tick, '8-tick rollback': rollback, frame })) {
    const contestants = await Promise.all(
      Object.entries(games).map(async ([name, game]) => ({ ...(await work(game)), name })),
    );
    const timings = race(contestants, budgetMs / 2);
    for (const contestant of contestants) contestant.dispose();
    const long = medianOf(timings, 'long');
    yield {
      work: `${name}, buffer of 1,000,000 cells`,
      timings,
      figures: [
        { what: 'the cost with 10,000', value: long / medianOf(timings, 'short'), unit: 'x', ...atMost(1.5) },
        {
          what: 'faster than a typed array in the state',
          value: medianOf(timings, 'long, in the state') / long,
          unit: 'x',
        },
      ],
    };
  }
};
