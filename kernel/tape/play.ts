import type { History } from '../timeline/keyframes.js';
import { type LoadedGame, startTimeline } from '../timeline/start.js';
import type { Timeline } from '../timeline/timeline.js';
import type { OpenTape } from './read.js';

/** A timeline at tick 0, with the tape's inputs ahead of it. */
export async function timelineFromTape(
  loaded: LoadedGame,
  tape: OpenTape,
  history?: History,
): Promise<Timeline> {
  const timeline = await startTimeline(loaded, tape.start, history);
  timeline.log.restore(tape.log.save());
  return timeline;
}
