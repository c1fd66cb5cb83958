// Runs one game for a page, in a worker or inline.

import { GameError, UsageError } from '../../kernel/data/errors.js';
import { describe } from '../../kernel/game/game.js';
import type { Action } from '../../kernel/input/actions.js';
import { InputQueue, type StampedChange } from '../../kernel/input/input-queue.js';
import { resumeTimeline, writeCheckpoint } from '../../kernel/tape/checkpoint.js';
import type { Tape } from '../../kernel/tape/format.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import { readTape } from '../../kernel/tape/read.js';
import { recordTape } from '../../kernel/tape/write.js';
import { type ColumnName, type Frame, Publisher } from '../../kernel/timeline/frames.js';
import { type LoadedGame, type StartOptions, startTimeline } from '../../kernel/timeline/start.js';
import type { Mark, Timeline } from '../../kernel/timeline/timeline.js';
import { BaseHost, type Failure, type Opened, toFailure, type Update } from './base-host.js';

export interface OpenOptions extends StartOptions {
  readonly from?: Uint8Array | undefined;
  readonly tape?: unknown;
  readonly columns?: readonly ColumnName[];
}

interface OpenRun {
  readonly loaded: LoadedGame;
  readonly timeline: Timeline;
  readonly publisher: Publisher;
  readonly marks: Map<number, Mark>;
}

export class Host extends BaseHost {
  #open: OpenRun | undefined;
  /** It outlives a restart, because the keys are still held. */
  #queue!: InputQueue;
  #scriptedUntil = 0;
  #marksMade = 0;

  protected get timeline(): Timeline {
    return this.#run.timeline;
  }

  get #run(): OpenRun {
    if (!this.#open) throw new UsageError('no game is running; call restart');
    return this.#open;
  }

  /** Starts a run. The one before it is given up only once the new one stands. */
  async open(options: OpenOptions, onProgress?: (fraction: number) => void): Promise<Opened> {
    let timeline: Timeline | undefined;
    try {
      const loaded = await this.load(onProgress);
      const tape = options.tape === undefined ? undefined : readTape(options.tape, loaded.game);
      // Live play keeps only its start. The first seek raises the budget.
      const history = { keep: 'keyframes', ...(!tape && { budgetBytes: 0 }) } as const;
      if (options.from) timeline = await resumeTimeline(loaded, options.from, history);
      else if (tape) timeline = await timelineFromTape(loaded, tape, history);
      else timeline = await startTimeline(loaded, options, history);
      const publisher = new Publisher(timeline.engine, options.columns);
      const frames = [publisher.publish(timeline.events.take(), 'start')];
      this.dispose();
      this.#open = { loaded, timeline, publisher, marks: new Map() };
      this.#queue ??= new InputQueue(loaded.game.codec);
      this.#queue.rebase();
      this.#scriptedUntil = tape?.ticks ?? 0;
      return {
        frames,
        scriptedUntil: this.#scriptedUntil,
        busyMs: 0,
        game: describe(loaded.game),
        start: timeline.engine.start,
      };
    } catch (error) {
      timeline?.engine.dispose();
      if (!(error instanceof GameError)) throw error;
      return {
        frames: [],
        scriptedUntil: this.#scriptedUntil,
        busyMs: 0,
        failure: toFailure(error.message, error),
      };
    }
  }

  #update(work: (run: OpenRun, frames: Frame[]) => void): Update {
    const frames: Frame[] = [];
    const began = performance.now();
    let failure: Failure | undefined;
    try {
      work(this.#run, frames);
    } catch (error) {
      if (!(error instanceof GameError)) throw error;
      failure = toFailure(error.message, error, this.tape());
    }
    return {
      frames,
      scriptedUntil: this.#scriptedUntil,
      busyMs: performance.now() - began,
      ...(failure && { failure }),
    };
  }

  /** Runs up to `target`, with one frame for each tick. */
  advance(target: number, changes: readonly StampedChange[], spares: readonly ArrayBuffer[]): Update {
    return this.#update(({ timeline, publisher }, frames) => {
      publisher.recycle(spares);
      this.#queue.push(changes);
      for (let { tick } = timeline; tick < target; tick++) {
        const { inputs, actions } = this.#queue.take(tick);
        if (tick >= this.#scriptedUntil) {
          // Whoever has no device here lets go of what a tape or a checkpoint held.
          const live = new Map(inputs);
          for (const player of new Set([...timeline.log.at(tick).inputs.keys(), ...live.keys()]))
            timeline.set(tick, player, live.get(player) ?? timeline.log.neutral);
          if (actions.length > 0) timeline.setActions(tick, [...timeline.log.at(tick).actions, ...actions]);
        }
        timeline.advanceTo(tick + 1);
        frames.push(publisher.publish(timeline.events.take()));
      }
    });
  }

  #jump(move: (run: OpenRun) => void): Update {
    return this.#update((run, frames) => {
      move(run);
      run.timeline.events.take();
      this.#queue.rebase();
      frames.push(run.publisher.publish([], 'jump'));
    });
  }

  /** Goes to any tick of the tape or of the run so far. */
  seek(tick: number): Update {
    return this.#jump(({ timeline }) => {
      this.#scriptedUntil = Math.max(this.#scriptedUntil, timeline.tick);
      timeline.keyframes.setBudget();
      timeline.advanceTo(Math.min(tick, this.#scriptedUntil));
    });
  }

  /** From the present tick on, the devices play. */
  takeOver(): Update {
    return this.#update(({ timeline }) => {
      timeline.dropFuture();
      this.#scriptedUntil = 0;
    });
  }

  mark(): { id: number; tick: number } {
    const { timeline, marks } = this.#run;
    marks.set(++this.#marksMade, timeline.mark());
    return { id: this.#marksMade, tick: timeline.tick };
  }

  rewind(id: number): Update {
    return this.#jump(({ timeline, marks }) => {
      const mark = marks.get(id);
      if (!mark) throw new UsageError('this mark was released, or made before the last restart');
      timeline.rewind(mark);
      timeline.dropFuture();
      this.#scriptedUntil = 0;
    });
  }

  release(id: number): void {
    const mark = this.#open?.marks.get(id);
    if (mark && this.#open?.marks.delete(id)) this.#open.timeline.engine.release(mark.snapshot);
  }

  checkpoint(): Uint8Array {
    return writeCheckpoint(this.timeline, this.#run.loaded);
  }

  tape(): Tape {
    return recordTape(this.timeline, this.#run.loaded.build);
  }

  /** Every tick that `seek` can reach, those ahead too. It has no hashes. */
  script(): Tape {
    const { timeline, loaded } = this.#run;
    const { hashes: _, ...tape } = recordTape(
      timeline,
      loaded.build,
      Math.max(this.#scriptedUntil, timeline.tick + (timeline.engine.failure ? 1 : 0)),
    );
    return tape;
  }

  preview(actions: readonly Action[]): unknown {
    return this.timeline.engine.preview(actions);
  }

  dispose(): void {
    this.#open?.timeline.engine.dispose();
    this.#open = undefined;
  }
}
