// The page behind `sametick serve` when it is given no build: any game, online, drawn from its colliders.
import { online } from '../../../bindings/net/index.js';
import { start } from '../../../bindings/page/index.js';

import { messageOf } from '../../../kernel/data/errors.js';
import { createPanel } from './panel.js';
import { show } from './show.js';

const panel = createPanel();

try {
  const match = online();
  const run = await start({ online: match });
  show(run, () => panel.update(run));
  panel.describe(run, "share this page's address to invite others   drag to look");
  run.onError((error) => panel.say(error.message));
  match.subscribe(({ phase, player, roundTripMs, reason }) =>
    panel.say(reason ?? `${player === null ? 'spectator' : `player ${player}`}, ${phase}, ${roundTripMs} ms`),
  );
} catch (error) {
  panel.say(messageOf(error));
  throw error;
}
