// Drives a run from outside, for the test hooks and the harness. All that it changes goes on the tape.

import { isPlainObject, type Tree } from '../../kernel/data/data.js';
import { requireObject, UsageError, unknownName } from '../../kernel/data/errors.js';
import type { GameDescription } from '../../kernel/game/game.js';
import type { Action } from '../../kernel/input/actions.js';
import { readAction } from '../../kernel/input/read-action.js';
import type { Bindings } from '../page/bindings.js';
import type { Run } from '../page/run.js';
import { nameKey } from './keys.js';
import { distance, type Status, statusOf, TEST_PREFIX } from './status.js';
import type { ThreeWatch } from './three-watch.js';

export const ACTIVE_PLAY = 'active-play';
const MAX_COUNTDOWN_SECONDS = 30;

/** A key (held, released or, without `down`, tapped), a command with its arguments, or `input` with values to hold. */
export type PageAction =
  | { readonly key: string; readonly down?: boolean }
  | { readonly action: string; readonly [argument: string]: unknown };

export interface Description extends Pick<GameDescription, 'name' | 'tickRate' | 'input' | 'commands'> {
  readonly controls: Bindings;
  readonly units: string;
  readonly states: readonly string[];
}

export class Controller {
  #queue: Promise<unknown> = Promise.resolve();
  #restarts = 0;
  #frozen = false;
  #speed = 0;
  /** What `merge` has queued for the tick after `after`, and what `observe` will then return. */
  #staged: { after: Run['latest']; actions: readonly Action[]; observed: unknown } | undefined;

  constructor(
    readonly run: Run,
    readonly three: ThreeWatch,
  ) {
    let last = { tick: 0, player: statusOf(run.observed).player };
    run.subscribe((observed) => {
      const now = { tick: run.tick, player: statusOf(observed).player };
      const seconds = (now.tick - last.tick) / run.game.tickRate;
      if (seconds !== 0)
        this.#speed =
          now.player && last.player && seconds > 0 ? distance(now.player, last.player) / seconds : 0;
      last = now;
    });
  }

  get observed(): unknown {
    return (this.#staged?.after === this.run.latest ? this.#staged : this.run.latest).observed;
  }

  /** While a restart is on its way, the run already counts as new. */
  get status(): Status & { readonly tick: number; readonly speed: number } {
    const status = { ...statusOf(this.observed), tick: this.run.latest.tick, speed: this.#speed };
    return this.#restarts > 0 ? { ...status, tick: 0, score: 0, speed: 0, won: false, lost: false } : status;
  }

  get states(): string[] {
    const declared = Object.entries(this.run.game.commands).filter(
      ([name, { args }]) => name.startsWith(TEST_PREFIX) && Object.keys(args).length === 0,
    );
    return [...new Set([ACTIVE_PLAY, ...declared.map(([name]) => name.slice(TEST_PREFIX.length))])];
  }

  describe(): Description {
    const { name, tickRate, input, commands } = this.run.game;
    return {
      name,
      controls: this.run.input.bindings(),
      units: 'metres and seconds; y is up',
      tickRate,
      input,
      commands,
      states: this.states,
    };
  }

  /** Settles once every set-up and every tick asked for so far has been applied. */
  async settled(): Promise<void> {
    await this.#queue;
    await this.run.idle();
  }

  /** Callers need not wait: set-ups happen in the order asked, and a game that was running goes on. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(async () => {
      const wasRunning = !this.run.paused;
      await work();
      if (wasRunning && !this.#frozen) this.run.resume();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  restart(seed: number): Promise<void> {
    this.#restarts++;
    return this.#inTurn(() => this.run.restart({ seed })).finally(() => this.#restarts--);
  }

  /** A timestamp of 0 is in the past, so the actions run in the next tick. */
  #feed(actions: readonly Action[]): void {
    this.run.feed(actions.map((action) => ({ timeMs: 0, action })));
  }

  /** Sends a named state's command, if the game has one. */
  async #send(state: string): Promise<void> {
    const command = TEST_PREFIX + state;
    if (!Object.hasOwn(this.run.game.commands, command)) return;
    this.#feed([readAction(this.run.game, { command })]);
    await this.run.step(1);
  }

  async #reachPlay(): Promise<void> {
    const { run } = this;
    const now = () => statusOf(run.latest.observed);
    if (now().won || now().lost) await run.restart();
    for (let left = MAX_COUNTDOWN_SECONDS * run.game.tickRate; !now().playing; left--) {
      if (left === 0 || now().won || now().lost)
        throw new UsageError(
          `observe() never left playing: false; declare the command '${TEST_PREFIX}${ACTIVE_PLAY}' to begin play`,
        );
      await run.step(1);
    }
  }

  /** Goes to a named state, by way of active play. An unknown name throws at once. */
  enter(name: string): Promise<void> {
    if (!this.states.includes(name)) throw new UsageError(unknownName('state', name, this.states));
    return this.#inTurn(async () => {
      await this.#send(ACTIVE_PLAY);
      await this.#reachPlay();
      if (name !== ACTIVE_PLAY) await this.#send(name);
    });
  }

  /**
   * A key with a `test:` command of its name goes to that command, and the rest merges into the game's state.
   * Both happen at the start of the next tick, and until then `observed` shows their effect.
   */
  merge(partial: unknown): Promise<void> {
    const { run } = this;
    const { commands } = run.game;
    const entries = Object.entries(requireObject('a state', partial));
    const hasSetter = ([key]: [string, unknown]) => Object.hasOwn(commands, TEST_PREFIX + key);
    return this.#inTurn(async () => {
      const rest = entries.filter((entry) => !hasSetter(entry));
      const setters = entries.filter(hasSetter).map(([key, value]) => {
        const command = TEST_PREFIX + key;
        const present = (this.observed as Tree | undefined)?.[key] as Tree | undefined;
        const kept = Object.keys(commands[command]?.args ?? {}).map((name) => [name, present?.[name]]);
        return {
          command,
          args: isPlainObject(value)
            ? { ...Object.fromEntries(kept), ...value }
            : kept.length > 0
              ? { value }
              : {},
        };
      });
      const added = [...(rest.length > 0 ? [{ state: Object.fromEntries(rest) }] : []), ...setters].map(
        (each) => readAction(run.game, each),
      );
      const actions = [...(this.#staged?.after === run.latest ? this.#staged.actions : []), ...added];
      const observed = await run.preview(actions);
      this.#staged = { after: run.latest, actions, observed };
      this.#feed(added);
    });
  }

  act(given: PageAction): void {
    const { action, ...args } = requireObject('an action', given);
    const { run } = this;
    if (action === undefined) {
      const types = args.down === undefined ? ['keydown', 'keyup'] : [args.down ? 'keydown' : 'keyup'];
      for (const type of types)
        document.body.dispatchEvent(
          new KeyboardEvent(type, { ...nameKey(args.key), bubbles: true, cancelable: true }),
        );
    } else if (typeof action === 'string' && Object.hasOwn(run.game.commands, action))
      run.send(action, args as never);
    else if (action === 'input') run.input.set(args as never);
    else throw new UsageError(unknownName('action', action, ['input', ...Object.keys(run.game.commands)]));
  }

  /** Stops the game while the page goes on drawing. */
  freeze(frozen: boolean): void {
    this.#frozen = frozen;
    if (frozen) this.run.pause();
    else this.run.resume();
  }
}
