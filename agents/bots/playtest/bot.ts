// Plays a page through real input, and reads it through the test hooks.
import { setTimeout as sleep } from 'node:timers/promises';
import { distance } from '../../../bindings/test-hooks/status.js';
import type { Driver } from '../../browser/driver.js';
import { Hands, type HeldControls } from '../../browser/hands.js';
import { beginHook, findSpot, type Reading, read } from './probes.js';
import type { Step } from './script.js';

export type Trial = 'works' | 'fails' | 'untested';

const SAMPLE_MS = 100;
const HOOK_POLLS = 200;
const LOSS_STATES = ['lost', 'game-over', 'gameover', 'fail'];
const RETRY_KEYS = ['KeyR', 'Enter', 'Space'];
/** How long a round may take to end or to begin again. */
const CHANGE_MS = 3000;

export class Bot {
  readonly hands: Hands;

  constructor(readonly driver: Driver) {
    this.hands = new Hands(driver);
  }

  read(): Promise<Reading> {
    return this.driver.page.evaluate(read);
  }

  /** Whether the page has this hook and took the call. */
  async hook(name: Parameters<typeof beginHook>[0], argument: unknown): Promise<boolean> {
    const { driver } = this;
    const call = await driver.page.evaluateHandle(beginHook, name, argument);
    for (let poll = 0; poll < HOOK_POLLS; poll++, await sleep(10)) {
      await driver.call(({ controller }) => controller?.settled());
      const { state } = await call.jsonValue();
      if (state !== 'waiting') return state === 'done';
      await driver.pass(SAMPLE_MS / 2);
    }
    return false;
  }

  /** Starts a round. Returns whether the page let it be seeded. */
  async begin(seed: number): Promise<boolean> {
    await this.hands.hold({});
    await this.driver.pass(SAMPLE_MS);
    const seeded = await this.hook('seed', seed);
    await this.hook('setState', 'active-play');
    await this.driver.pass(0);
    return seeded;
  }

  /** Holds a step's input for its time. The first reading is from before it. */
  async play(step: HeldControls & { ms: number }): Promise<Reading[]> {
    const readings = [await this.read()];
    await this.hands.hold(step);
    const endsAt = performance.now() + step.ms;
    for (let left = step.ms; left > 0; ) {
      await this.driver.pass(Math.min(left, SAMPLE_MS));
      readings.push(await this.read());
      left = this.driver.clock === 'real' ? endsAt - performance.now() : left - SAMPLE_MS;
    }
    return readings;
  }

  /** Whether the same run with no input at all goes just the same way. Gravity and conveyors look like progress too. */
  async playsItself(script: readonly Step[], played: readonly Reading[][], seed: number): Promise<boolean> {
    if (this.driver.clock === 'real' || !(await this.begin(seed))) return false;
    for (const [index, { ms }] of script.entries()) {
      const idle = await this.play({ ms });
      const isEqual = (reading: Reading, at: number) => {
        const other = played[index]?.[at] as Reading;
        return reading.score === other.score && distance(reading, other) < 0.01;
      };
      if (!idle.every(isEqual)) return false;
    }
    return true;
  }

  async #becomes(holds: (reading: Reading) => boolean, withinMs: number): Promise<boolean> {
    for (let waited = 0; waited < withinMs; waited += SAMPLE_MS) {
      await this.driver.pass(SAMPLE_MS);
      if (holds(await this.read())) return true;
    }
    return false;
  }

  /** Loses the round, unless the script has. */
  async lose(seed: number): Promise<Trial> {
    await this.hands.hold({});
    const { lost, complete } = await this.read();
    if (lost) return 'works';
    if (complete) await this.begin(seed);
    for (const state of LOSS_STATES)
      if (await this.hook('setState', state))
        return (await this.#becomes((now) => now.complete, CHANGE_MS)) ? 'works' : 'fails';
    return 'untested';
  }

  /** Tries what a player would, at the end of a round. */
  async retry(byTouch: boolean): Promise<Trial> {
    if (!(await this.read()).complete && !(await this.hook('setState', 'complete'))) return 'untested';
    if (!(await this.#becomes((now) => now.complete, CHANGE_MS))) return 'untested';
    const press = async (input: HeldControls) => {
      await this.play({ ...input, ms: SAMPLE_MS });
      await this.hands.hold({});
      if (!(await this.#becomes((now) => !now.complete, CHANGE_MS / 3))) return false;
      const { frame } = await this.read();
      return frame === null || this.#becomes((now) => now.frame !== frame && !now.complete, CHANGE_MS);
    };
    // A second round of tries is for a game that ignores input just after the end.
    for (let round = 0; round < 2; round++) {
      for (const key of byTouch ? [] : RETRY_KEYS) if (await press({ keys: [key] })) return 'works';
      await this.driver.finishAnimations();
      const button = await this.driver.page.evaluate(
        findSpot,
        'button, a, [role=button], [data-touch]',
        'retry|again|restart',
      );
      const spot = button ?? { x: 0.5, y: 0.5 };
      if (await press(byTouch ? { touches: [spot] } : { pointer: { at: spot, down: true } })) return 'works';
    }
    return 'fails';
  }
}
