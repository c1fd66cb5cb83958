import { distance, type Point } from '../../../bindings/test-hooks/status.js';
import { gameOf, type Move } from '../playing.js';
import { formatPoint, type Judge, type Sighting } from './judge.js';
import type { Moves } from './moves.js';

/** Short tries, then one long enough to outlast a stun or a lift. */
const TRIAL_SECONDS = [...new Array<number>(24).fill(2.5), 20];
/** A later loss is more likely the clock running out than a way out. */
const PROMPT_LOSS_SECONDS = 5;

/** Tries hard to get away from the present state, and leaves the simulation in it. */
export function probeStuck(judge: Judge, moves: Moves): Sighting | undefined {
  const { sim, status } = judge;
  const { player, score } = status;
  if (!player || !status.playing || status.won || judge.hasEnded) return undefined;
  const at: Point = player;
  const { tickRate } = gameOf(sim);
  const enough = moves.level.escapeDistance;
  const snapshot = sim.save();

  /** Eight tries head for the points of the compass, eight change often, and eight keep one move, for a slow starter. */
  function escapes(seconds: number, trial: number): boolean {
    const heading = (trial * Math.PI) / 4;
    const far = { x: at.x + Math.cos(heading) * 100, y: at.y, z: at.z + Math.sin(heading) * 100 };
    const holdTicks = Math.ceil(tickRate * (trial >= 16 && trial < 24 ? seconds : 0.3));
    let move: Move = {};
    sim.restore(snapshot);
    for (let tick = 0; tick < seconds * tickRate; tick++) {
      if (tick % holdTicks > 0) move = { input: move.input };
      else move = trial < 8 ? { input: moves.toward(moves.any().input, at, far) } : moves.any();
      if (judge.step(move)) return true;
      const now = judge.status;
      if (judge.hasEnded) return tick < PROMPT_LOSS_SECONDS * tickRate;
      if (!now.player || distance(now.player, at) > enough || now.score > score) return true;
    }
    return false;
  }

  try {
    const message = `the player is stuck at ${formatPoint(at)}: ${TRIAL_SECONDS.length} tries did not get ${enough} away, score or end the round`;
    return TRIAL_SECONDS.some(escapes) ? undefined : { kind: 'stuck', id: 'stuck', message, at };
  } finally {
    sim.restore(snapshot);
    snapshot.release();
    judge.status = status;
  }
}
