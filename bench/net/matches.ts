import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';
import { simulateWithNotes } from './notes.js';
import { randomMatch } from './random-match.js';

const TICKS = 480;

/** Plays the matches of these seeds. Returns whether all held. */
export async function playMatches(
  title: string,
  gameFor: (seed: number) => GameFile,
  firstSeed: number,
  count: number,
): Promise<boolean> {
  const totals = { held: 0, compared: 0, rollbacks: 0, cancelled: 0, reconnections: 0, joins: 0, leaves: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const file = gameFor(seed);
    const [command] = Object.keys(file.game.commands);
    const simulate = 'note' in file.game.commands ? simulateWithNotes : simulateMatch;
    const result = await simulate(file, randomMatch(file.game, seed, TICKS, command));
    if (!result.ok)
      console.log(
        `${file.game.name}, seed ${seed} fails (npm run bench:net -- --seed ${seed}): ${result.problems.join('; ')}`,
      );
    const entries = (kind: string) => result.tape.inputs?.filter((entry) => kind in entry).length ?? 0;
    totals.held += +result.ok;
    totals.compared += result.compared;
    totals.rollbacks += result.rollbacks;
    totals.cancelled += result.cancelledEvents;
    totals.reconnections += result.peers.reduce(
      (sum, { client }) => sum + (client?.counts.reconnections ?? 0),
      0,
    );
    totals.joins += entries('join');
    totals.leaves += entries('leave');
  }
  const { held, compared, rollbacks, cancelled, reconnections, joins, leaves } = totals;
  console.log(`${held} of ${count} ${title} agree with a straight replay, over ${compared} confirmed ticks`);
  console.log(
    `  ${rollbacks} rollbacks, ${cancelled} cancelled events, ${joins} joins, ${leaves} leaves, ${reconnections} reconnections`,
  );
  return held === count && (count === 1 || Object.values(totals).every((total) => total > 0));
}
