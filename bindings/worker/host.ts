// Runs one game for a page, in a worker or inline.

import { GameError, UsageError } from '../../kernel/data/errors.js';
import { describe } from '../../kernel/game/game.js';
import type { Action } from '../../kernel/input/actions.js';
import { type InputChange, InputQueue, type StampedChange } from '../../kernel/input/input-queue.js';
import type { TickEntry } from '../../kernel/input/log.js';
import type { CheckpointOptions } from '../../kernel/tape/checkpoint.js';
import type { Tape } from '../../kernel/tape/format.js';
import { recordTape } from '../../kernel/tape/write.js';
import type { ColumnName } from '../../kernel/timeline/frames.js';
import { LocalPlay } from '../../kernel/timeline/local-play.js';
import {
  type LoadedGame,
  requireSaves,
  startTimeline,
  type TimelineStart,
} from '../../kernel/timeline/start.js';
import type { Mark, Timeline } from '../../kernel/timeline/timeline.js';
import { BaseHost, type Failure, type Opened, toFailure, type Update } from './base-host.js';

export interface OpenOptions extends TimelineStart {
  readonly from?: Uint8Array | undefined;
  readonly tape?: unknown;
  readonly columns?: readonly ColumnName[];
  readonly buffers?: readonly string[];
}

interface OpenRun {
  readonly loaded: LoadedGame;
  readonly play: LocalPlay;
  readonly marks: Map<number, Mark>;
}

const stored = () => import('./stored.js');

export class LocalHost extends BaseHost {
  #open: OpenRun | undefined;
  #queue: InputQueue | undefined;
  #marksMade = 0;

  protected get timeline(): Timeline {
    return this.#run.play.settled();
  }

  get #run(): OpenRun {
    if (!this.#open) throw new UsageError('no game is running; call restart');
    return this.#open;
  }

  /** Starts a run. The previous run is disposed of only once the new one has started. */
  async open(options: OpenOptions, onProgress?: (fraction: number) => void): Promise<Opened> {
    let timeline: Timeline | undefined;
    try {
      const loaded = await this.load(onProgress);
      const tape =
        options.tape === undefined ? undefined : (await stored()).readTape(options.tape, loaded.game);
      // Live play keeps only its start. The first seek raises the budget.
      const history = { keep: 'keyframes', ...(!tape && { budgetBytes: 0 }) } as const;
      if (options.from) timeline = await (await stored()).resumeTimeline(loaded, options.from, history);
      else if (tape) timeline = await (await stored()).timelineFromTape(loaded, tape, history);
      else timeline = await startTimeline(loaded, options, history);
      this.#queue ??= new InputQueue(loaded.game.codec);
      const play = new LocalPlay(timeline, this.#queue, options.columns, options.buffers);
      this.dispose();
      this.#open = { loaded, play, marks: new Map() };
      this.#queue.rebase();
      play.scriptedUntil = tape?.ticks ?? 0;
      return { ...this.#update(() => {}), game: describe(loaded.game), start: timeline.engine.start };
    } catch (error) {
      timeline?.engine.dispose();
      if (!(error instanceof GameError)) throw error;
      return { frames: [], poses: [], scriptedUntil: 0, failure: toFailure(error.message, error) };
    }
  }

  #update(work: (play: LocalPlay) => void): Update {
    const { play } = this.#run;
    const { counts } = play.timeline;
    const stepsBefore = counts.steps;
    const began = performance.now();
    let failure: Failure | undefined;
    try {
      work(play);
    } catch (error) {
      if (!(error instanceof GameError)) throw error;
      failure = toFailure(error.message, error, play.timeline.firstTick === 0 ? this.tape() : undefined);
    }
    const steps = counts.steps - stepsBefore;
    return {
      ...play.take(),
      scriptedUntil: play.scriptedUntil,
      stepMs: steps > 0 ? (performance.now() - began) / steps : undefined,
      ...(failure && { failure }),
    };
  }

  /** Runs up to `target`, with one frame for each tick, and guesses the poses from there to `horizon`. */
  advance(
    target: number,
    changes: readonly StampedChange[],
    spares: readonly ArrayBuffer[],
    horizon?: number,
  ): Update {
    return this.#update((play) => {
      play.publisher.recycle(spares);
      play.advance(target, changes, horizon);
    });
  }

  /** Corrects the guessed poses for changes that the next advance will bring. */
  guess(changes: readonly StampedChange[]): Update {
    return { ...this.#update((play) => play.guess(changes)), urgent: true };
  }

  /** Changes for the next tick. */
  queue(changes: readonly InputChange[]): void {
    this.#queue?.push(changes.map((change) => ({ ...change, tick: 0 })));
  }

  /** Goes to any tick of the tape or of the run so far. */
  seek(tick: number): Update {
    return this.#update((play) =>
      play.jump((timeline) => {
        play.scriptedUntil = Math.max(play.scriptedUntil, timeline.tick);
        timeline.keyframes.setBudget();
        timeline.advanceTo(Math.max(timeline.firstTick, Math.min(tick, play.scriptedUntil)));
      }),
    );
  }

  /** From the present tick on, the devices play. */
  takeOver(): Update {
    return this.#update((play) => {
      play.scriptedUntil = 0;
      play.settled();
    });
  }

  mark(): { id: number; tick: number } {
    const { timeline } = this;
    this.#run.marks.set(++this.#marksMade, timeline.mark());
    return { id: this.#marksMade, tick: timeline.tick };
  }

  rewind(id: number): Update {
    const mark = this.#run.marks.get(id);
    if (!mark) throw new UsageError('this mark was released, or made before the last restart');
    return this.#update((play) =>
      play.jump((timeline) => {
        timeline.rewind(mark);
        timeline.dropFuture();
        play.scriptedUntil = 0;
      }),
    );
  }

  release(id: number): void {
    const mark = this.#open?.marks.get(id);
    if (mark && this.#open?.marks.delete(id)) this.#open.play.timeline.engine.release(mark.snapshot);
  }

  async checkpoint(options?: CheckpointOptions): Promise<Uint8Array> {
    const { writeCheckpoint } = await stored();
    return writeCheckpoint(this.timeline, this.#run.loaded, options);
  }

  saveGame(): Uint8Array {
    return requireSaves(this.#run.loaded).saveGame(this.timeline.engine);
  }

  tape(): Tape {
    return recordTape(this.timeline, this.#run.loaded.build);
  }

  /** Every tick that `seek` can reach, those ahead too. It has no hashes. */
  script(): Tape {
    const { timeline } = this;
    const { play, loaded } = this.#run;
    const { hashes: _, ...tape } = recordTape(
      timeline,
      loaded.build,
      Math.max(play.scriptedUntil, timeline.tick + (timeline.engine.failure ? 1 : 0)),
    );
    return tape;
  }

  logSince(tick: number): TickEntry[] {
    const { log, finalTick } = this.timeline;
    return Array.from({ length: finalTick - tick }, (_, index) => log.at(tick + index));
  }

  preview(actions: readonly Action[]): unknown {
    return this.timeline.engine.preview(actions);
  }

  dispose(): void {
    this.#open?.play.timeline.engine.dispose();
    this.#open = undefined;
  }
}
