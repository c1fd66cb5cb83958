// The page behind `sametick play` and `sametick verify`: any game, drawn from its colliders.
import { start, touchControls } from '../../../bindings/page/index.js';
import { bindScene } from '../../../bindings/three/index.js';
import { messageOf } from '../../../kernel/data/errors.js';
import { createPanel } from './panel.js';
import { createStage } from './stage.js';

const driven = globalThis.__SAMETICK_HARNESS__ !== undefined;
const panel = createPanel();

try {
  const run = await start(driven ? {} : await (await fetch('/options')).json());
  const stage = createStage(driven);
  bindScene(run, stage.scene);
  stage.fit();
  touchControls(run);
  panel.describe(run);
  run.onError((error) => panel.say(`${error.stack}\nT saves the tape that leads here.`));
  const stick = Object.keys(run.game.input).find((name) => run.game.input[name]?.kind === 'stick');

  addEventListener('keydown', async ({ code, repeat }) => {
    if (repeat) return;
    if (code === 'KeyP') run.paused ? run.resume() : run.pause();
    if (code === 'Period') await run.step();
    if (code === 'Backspace') await run.restart().then(() => run.resume());
    if (code !== 'KeyT') return;
    const saving = fetch('/tape', { method: 'POST', body: JSON.stringify(await run.tape()) });
    panel.say(
      await saving.then(
        (response) => response.text(),
        () => 'Not saved: sametick play has stopped.',
      ),
    );
  });

  requestAnimationFrame(function loop(now) {
    requestAnimationFrame(loop);
    if (stick) run.input.turn(stick, stage.yaw());
    run.frame(now);
    if (!driven) panel.update(run);
    stage.draw();
  });
} catch (error) {
  panel.say(messageOf(error));
  throw error;
}
