import { bareSteps } from '../contestants/rapier.js';
import { gameOf, settled, workerTicks } from '../contestants/sametick.js';
import { medianOf, race } from '../measure.js';
import { atMost, type Suite } from '../result.js';
import { aside, fixedBoxes, level, pile, type Scene } from '../scenes.js';

export const snapshots: Suite = async function* ({ budgetMs }) {
  const scenes = [level(500_000), level(0)];
  const sims = await Promise.all(scenes.map((scene) => settled(gameOf(scene))));
  const contestants = sims.map((sim, index) => {
    const start = sim.save();
    return {
      name: scenes[index]?.name ?? '',
      // A save copies only changed pages, so step first to change some.
      prepare: () => sim.step(),
      run() {
        sim.save().release();
        sim.restore(start);
      },
    };
  });
  const timings = race(contestants, budgetMs / 2);
  for (const sim of sims) sim.dispose();
  const value = (timings[0]?.median ?? 0) / medianOf(timings, 'no triangles');
  yield {
    work: 'save and restore, 500k triangles',
    timings,
    figures: [{ what: 'cost against no triangles', value, unit: 'x', ...atMost(2) }],
  };
};

export const ticks: Suite = async function* ({ budgetMs }) {
  const entrants = [await workerTicks(gameOf(pile(1000))), await bareSteps(pile(1000), 1, 'bare step')];
  const timings = race(entrants, budgetMs);
  for (const entrant of entrants) entrant.dispose();
  const value = medianOf(timings, 'sametick') / medianOf(timings, 'bare step');
  yield {
    work: 'tick with hash and frame, pile of 1,000',
    timings,
    figures: [{ what: 'cost against a bare step', value, unit: 'x', ...atMost(1.15) }],
  };

  const pair = [
    await workerTicks(gameOf(pile(1000)), 'guessing', 2),
    await workerTicks(gameOf(pile(1000)), 'trailing'),
  ];
  const guessed = race(pair, budgetMs / 2);
  for (const entrant of pair) entrant.dispose();
  const cost = medianOf(guessed, 'guessing') / medianOf(guessed, 'trailing');
  yield {
    work: 'a guessed tick with its snapshot, pile of 1,000',
    timings: guessed,
    figures: [{ what: 'cost against a trailing tick', value: cost, unit: 'x' }],
  };

  const base = pile(200);
  const additions: [string, Scene, number][] = [
    ['sleeping bodies', { ...base, sleeping: aside(10_000, 0.5) }, 0],
    ['fixed bodies', { ...base, fixed: [...base.fixed, ...fixedBoxes(10_000)] }, 0],
    ['idle charts', base, 10_000],
  ];
  for (const [added, scene, charts] of additions) {
    const entrants = [
      await workerTicks(gameOf(scene, charts), 'with them'),
      await workerTicks(gameOf(base), 'without'),
      ...(charts > 0
        ? []
        : [await bareSteps(scene, 1, 'bare step with them'), await bareSteps(base, 1, 'bare step without')]),
    ];
    const timings = race(entrants, budgetMs);
    for (const entrant of entrants) entrant.dispose();
    const rapiersOwn =
      charts > 0
        ? 0
        : Math.max(0, medianOf(timings, 'bare step with them') - medianOf(timings, 'bare step without'));
    const value = (medianOf(timings, 'with them') - rapiersOwn) / medianOf(timings, 'without');
    yield {
      work: `tick, pile of 200 and 10,000 ${added}`,
      timings,
      figures: [{ what: "cost of adding them, beyond Rapier's", value, unit: 'x', ...atMost(1.3) }],
    };
  }
};
