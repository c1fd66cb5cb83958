import type { Tree } from './data/data.js';
import { requireKnownKeys, show, UsageError } from './data/errors.js';
import { hashToHex } from './data/hasher.js';
import { MAX_PLAYERS } from './data/limits.js';
import { ActionSender } from './game/action-sender.js';
import type { Dump } from './game/dump.js';
import type { AnyGame, AnyParts, Game } from './game/game.js';
import type { World } from './game/world.js';
import type { GameEnding } from './game/world-state.js';
import type { ValuesOf } from './input/actions.js';
import type { InputOf } from './input/input.js';
import { readAction } from './input/read-action.js';
import { type CheckpointOptions, resumeTimeline, writeCheckpoint } from './tape/checkpoint.js';
import type { Tape, TapeSource } from './tape/format.js';
import { timelineFromTape } from './tape/play.js';
import { readTape } from './tape/read.js';
import { recordTape } from './tape/write.js';
import type { GameEvent } from './timeline/events.js';
import type { SaveSource } from './timeline/save.js';
import { type LoadedGame, load, type Platform, requireSaves, startTimeline } from './timeline/start.js';
import type { Mark, Timeline } from './timeline/timeline.js';
import type { Part, Parts } from './world/world.js';

export interface SimOptions<P extends Parts = AnyParts> {
  /** A whole number. Default 1. */
  seed?: number;
  /** How many are present from the start, or the data of each. Default 1. */
  players?: number | readonly Partial<ValuesOf<Part<P, 'player'>>>[];
  params?: Partial<Part<P, 'params'>>;
  /** A saved game to begin from. It brings its seed and params, unless others are given. */
  saved?: SaveSource | undefined;
  /** A checkpoint to go on from. It brings its own seed, players and params. */
  from?: Uint8Array;
  /** A tape to play. It brings its own seed, players and params. */
  tape?: TapeSource;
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
  readonly #marks = new WeakMap<Snapshot, Mark & { readonly tapeEnd: number }>();
  #events: readonly GameEvent[];
  /** Ticks before this one take their inputs from the tape that was given. */
  #tapeEnd: number;

  /** @internal */
  constructor(timeline: Timeline, loaded: LoadedGame, tapeEnd = 0) {
    super();
    this.#tapeEnd = tapeEnd;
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

  /** How many ticks are left of the tape that it was created with. */
  get tapeTicksLeft(): number {
    return Math.max(0, this.#tapeEnd - this.tick);
  }

  /** Set once the game has called `world.end`. */
  get ending(): GameEnding | undefined {
    return this.timeline.engine.ending;
  }

  /**
   * Runs one tick, with one input per player. An omitted field or player is neutral.
   * With no argument it plays the next tick of its tape, if any is left. Inputs or a command end that tape there.
   */
  step(inputs?: readonly (Partial<InputOf<Part<P, 'input'>>> | undefined)[]): void {
    const { timeline } = this;
    if (inputs !== undefined || this.tapeTicksLeft === 0) this.#setInputs(inputs);
    timeline.advanceTo(timeline.tick + 1);
    this.#events = timeline.events.take();
  }

  #leaveTape(): void {
    if (this.tapeTicksLeft > 0) this.timeline.dropFuture();
    this.#tapeEnd = 0;
  }

  #setInputs(inputs: readonly unknown[] = []): void {
    const { timeline } = this;
    const { codec } = this.#loaded.game;
    const { tick, log } = timeline;
    if (!Array.isArray(inputs) || inputs.length > MAX_PLAYERS)
      throw new UsageError(
        `step takes a list with one input per player, such as [{ jump: true }], got ${show(inputs)}`,
      );
    timeline.engine.requireWhole();
    const packed = Array.from(inputs, (input) => (input ? codec.pack(input) : codec.neutral));
    this.#leaveTape();
    for (let player = 0; player < Math.max(packed.length, log.at(tick).inputs.length); player++)
      timeline.set(tick, player, packed[player] ?? codec.neutral);
  }

  protected override queue(action: Tree): void {
    const checked = readAction(this.#loaded.game, action);
    this.#leaveTape();
    this.timeline.add(this.tick, checked);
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
    const mark = { ...this.timeline.mark(), tapeEnd: this.#tapeEnd };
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
    this.#tapeEnd = mark.tapeEnd;
    this.#events = [];
  }

  /** Portable between hosts, for this build of the game only. */
  checkpoint(options?: CheckpointOptions): Uint8Array {
    return writeCheckpoint(this.timeline, this.#loaded, options);
  }

  /** What the game's `save.write` gives, as bytes that later builds can open. */
  saveGame(): Uint8Array {
    return requireSaves(this.#loaded).saveGame(this.timeline.engine);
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
  requireKnownKeys('option of createSim', options, ['seed', 'players', 'params', 'saved', 'from', 'tape']);
  const loaded = await load(game as AnyGame, platform);
  const { tape: source, ...others } = options;
  if (source !== undefined) {
    const [other] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
    if (other) throw new UsageError(`a tape brings its own start, so leave ${other} out`);
    const tape = readTape(source, loaded.game, { withoutHashes: true });
    return new Sim(await timelineFromTape(loaded, tape), loaded, tape.ticks);
  }
  if (options.from !== undefined && options.saved !== undefined)
    throw new UsageError('a checkpoint brings its own start, so leave saved out');
  return new Sim(
    options.from === undefined
      ? await startTimeline(loaded, options)
      : await resumeTimeline(loaded, options.from),
    loaded,
  );
}
