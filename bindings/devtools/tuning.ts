import type { Tree } from '../../kernel/data/data.js';
import { readParams } from '../../kernel/input/actions.js';
import type { Run } from '../page/run.js';

/** Changes params. A change belongs to the next tick, so it is on the tape only once that tick has run. */
export class Tuning {
  /** How many changes have been made. */
  count = 0;
  /** The tick on which the last change waits. */
  #waitsOn: Run['latest'] | undefined;

  constructor(readonly run: Run) {}

  /** In the past, the change is written into the tape, so that what follows plays again with the new value. */
  async set(params: Tree): Promise<void> {
    const { run } = this;
    const { latest, length, stopAt } = run;
    readParams(run.game.params, params);
    this.count++;
    if (latest.tick >= length) run.setParams(params);
    else {
      const script = await run.script();
      await Promise.all([
        run.play({ ...script, inputs: [...(script.inputs ?? []), { tick: latest.tick, params }] }),
        run.seek(latest.tick),
      ]);
      run.stopAt = stopAt;
    }
    this.#waitsOn = run.latest;
  }

  /** Runs the tick that a change waits for in a pause. Call it before a jump in time, and before taking the tape. */
  async commit(): Promise<void> {
    if (this.#waitsOn === this.run.latest && this.run.paused) await this.run.step();
  }
}
