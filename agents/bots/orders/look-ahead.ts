// Steers any game with no knowledge of its rules: each input is tried on a snapshot, and the best one is taken.
import { type Point, RETRY } from '../../../bindings/test-hooks/status.js';
import { GameError } from '../../../kernel/data/errors.js';
import { countValues, type InputValues, isSelector, valueAt } from '../../../kernel/input/input.js';
import type { Sim } from '../../../kernel/sim.js';
import { gameOf, statusIn } from '../playing.js';

const HORIZON_SECONDS = 0.8;
/** How long a choice is kept, which is also the time between two looks at a trial. */
export const COMMIT_SECONDS = 0.13;
const LOSS = 1e6;
/** A button is pressed only if that is clearly better. */
const PRESS = 0.15;
/** With a mean gap this small, nothing else is tried. */
const GOOD_ENOUGH = 0.01;

/** Each way that the game's first stick, or else its first two axes, can point. */
function directions(sim: Sim, [towardX, towardZ]: readonly [number, number]): InputValues[] {
  const fields = [...gameOf(sim).codec.fields.values()];
  const stick = fields.find(({ kind }) => kind === 'stick')?.name;
  if (stick) {
    const heading = Math.atan2(towardZ, towardX);
    const turns = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => heading + (eighths * Math.PI) / 4);
    return [{}, ...turns.map((turn) => ({ [stick]: [Math.cos(turn), Math.sin(turn)] as const }))];
  }
  const axes = fields.filter(({ kind }) => kind === 'axis').slice(0, 2);
  return axes.reduce<InputValues[]>(
    (all, { name }) => all.flatMap((input) => [0, 1, -1].map((value) => ({ ...input, [name]: value }))),
    [{}],
  );
}

/** The first few buttons, and the first few values of integers and choices: a crouch may be the way through. */
function extras(sim: Sim): InputValues[] {
  const fields = [...gameOf(sim).codec.fields.values()];
  const buttons = fields.filter(({ kind, name }) => kind === 'button' && name !== RETRY);
  const selections = fields.flatMap((field) =>
    isSelector(field)
      ? [1, 2]
          .filter((index) => index < countValues(field))
          .map((index) => ({ [field.name]: valueAt(field, index) }))
      : [],
  );
  return [...buttons.slice(0, 3).map(({ name }) => ({ [name]: true })), ...selections.slice(0, 3)];
}

/** The input that brings `cost` lowest, soonest. A trial that reaches a cost of 0 stops there. */
export function lookAhead(
  sim: Sim,
  toward: readonly [x: number, z: number],
  cost: (player: Point) => number,
): InputValues {
  const { tickRate } = gameOf(sim);
  const stride = Math.ceil(COMMIT_SECONDS * tickRate);
  const looks = Math.ceil(HORIZON_SECONDS / COMMIT_SECONDS);
  const snapshot = sim.save();

  /** It gives up once it cannot beat `bound`. */
  function trial(input: InputValues, bound: number): number {
    let total = 0;
    try {
      for (let look = 0; look < looks && total < bound; look++) {
        for (let tick = 0; tick < stride; tick++) sim.step([input]);
        const { player, won, lost } = statusIn(sim);
        if (lost || !player) return LOSS * (looks - look);
        const now = won ? 0 : cost(player);
        if (now <= 0) break;
        total += now / looks;
      }
      return total;
    } catch (error) {
      if (error instanceof GameError) return LOSS * looks;
      throw error;
    } finally {
      sim.restore(snapshot);
    }
  }

  try {
    let best: { input: InputValues; cost: number } = { input: {}, cost: Infinity };
    const consider = (input: InputValues, extra: number) => {
      if (best.cost <= GOOD_ENOUGH) return;
      const total = trial(input, best.cost - extra) + extra;
      if (total < best.cost) best = { input, cost: total };
    };
    const ways = directions(sim, toward);
    for (const input of ways) consider(input, 0);
    // Straight on as well, since a jump is often what makes that way the best.
    for (const way of new Set([best.input, ways[1] ?? {}]))
      for (const extra of extras(sim)) consider({ ...way, ...extra }, PRESS);
    return best.input;
  } finally {
    snapshot.release();
  }
}
