import type { Log } from '../../kernel/input/log.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';

/** A seeded stream that is apart from any game's. */
export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 0x100000000;
  };
}

/**
 * Runs `depth` ticks ahead on wrong inputs, then rolls back and runs the one true tick.
 * The timeline keeps its unconfirmed ticks.
 */
export function mispredictOneTick(timeline: Timeline, truth: Log, depth: number, random: () => number): void {
  const { tick, engine } = timeline;
  const { codec } = engine.game;
  const players = new Set([...engine.roster.present, ...truth.at(tick + depth).inputs.keys()]);
  // Nearly right guesses run the tape's own code paths early. Random ones run paths that the tape never takes.
  const wildness = tick % 2 === 0 ? 0.15 : 1;
  for (let ahead = tick; ahead < tick + depth; ahead++) {
    for (const player of players)
      timeline.set(ahead, player, random() < wildness ? codec.sample(random) : truth.input(ahead, player));
    timeline.setActions(ahead, tick % 4 === 3 ? [] : truth.at(ahead).actions);
  }
  timeline.advanceTo(tick + depth);
  for (const player of new Set([...players, ...timeline.log.at(tick).inputs.keys()]))
    timeline.set(tick, player, truth.input(tick, player));
  timeline.setActions(tick, truth.at(tick).actions);
  timeline.confirm(tick + 1);
  timeline.advanceTo(tick + 1);
  timeline.events.take();
}
