// A page that can start and dispose of a game any number of times.
import { type Run, start } from '../../../bindings/page/index.js';
import { bindScene } from '../../../bindings/three/index.js';
import { createStage } from '../../project/default-page/stage.js';

export type Cycle = (ticks: number) => Promise<void>;

const stage = createStage(true);
let run: Run | undefined;

const cycle: Cycle = async (ticks) => {
  run?.dispose();
  run = await start();
  bindScene(run, stage.scene);
  await run.step(ticks);
  stage.draw();
};
Object.assign(globalThis.__SAMETICK_HARNESS__ ?? {}, { cycle });
