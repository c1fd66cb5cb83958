// Plays a page by real events alone. Policies read a simulation in Node, which follows what the page's game really got.
import { UsageError } from '../../../kernel/data/errors.js';
import type { InputValues } from '../../../kernel/input/input.js';
import type { Sim } from '../../../kernel/sim.js';
import { type OpenTape, readTape } from '../../../kernel/tape/read.js';
import type { GamePage } from '../../browser/game-page.js';
import { type Gesture, readGesture } from '../../browser/gestures.js';
import { decisionsFor } from '../orders/orders.js';
import type { Order } from '../orders/schema.js';
import { gameOf, isOver, type Playing, startPlaying } from '../playing.js';
import { Devices } from './devices.js';
import { Looker } from './look.js';

/** How often a stick or the view is moved. Buttons and gestures can come on any tick. */
const STEERS_PER_SECOND = 20;
/** A tap takes two ticks to go through. */
const TAP_TICKS = 2;
/** An order ends when this many of its moves in a row have no effect. */
const MAX_IGNORED = 4;

/** Each method throws a `UsageError` for what a hand cannot do. */
export class Player {
  /** How many ticks have brought the game a change of input, or an action. */
  #changes = 0;
  #moves = 0;
  /** The moves with a pointer since the game last got anything. */
  #ignored: string[] = [];
  readonly #looker: Looker;

  private constructor(
    readonly page: GamePage,
    readonly sim: Sim,
    readonly playing: Playing,
    readonly devices: Devices,
  ) {
    this.#looker = new Looker(page);
  }

  /** The page is at tick 0. Dispose of `sim` afterwards. */
  static async begin(page: GamePage): Promise<Player> {
    const { file } = page.project;
    const { sim, playing } = await startPlaying(file, readTape(await page.tape(), file.game));
    return new Player(page, sim, playing, new Devices(page, (await page.describe()).controls));
  }

  get isOver(): boolean {
    return isOver(this.sim);
  }

  /** The likely cause of a failure, if the game has stopped answering the pointer. */
  get unanswered(): string | undefined {
    const [first] = this.#ignored;
    return first && `${first} gave the game no input or command, nor did any after it`;
  }

  /** The input that the game has now. */
  get #input(): InputValues {
    const { log, tick } = this.sim.timeline;
    return gameOf(this.sim).codec.unpack(log.input(tick, 0));
  }

  /** Runs ticks on the page, and the same ticks here. */
  async #advance(ticks: number): Promise<void> {
    const { timeline } = this.sim;
    await this.page.step(ticks);
    for (const { inputs, actions } of await this.page.call(
      ({ run }, from) => run.logSince(from),
      timeline.tick,
    )) {
      const { tick, log } = timeline;
      const changed = inputs.filter((input, player) => log.set(tick, player, input ?? log.neutral));
      timeline.setActions(tick, actions);
      timeline.advanceTo(tick + 1);
      timeline.events.take();
      if (changed.length + actions.length === 0) continue;
      this.#changes++;
      this.#ignored = [];
    }
  }

  async #steer(input: InputValues): Promise<void> {
    // The view first, since a stick may be relative to it.
    await this.#looker.turn(input, this.#input);
    await this.devices.steer(input);
  }

  /** One move: some gestures, and the ticks that they need to take effect. */
  async perform(gestures: readonly Gesture[]): Promise<void> {
    const { page } = this;
    const before = { changes: this.#changes, tick: this.sim.tick };
    for (const gesture of gestures) {
      if ('key' in gesture && page.hands.hasTouch)
        throw new UsageError(`a phone has no key ${gesture.key}; give the playthrough phoneSteps`);
      await page.perform(gesture);
    }
    await this.#advance(gestures.every((gesture) => 'action' in gesture) ? 0 : TAP_TICKS);
    const pointed = gestures.findLast((gesture) => 'drag' in gesture || 'point' in gesture);
    if (!pointed) return;
    this.#moves++;
    if (this.#changes === before.changes)
      this.#ignored.push(`${'drag' in pointed ? 'drag' : 'point'} ${this.#moves}, at tick ${before.tick},`);
  }

  async carryOut(order: Order): Promise<void> {
    const stride = Math.ceil(this.page.project.file.game.tickRate / STEERS_PER_SECOND);
    const decisions = decisionsFor(this.sim, this.playing, order);
    const name = order.order === 'policy' ? `the policy ${order.name}` : order.order;
    let steerTick = 0;
    let next = decisions.next();
    for (; !next.done; next = decisions.next()) {
      const { input = {}, commands = [], gestures = [] } = next.value;
      if (commands.length > 0 && gestures.length === 0)
        throw new UsageError(
          `${name} sends the command ${commands[0]?.command}; have it also return the gestures by which a player does that`,
        );
      if (this.sim.tick >= steerTick) {
        steerTick = this.sim.tick + stride;
        await this.#steer(input as InputValues);
      }
      await this.devices.press(input as InputValues, this.#input);
      if (gestures.length === 0) await this.#advance(1);
      else await this.perform(gestures.map((each) => readGesture(each, `a gesture of ${name}`)));
      if (this.#ignored.length >= MAX_IGNORED) throw new UsageError(`${name} gave up`);
    }
    await this.devices.steer({});
    await this.devices.press({}, this.#input);
    if (next.value.outcome !== 'done') throw new UsageError(`${name}: ${next.value.reason}`);
  }

  /** Presses what a tape's first player pressed, at the same ticks. */
  async imitate({ log, ticks }: OpenTape): Promise<void> {
    const { codec } = this.page.project.file.game;
    const inputAt = (tick: number) => codec.unpack(log.input(tick, 0));
    while (this.sim.tick < ticks && !this.isOver) {
      const from = this.sim.tick;
      const input = JSON.stringify(inputAt(from));
      let to = from + 1;
      while (to < ticks && JSON.stringify(inputAt(to)) === input) to++;
      await this.#steer(inputAt(from));
      await this.devices.press(inputAt(from), this.#input);
      await this.#advance(to - from);
    }
  }
}
