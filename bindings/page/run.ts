import type { Tree } from '../../kernel/data/data.js';
import { requireInteger, show, UsageError } from '../../kernel/data/errors.js';
import { MAX_TICKS } from '../../kernel/data/limits.js';
import type { AnyParts } from '../../kernel/game/game.js';
import type { Action } from '../../kernel/input/actions.js';
import { isSelector } from '../../kernel/input/input.js';
import type { TickEntry } from '../../kernel/input/log.js';
import type { SimOptions } from '../../kernel/sim.js';
import type { CheckpointOptions } from '../../kernel/tape/checkpoint.js';
import type { TapeSource } from '../../kernel/tape/format.js';
import type { Parts } from '../../kernel/world/world.js';
import type { OpenOptions } from '../worker/host.js';
import { BaseRun } from './base-run.js';
import { toRunError } from './failure.js';

export type { RunStats, TimedChange } from './base-run.js';

export interface RunMark {
  readonly tick: number;
  release(): void;
}

/** A game running for this page, with the controls of its time. Call `frame` from the page's own loop. */
export class Run<P extends Parts = AnyParts, Observed = unknown> extends BaseRun<P, Observed> {
  readonly #marks = new WeakMap<RunMark, number>();

  /** The furthest tick that `seek` can reach. */
  get length(): number {
    return Math.max(this.playback.scriptedUntil, this.latest.tick);
  }

  get paused(): boolean {
    return this.playback.pacer.paused;
  }

  get speed(): number {
    return this.playback.pacer.speed;
  }

  set speed(speed: number) {
    if (!(speed > 0 && speed <= 64))
      throw new UsageError(`speed must be above 0 and at most 64, got ${show(speed)}; to stop, call pause()`);
    this.playback.pacer.speed = speed;
  }

  #control<T>(name: string, work: () => Promise<T>): Promise<T> {
    if (!this.setup.online) return this.playback.call(work);
    return Promise.reject(
      new UsageError(`run.${name} is not for online play: the server keeps the match's time and state`),
    );
  }

  pause(): void {
    if (!this.setup.online) this.playback.setPaused(true);
  }

  resume(): void {
    if (this.paused) this.playback.setPaused(false);
  }

  /** Pauses, and runs this many ticks. */
  step(ticks = 1): Promise<void> {
    requireInteger('ticks', ticks, 0, MAX_TICKS);
    this.pause();
    return this.#control('step', async () => {
      // In parts, so that the frames of a long step are not all held at once.
      const target = this.latest.tick + ticks;
      while (this.latest.tick < target) await this.playback.advance(Math.min(target, this.latest.tick + 120));
    });
  }

  #jump(name: string, work: () => Promise<void>): Promise<void> {
    return this.#control(name, this.playback.jump(work));
  }

  #open(name: string, options: () => OpenOptions): Promise<void> {
    return this.#jump(name, async () => {
      const chosen = options();
      const opened = await this.connection.call('open', {
        ...chosen,
        columns: this.setup.columns,
        buffers: this.setup.buffers,
      });
      if (opened.failure) throw await toRunError(opened.failure);
      this.playback.opened(opened);
      if (chosen.from) await this.adoptPicks();
    });
  }

  /** @internal After a checkpoint has opened. The controls would otherwise set its integers and choices to their own. */
  async adoptPicks(): Promise<void> {
    const names = Object.keys(this.game.input).filter((name) => isSelector(this.game.input[name]));
    if (names.length === 0) return;
    const { inputs } = await this.connection.call('dump');
    for (const [player, values] of Object.entries(inputs))
      for (const name of names) this.input.set({ [name]: (values as Tree)[name] } as never, Number(player));
  }

  /**
   * Begins a new run and a new tape, or goes on from a checkpoint. The seed, players and params stay as they were,
   * unless they are given or a save brings them. An earlier save is not used again.
   */
  restart(options: SimOptions<P> = {}): Promise<void> {
    return this.#open('restart', () => {
      const { seed, players, params } = this.playback.startedWith;
      if (options.saved !== undefined) return { players, ...options };
      return { seed, players, ...options, params: { ...params, ...options.params } };
    });
  }

  /** Plays a tape from its start, and pauses at its end. */
  play(tape: TapeSource): Promise<void> {
    return this.#open('play', () => ({ tape }));
  }

  /** Goes to a tick of the tape, or of the run so far. What followed it plays again, unless the player takes over. */
  seek(tick: number): Promise<void> {
    requireInteger('tick', tick, 0, MAX_TICKS);
    return this.#jump('seek', async () => this.playback.receive(await this.connection.call('seek', tick)));
  }

  /** Drops the rest of the tape, and gives the game to the devices. */
  takeOver(): Promise<void> {
    this.stopAt = Infinity;
    return this.#control('takeOver', async () =>
      this.playback.receive(await this.connection.call('takeOver')),
    );
  }

  /** Keeps the present state, for undo. */
  async mark(): Promise<RunMark> {
    const { id, tick } = await this.#control('mark', () => this.connection.call('mark'));
    const mark = {
      tick,
      release: () => void this.playback.call(() => this.connection.call('release', id)).catch(() => {}),
    };
    this.#marks.set(mark, id);
    return mark;
  }

  /** The tape goes back too. */
  rewind(mark: RunMark): Promise<void> {
    return this.#jump('rewind', async () =>
      this.playback.receive(await this.connection.call('rewind', this.#marks.get(mark) ?? 0)),
    );
  }

  /** For `start({ from })` or `restart({ from })`, with this build of the game only. */
  checkpoint(options?: CheckpointOptions): Promise<Uint8Array> {
    return this.#control('checkpoint', () => this.connection.call('checkpoint', options));
  }

  /** Saves the newest final tick, for `start({ saved })` or `restart({ saved })` in this build or a later one. */
  saveGame(): Promise<Uint8Array> {
    return this.#control('saveGame', () => this.connection.call('saveGame'));
  }

  /** @internal The inputs and actions of each final tick from this one on. */
  logSince(tick: number): Promise<TickEntry[]> {
    return this.#control('logSince', () => this.connection.call('logSince', tick));
  }

  /** @internal What `observe` would return if these came next, before the tick's rules. */
  preview(actions: readonly Action[]): Promise<unknown> {
    return this.#control('preview', () => this.connection.call('preview', actions));
  }
}
