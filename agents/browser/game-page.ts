import type { Controller, Description, PageAction } from '../../bindings/test-hooks/controller.js';
import { requireInteger } from '../../kernel/data/errors.js';
import { MAX_TICKS } from '../../kernel/data/limits.js';
import type { Tape, TapeEntry, TapeSource } from '../../kernel/tape/format.js';
import type { Project } from '../project/project.js';
import { locate } from './aim.js';
import { type DeviceOptions, type OpenDevice, openDevice } from './device.js';
import { type Driver, START_ADVICE } from './driver.js';
import type { Gesture } from './gestures.js';
import { Hands } from './hands.js';
import type { Harness } from './harness.js';

interface PageStart {
  seed?: number | undefined;
  /** `step` plays this tape. Anything else that acts on the game drops the rest of it. */
  tape?: TapeSource | undefined;
}

export type GamePageOptions = DeviceOptions & PageStart;

const TICKS_PER_MESSAGE = 300;
const TICKS_PER_LOOK = 6;
const DRAG_FRAMES = 4;

const startOf = ({ seed, tape }: PageStart) => ({
  paused: true,
  ...(seed !== undefined && { seed }),
  ...(tape && { tape }),
});
const freeze = ({ page }: Driver) =>
  page.evaluate('__GAME_TEST_HOOKS__.hideDebugUi(), __GAME_TEST_HOOKS__.setPausedForScreenshot()');

/** A game's own page on a stepped clock, worked through its test hooks. Nothing happens between calls, and each tick gets one frame. */
export class GamePage {
  /** Ticks that must still run before the last actions have taken effect. A tap needs two: down, then up. */
  #waitingTicks = 0;
  #ticksSinceLook = 0;
  hands: Hands;
  /** Called every few ticks of `step`, and with true just before a drag is let go. */
  onStep: ((isDue: boolean) => Promise<void>) | undefined;

  private constructor(
    readonly project: Project,
    private readonly device: OpenDevice,
  ) {
    this.hands = new Hands(device.driver);
  }

  /** Resolves at tick 0. */
  static async open(project: Project, options: GamePageOptions = {}): Promise<GamePage> {
    const holds = ({ controller }: Harness) => Boolean(controller?.run.frames);
    const device = await openDevice(project, options, {
      clock: 'stepped',
      start: startOf(options),
      ready: { holds, advice: START_ADVICE },
    });
    await freeze(device.driver);
    return new GamePage(project, device);
  }

  /** Loads the page as a new visitor would: nothing is left of its camera, menus, held keys or storage. */
  async reload(start: PageStart = {}): Promise<void> {
    this.hands = new Hands(await this.device.reopen({ start: startOf(start) }));
    this.#waitingTicks = 0;
    await freeze(this.driver);
  }

  get driver(): Driver {
    return this.hands.driver;
  }

  /** Ends the browser. The project's builds stay until `project.close()`. */
  close(): Promise<void> {
    return this.device.close();
  }

  /** Runs a function in the page, where it can use only its arguments. */
  call<Argument, Result>(
    work: (controller: Controller, argument: Argument, harness: Harness) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    return this.driver.call<Argument, Result>(
      `(harness, argument) => (${work})(harness.controller, argument, harness)`,
      argument,
    );
  }

  describe(): Promise<Description> {
    return this.call((controller) => controller.describe());
  }

  tick(): Promise<number> {
    return this.call(({ run }) => run.latest.tick);
  }

  observe(): Promise<unknown> {
    return this.call((controller) => controller.observed);
  }

  tape(): Promise<Tape> {
    return this.call(({ run }) => run.tape());
  }

  /** It takes effect in the next tick. `{ action: 'wait', frames }` steps. */
  async act(action: PageAction): Promise<void> {
    if ('action' in action && action.action === 'wait') return this.step(action.frames as number | undefined);
    await this.call(
      (controller, given) => controller.run.takeOver().then(() => controller.act(given)),
      action,
    );
    this.#waitingTicks += 2;
  }

  /** By real events: with the mouse or, on a phone, a finger. A drag runs ticks. */
  async perform(gesture: Gesture): Promise<void> {
    const { hands, driver } = this;
    if ('action' in gesture) return this.step(gesture.frames);
    await this.call(({ run }) => run.takeOver());
    if ('drag' in gesture) {
      const { drag, to, frames = DRAG_FRAMES } = gesture;
      const from = await locate(driver, drag);
      let spot = from;
      await hands.point(from, true);
      for (let frame = 1; frame <= frames; frame++) {
        const end = await locate(driver, to);
        const share = frame / frames;
        spot = { x: from.x + (end.x - from.x) * share, y: from.y + (end.y - from.y) * share };
        await hands.point(spot, true);
        await this.play(1, []);
      }
      await this.onStep?.(true);
      await hands.point(spot, false);
    } else {
      const levels = gesture.down === undefined ? [true, false] : [gesture.down];
      if ('key' in gesture) for (const down of levels) await hands.key(gesture.key, down);
      else {
        const spot = await locate(driver, gesture.point);
        for (const down of levels) await hands.point(spot, down);
      }
    }
    this.#waitingTicks += 2;
  }

  /** A named state, or values that `observe` should show. */
  async setState(state: string | object): Promise<void> {
    await this.call(async (controller, given) => {
      await controller.run.takeOver();
      await (typeof given === 'string' ? controller.enter(given) : controller.merge(given));
    }, state);
    this.#waitingTicks += Number(typeof state !== 'string');
  }

  async releaseInputs(): Promise<void> {
    const { codec } = this.project.file.game;
    await this.hands.hold({});
    await this.call(({ run }, set) => {
      dispatchEvent(new Event('blur'));
      run.input.set(set as never);
      run.feed([{ timeMs: 0, player: 0, set }]);
    }, codec.unpack(codec.neutral));
  }

  async step(ticks = 1): Promise<void> {
    requireInteger('ticks', ticks, 0, MAX_TICKS);
    if (!this.onStep) return this.play(ticks, []);
    for (let left = ticks; left > 0; ) {
      const part = Math.min(left, TICKS_PER_LOOK - this.#ticksSinceLook);
      await this.play(part, []);
      left -= part;
      this.#ticksSinceLook = (this.#ticksSinceLook + part) % TICKS_PER_LOOK;
      if (this.#ticksSinceLook === 0) await this.onStep(false);
    }
  }

  /** Drops the rest of any tape, and runs the ticks that earlier actions wait for. */
  async flush(): Promise<void> {
    await this.call(({ run }) => run.takeOver());
    await this.step(this.#waitingTicks);
  }

  /** `entries` are timed from now. */
  async play(ticks: number, entries: readonly TapeEntry[]): Promise<void> {
    this.#waitingTicks = Math.max(0, this.#waitingTicks - ticks);
    for (let first = 0; first < ticks; first += TICKS_PER_MESSAGE) {
      const end = Math.min(ticks, first + TICKS_PER_MESSAGE);
      await this.call(
        async ({ run }, { first, end, due }, harness) => {
          for (let tick = first, next = 0; tick < end; tick++) {
            for (let entry = due[next]; entry?.tick === tick; entry = due[++next]) {
              if ('set' in entry) run.feed([{ timeMs: 0, player: entry.player ?? 0, set: entry.set }]);
              else if ('command' in entry) run.send(entry.command, entry.args as never, entry.player);
            }
            await run.step(1);
            await harness.step(1, 1000 / run.game.tickRate);
          }
        },
        { first, end, due: entries.filter(({ tick }) => tick >= first && tick < end) },
      );
    }
  }

  /** The largest canvas alone as a PNG, or undefined if the page has none. */
  async canvas(): Promise<Uint8Array | undefined> {
    const url = await this.driver.call(async (harness) => {
      let picture: string | undefined;
      // A canvas keeps its pixels only within the task that drew them. This runs after the page's own callback.
      requestAnimationFrame(() => {
        const [canvas] = [...document.querySelectorAll('canvas')].sort(
          (a, b) => b.width * b.height - a.width * a.height,
        );
        if (!canvas?.width || !canvas.height) return;
        const copy = document.createElement('canvas');
        copy.width = canvas.width;
        copy.height = canvas.height;
        copy.getContext('2d')?.drawImage(canvas, 0, 0);
        picture = copy.toDataURL();
      });
      await harness.step(1, 0, true);
      return picture;
    });
    return url === undefined ? undefined : Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  }
}

export async function withGamePage<T>(
  project: Project,
  options: GamePageOptions,
  work: (page: GamePage) => Promise<T>,
): Promise<T> {
  const page = await GamePage.open(project, options);
  try {
    return await work(page);
  } finally {
    await page.close();
  }
}
