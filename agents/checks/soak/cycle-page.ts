// A page that can start and dispose of a game any number of times.
import { type Run, start } from '../../../bindings/page/index.js';
import { bindScene } from '../../../bindings/three/index.js';
import { createStage } from '../../project/default-page/stage.js';

declare global {
  var __SAMETICK_CYCLE__: (ticks: number) => Promise<void>;
}

const stage = createStage(true);
let run: Run | undefined;

globalThis.__SAMETICK_CYCLE__ = async (ticks) => {
  run?.dispose();
  run = await start();
  bindScene(run, stage.scene);
  await run.step(ticks);
  stage.draw();
};
