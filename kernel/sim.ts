import type { Tree } from './data/data.js';
import { requireKnownKeys, show, UsageError } from './data/errors.js';
import { hashToHex } from './data/hasher.js';
import { MAX_PLAYERS } from './data/limits.js';
import { ActionSender } from './game/action-sender.js';
import type { Dump } from './game/dump.js';
import type { AnyGame, AnyParts, Game } from './game/game.js';
import type { World } from './game/world.js';
import { readAction } from './input/actions.js';
import type { InputOf } from './input/input.js';
import { resumeTimeline, writeCheckpoint } from './tape/checkpoint.js';
import type { Tape } from './tape/format.js';
import { recordTape } from './tape/write.js';
import type { GameEvent } from './timeline/events.js';
import { type LoadedGame, load, type Platform, startTimeline } from './timeline/start.js';
import type { Mark, Timeline } from './timeline/timeline.js';
import type { Part, Parts } from './world/world.js';

export interface SimOptions<P extends Parts = AnyParts> {
  /** A whole number. Default 1. */
  seed?: number;
  /** How many are present from the start. Default 1. */
  players?: number;
  params?: Partial<Part<P, 'params'>>;
  /** A checkpoint to go on from. It brings its own seed, players and params. */
  from?: Uint8Array;
}

/** A state to come back to, any number of times, in the simulation that saved it. */
export interface Snapshot {
  readonly tick: number;
  /** Gives its memory back. */
  release(): void;
}

/** A game that the caller steps, in any host. */
export class Sim<P extends Parts = AnyParts, Observed = unknown> extends ActionSender<P> {
  #timeline: Timeline | undefined;
  readonly #loaded: LoadedGame;
  readonly #marks = new WeakMap<Snapshot, Mark>();
  #events: readonly GameEvent[];

  /** @internal */
  constructor(timeline: Timeline, loaded: LoadedGame) {
    super();
    this.#timeline = timeline;
    this.#loaded = loaded;
    this.#events = timeline.events.take();
  }

  /** @internal */
  get timeline(): Timeline {
    if (!this.#timeline) throw new UsageError('this simulation was disposed; create another');
    return this.#timeline;
  }

  /** How many ticks have run. */
  get tick(): number {
    return this.timeline.tick;
  }

  /** What the last step emitted or, before the first, what setup did. */
  get events(): readonly GameEvent[] {
    return this.#events;
  }

  /** Runs one tick, with one input per player. An omitted field or player is neutral. */
  step(inputs: readonly (Partial<InputOf<Part<P, 'input'>>> | undefined)[] = []): void {
    const { timeline } = this;
    const { codec } = this.#loaded.game;
    const { tick, log } = timeline;
    if (!Array.isArray(inputs) || inputs.length > MAX_PLAYERS)
      throw new UsageError(
        `step takes a list with one input per player, such as [{ jump: true }], got ${show(inputs)}`,
      );
    timeline.engine.requireWhole();
    const packed = Array.from({ length: Math.max(inputs.length, log.at(tick).inputs.length) }, (_, player) =>
      inputs[player] ? codec.pack(inputs[player]) : codec.neutral,
    );
    packed.forEach((input, player) => timeline.set(tick, player, input));
    timeline.advanceTo(tick + 1);
    this.#events = timeline.events.take();
  }

  protected override queue(action: Tree): void {
    this.timeline.add(this.tick, readAction(this.#loaded.game, action));
  }

  /** 16 hex digits. */
  hash(): string {
    const { engine } = this.timeline;
    engine.requireWhole();
    return hashToHex(...engine.hash);
  }

  observe(): Observed {
    return this.timeline.engine.observe() as Observed;
  }

  /** Reads the world as `observe` does. */
  read<T>(reader: (world: World<P>) => T): T {
    return this.timeline.engine.read(reader as never);
  }

  /** `deep` adds the settings of bodies and colliders. */
  dump({ deep = false } = {}): Dump {
    const { engine } = this.timeline;
    engine.requireWhole();
    return engine.dump(deep);
  }

  /** The run so far. After a failed tick, it includes that tick. */
  tape(): Tape {
    return recordTape(this.timeline, this.#loaded.build);
  }

  save(): Snapshot {
    const mark = this.timeline.mark();
    const snapshot: Snapshot = {
      tick: this.tick,
      release: () => {
        const held = this.#marks.get(snapshot);
        if (held && this.#marks.delete(snapshot)) this.#timeline?.engine.release(held.snapshot);
      },
    };
    this.#marks.set(snapshot, mark);
    return snapshot;
  }

  /** The tape goes back with the state. */
  restore(snapshot: Snapshot): void {
    const mark = this.#marks.get(snapshot);
    if (!mark)
      throw new UsageError(
        "this snapshot was released, or is another simulation's; to move between simulations, use checkpoint()",
      );
    this.timeline.rewind(mark);
    this.#events = [];
  }

  /** Portable between hosts, for this build of the game only. */
  checkpoint(): Uint8Array {
    return writeCheckpoint(this.timeline, this.#loaded);
  }

  memory(): { wasmBytes: number; snapshotBytes: number } {
    return this.timeline.engine.memory();
  }

  dispose(): void {
    this.#timeline?.engine.dispose();
    this.#timeline = undefined;
  }
}

export async function createSimOn<P extends Parts, Observed>(
  platform: Platform,
  game: Game<P, Observed>,
  options: SimOptions<P> = {},
): Promise<Sim<P, Observed>> {
  requireKnownKeys('option of createSim', options, ['seed', 'players', 'params', 'from']);
  const loaded = await load(game as AnyGame, platform);
  return new Sim(
    options.from === undefined
      ? await startTimeline(loaded, options)
      : await resumeTimeline(loaded, options.from),
    loaded,
  );
}
