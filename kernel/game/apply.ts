// What the log's actions do to a world.
import type { Tree } from '../data/data.js';
import { mergeData } from '../data/merge.js';
import { type Action, readPlayerData } from '../input/actions.js';
import type { WorldState } from './world-state.js';

export function applyAction(live: WorldState, action: Action): void {
  const { players, world } = live;
  const { rules } = live.game;
  if ('command' in action)
    finished(action.command, rules.onCommand?.[action.command]?.(world, action.args as never, action.player));
  else if ('params' in action) live.params = Object.freeze({ ...live.params, ...action.params });
  else if ('state' in action) live.state = mergeData('state', live.state, action.state);
  else if ('away' in action) players.setAway(action.away);
  else if ('spectators' in action) players.setSpectators(action.spectators);
  else if ('join' in action) join(live, action.join, action.data);
  else if (players.setPresent(action.leave, false)) finished('leave', rules.leave?.(world, action.leave));
}

export function join(live: WorldState, player: number, data: Readonly<Tree> = {}): void {
  const { players, world } = live;
  if (!players.setPresent(player, true)) return;
  if (Object.keys(live.game.player).length > 0) players.setData(player, readPlayerData(live.game, data));
  finished('join', live.game.rules.join?.(world, player));
}

/** Refuses the result of a game's function that has not run to its end. */
export function finished(name: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  // Its late failure would only repeat this error.
  result.catch(() => {});
  throw new Error(
    `${name} returned a promise, but a tick runs to its end at once; load files with \`assets\`, start libraries in \`load\`, and wait with a chart's \`after\``,
  );
}
