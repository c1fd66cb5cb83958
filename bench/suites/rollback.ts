import { jolt } from '../contestants/jolt.js';
import { bareSteps, stock, tunedByHand } from '../contestants/rapier.js';
import { gameOf, rollbackFrames, settled } from '../contestants/sametick.js';
import { medianOf, race } from '../measure.js';
import { atLeast, atMost, type Suite, type Target } from '../result.js';
import { boxField, level, pile, ROLLBACK_TICKS, type Scene, spawning } from '../scenes.js';

type Targets = Partial<Record<'bestPeer' | 'stock' | 'limit', Target>>;

const PILE: Targets = { bestPeer: atLeast(1), stock: atLeast(2.2), limit: atMost(1.2) };
const LEVEL: Targets = { stock: atLeast(10), limit: atMost(1.2) };
const BOXES: Targets = { bestPeer: atLeast(3), stock: atLeast(10) };

const SCENES: { make: () => Scene; targets?: Targets; inQuick?: true }[] = [
  { make: () => pile(20) },
  { make: () => pile(200), targets: PILE, inQuick: true },
  { make: () => pile(1000), targets: PILE, inQuick: true },
  { make: () => pile(5000) },
  { make: () => level(100_000), targets: LEVEL, inQuick: true },
  { make: () => level(500_000), targets: LEVEL },
  { make: boxField, targets: BOXES, inQuick: true },
  { make: spawning },
];

export const rollback: Suite = async function* ({ quick, budgetMs }) {
  for (const { make, targets = {}, inQuick } of SCENES) {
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
    const bestPeer = Math.min(...peers.map(({ name }) => medianOf(timings, name)));
    yield {
      work: `8-tick rollback, ${scene.name}`,
      timings,
      figures: [
        { what: 'faster than the best peer', value: bestPeer / own, unit: 'x', ...targets.bestPeer },
        { what: 'faster than stock', value: medianOf(timings, 'stock') / own, unit: 'x', ...targets.stock },
        {
          what: 'cost against the limit',
          value: own / medianOf(timings, 'limit'),
          unit: 'x',
          ...targets.limit,
        },
      ],
    };
  }
};
