import type { Page } from 'puppeteer-core';
import type { Controller, Description, PageAction } from '../../bindings/test-hooks/controller.js';
import { requireInteger, UsageError } from '../../kernel/data/errors.js';
import { MAX_TICKS } from '../../kernel/data/limits.js';
import type { Tape, TapeEntry } from '../../kernel/tape/format.js';
import { readTape } from '../../kernel/tape/read.js';
import { carryOut, type Order, type OrderReport } from '../bots/orders/orders.js';
import { startPlaying } from '../bots/playing.js';
import type { Project } from '../project/project.js';
import { Stage, type StageOptions } from './stage.js';

export interface GamePageOptions extends Omit<StageOptions, 'realtime' | 'start'> {
  seed?: number | undefined;
  /** `step` plays this tape. Anything else that acts on the game drops the rest of it. */
  tape?: Tape | undefined;
}

/** The game's code threw, and the run stands before that tick. Its tape reproduces the failure. */
export class PageGameError extends Error {
  override name = 'PageGameError';
}

/** Ticks per message to the page. */
const BATCH = 300;

/** A game's own page on a paused clock. Nothing happens between calls, and each tick gets one frame. */
export class GamePage {
  /** A tap takes two ticks to go through. */
  #waitingTicks = 0;

  private constructor(
    readonly project: Project,
    readonly stage: Stage,
  ) {}

  /** Resolves at tick 0. */
  static async open(project: Project, { seed, tape, ...options }: GamePageOptions = {}): Promise<GamePage> {
    const start = { paused: true, ...(seed !== undefined && { seed }), ...(tape && { tape }) };
    const stage = await Stage.open(project, { ...options, start });
    try {
      await stage.load(
        () => (globalThis.__SAMETICK__?.run.frames ?? 0) > 0,
        'the page must call start() on load, then run.frame(now) in each animation frame',
      );
      await stage.page.evaluate(
        '__GAME_TEST_HOOKS__.hideDebugUi(), __GAME_TEST_HOOKS__.setPausedForScreenshot()',
      );
      return new GamePage(project, stage);
    } catch (error) {
      await stage.close();
      throw error;
    }
  }

  /** In it, `__SAMETICK__.run` is the run and `__SAMETICK__.three` has the renderer, scene and camera. */
  get page(): Page {
    return this.stage.page;
  }

  /** Uncaught errors, console errors and failed requests. */
  get errors(): string[] {
    return this.stage.errors;
  }

  /** Runs a function in the page, where it can use only its arguments. */
  async call<Argument, Result>(
    work: (controller: Controller, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    const { value, error } = (await this.page.evaluate(
      `(async () => (${work})(__SAMETICK__, ${JSON.stringify(argument)}))().then(
        (value) => ({ value }), (error) => ({ error: { name: error?.name, message: error?.message ?? String(error) } }))`,
    )) as { value: Awaited<Result>; error?: Error };
    if (!error) return value;
    throw new (
      error.name === 'UsageError' ? UsageError : /^(Run|Game)Error$/.test(error.name) ? PageGameError : Error
    )(error.message);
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

  /** A named state, or values that `observe` should show. */
  async setState(state: string | object): Promise<void> {
    await this.call(async (controller, given) => {
      await controller.run.takeOver();
      await (typeof given === 'string' ? controller.enter(given) : controller.merge(given));
    }, state);
    this.#waitingTicks += Number(typeof state !== 'string');
  }

  #letGo(): Promise<void> {
    const { codec } = this.project.file.game;
    return this.call(({ run }, set) => {
      dispatchEvent(new Event('blur'));
      run.input.set(set as never);
      run.feed([{ timeMs: 0, player: 0, set }]);
    }, codec.unpack(codec.neutral));
  }

  /** A new run, with every key and input let go. */
  async restart(seed = 1): Promise<void> {
    await this.#letGo();
    // The input queue outlives a run. What waits in it is spent on a run of its own, since the old one may have failed.
    await this.call(async (controller, seed) => {
      await controller.restart(seed);
      await controller.run.step(8).catch(() => {});
      await controller.restart(seed);
    }, seed);
    this.#waitingTicks = 0;
  }

  step(ticks = 1): Promise<void> {
    return this.#play(requireInteger('ticks', ticks, 0, MAX_TICKS), []);
  }

  /** `entries` are timed from now. */
  async #play(ticks: number, entries: readonly TapeEntry[]): Promise<void> {
    this.#waitingTicks = Math.max(0, this.#waitingTicks - ticks);
    for (let first = 0; first < ticks; first += BATCH) {
      const end = Math.min(ticks, first + BATCH);
      await this.call(
        async ({ run }, { first, end, due }) => {
          for (let tick = first, next = 0; tick < end; tick++) {
            for (let entry = due[next]; entry?.tick === tick; entry = due[++next]) {
              if ('set' in entry) run.feed([{ timeMs: 0, player: entry.player ?? 0, set: entry.set }]);
              else if ('command' in entry) run.send(entry.command, entry.args as never, entry.player);
            }
            await run.step(1);
            await __SAMETICK_STAGE__.frames(1, 1000 / run.game.tickRate);
          }
        },
        { first, end, due: entries.filter(({ tick }) => tick >= first && tick < end) },
      );
    }
  }

  /** Works the order out in Node, then plays it on the page. Every input is neutral afterwards. */
  async order(order: Order): Promise<OrderReport> {
    const { file } = this.project;
    const { codec } = file.game;
    await this.call(({ run }) => run.takeOver());
    // Node starts from the page's tape, so what `act` has left waiting goes first.
    await this.step(this.#waitingTicks);
    const { sim, playing } = await startPlaying(file, readTape(await this.tape(), file.game));
    try {
      const from = sim.tick;
      const report = carryOut(sim, playing, order);
      const { log } = sim.timeline;
      const entries: TapeEntry[] = [];
      // Every input on every tick, because the page spends a delta in one.
      for (let tick = from; tick < log.length; tick++)
        for (const fields of [{ set: codec.unpack(log.input(tick, 0)) }, ...log.at(tick).actions])
          entries.push({ tick: tick - from, ...fields });
      await this.#play(log.length - from, entries);
      await this.#letGo();
      return { ...report, observed: await this.observe() };
    } finally {
      sim.dispose();
    }
  }

  /** The whole page as a PNG, with its HUD. */
  screenshot(): Promise<Uint8Array> {
    return this.stage.screenshot();
  }

  /** The canvas alone as a PNG, or undefined if the page has none. */
  async canvas(): Promise<Uint8Array | undefined> {
    const url = await this.call(() => __SAMETICK_STAGE__.capture());
    return url === undefined ? undefined : Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  }

  /** Ends the browser. The project's builds stay until `project.close()`. */
  close(): Promise<void> {
    return this.stage.close();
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
