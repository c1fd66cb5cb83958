// The page behind `sametick serve` when it is given no build: any game, online, drawn from its colliders.
import { online } from '../../../bindings/net/index.js';
import { start, touchControls } from '../../../bindings/page/index.js';
import { bindScene } from '../../../bindings/three/index.js';
import { messageOf } from '../../../kernel/data/errors.js';
import { createPanel } from './panel.js';
import { createStage } from './stage.js';

const panel = createPanel();

try {
  const match = online();
  const run = await start({ online: match });
  const stage = createStage(globalThis.__SAMETICK_HARNESS__ !== undefined);
  bindScene(run, stage.scene);
  stage.fit();
  touchControls(run);
  panel.describe(run, "share this page's address to invite others   drag to look");
  run.onError((error) => panel.say(error.message));
  match.subscribe(({ phase, player, roundTripMs, reason }) =>
    panel.say(reason ?? `${player === null ? 'spectator' : `player ${player}`}, ${phase}, ${roundTripMs} ms`),
  );
  const stick = Object.keys(run.game.input).find((name) => run.game.input[name]?.kind === 'stick');

  requestAnimationFrame(function loop(now) {
    requestAnimationFrame(loop);
    if (stick) run.input.turn(stick, stage.yaw());
    run.frame(now);
    panel.update(run);
    stage.draw();
  });
} catch (error) {
  panel.say(messageOf(error));
  throw error;
}
