import { jolt } from '../contestants/jolt.js';
import { bareSteps, stock, tunedByHand } from '../contestants/rapier.js';
import { gameOf, rollbackFrames, settled } from '../contestants/sametick.js';
import { medianOf, race } from '../measure.js';
import { atLeast, atMost, type Suite } from '../result.js';
import { boxField, level, pile, ROLLBACK_TICKS, type Scene, spawning } from '../scenes.js';

const PILE = [atLeast(2.2), atLeast(1), atMost(1.2)];
const LEVEL = [atLeast(10), atLeast(3), {}];

export const rollback: Suite = async function* ({ quick, budgetMs }) {
  const scenes: [make: () => Scene, targets: object[], inQuick: boolean][] = [
    [() => pile(20), [], false],
    [() => pile(200), PILE, true],
    [() => pile(1000), PILE, true],
    [() => pile(5000), [], false],
    [() => level(100_000), LEVEL, true],
    [() => level(500_000), LEVEL, false],
    [boxField, LEVEL, true],
    [spawning, [], false],
  ];
  for (const [make, targets, inQuick] of scenes) {
    if (quick && !inQuick) continue;
    const scene = make();
    const peers = [await stock(scene), await tunedByHand(scene), ...(scene.churn ? [] : [await jolt(scene)])];
    const entrants = [
      rollbackFrames(await settled(gameOf(scene))),
      ...peers,
      await bareSteps(scene, ROLLBACK_TICKS),
    ];
    const timings = race(entrants, budgetMs * 2);
    for (const entrant of entrants) {
      if (entrant.awake() !== scene.cubes.length)
        throw new Error(`${entrant.name} has ${entrant.awake()} bodies awake in ${scene.name}`);
      entrant.dispose();
    }
    const own = medianOf(timings, 'sametick');
    const figures = [
      { what: 'faster than stock', value: medianOf(timings, 'stock') / own },
      {
        what: 'faster than the best peer',
        value: Math.min(...peers.map(({ name }) => medianOf(timings, name))) / own,
      },
      { what: 'cost against the limit', value: own / medianOf(timings, 'limit') },
    ];
    yield {
      work: `8-tick rollback, ${scene.name}`,
      timings,
      figures: figures.map((figure, index) => ({ ...figure, unit: 'x', ...targets[index] })),
    };
  }
};
