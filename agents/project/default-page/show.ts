import { type Run, touchControls } from '../../../bindings/page/index.js';
import { bindScene } from '../../../bindings/three/index.js';
import { createStage } from './stage.js';

export const isDriven = globalThis.__SAMETICK_HARNESS__ !== undefined;

/** Draws a run from its colliders in every animation frame. Its first stick is relative to the camera. */
export function show(run: Run, afterFrame: () => void): void {
  const stage = createStage(isDriven);
  bindScene(run, stage.scene);
  stage.fit();
  touchControls(run);
  const stick = Object.keys(run.game.input).find((name) => run.game.input[name]?.kind === 'stick');
  requestAnimationFrame(function loop(now) {
    requestAnimationFrame(loop);
    if (stick) run.input.turn(stick, stage.yaw());
    run.frame(now);
    afterFrame();
    if (!run.starved) stage.draw();
  });
}
