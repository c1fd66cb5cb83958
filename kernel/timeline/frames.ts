// What the page is told after each tick: only what changed since it was last told. Poses travel apart from the rest,
// because the page draws guessed ones.
import type { StateValue } from 'xstate';
import type { ChartState } from '../charts/charts.js';
import { UsageError, unknownName } from '../data/errors.js';
import { POSE_BYTES } from '../data/layout.js';
import { compareSnapshots, listChanges, type TableSnapshot } from '../data/table.js';
import type { Engine } from '../game/engine.js';
import type { Column } from '../world/arrays.js';
import type { BufferHistory } from '../world/buffers/buffers.js';
import type { PagesSnapshot } from '../world/buffers/pages.js';
import type { BufferPatch } from '../world/buffers/patch.js';
import type { EntityAppearance } from '../world/entities.js';
import type { GameEvent } from './events.js';

/** Words in a pose: position, the slot with `TELEPORTED` as its sign bit, rotation. */
export const POSE_WORDS = POSE_BYTES / 4;

export type ColumnName = readonly [component: string, field: string];

/** `start` for a new run, `jump` for a seek or a rewind. Neither is interpolated. */
export type Cut = 'start' | 'jump';

export interface PoseFrame {
  /** How many ticks have run. */
  readonly tick: number;
  /** `count` poses. The page sends it back for reuse. */
  readonly buffer: ArrayBuffer;
  readonly count: number;
  /** The slots that hold another entity than before. 0 is none. */
  readonly owners: readonly (readonly [slot: number, entity: number])[];
  /** A `correction` goes back to a tick that the page has had, and the frames after it replace the earlier ones. */
  readonly cut?: Cut | 'correction';
}

export interface Frame {
  /** How many ticks have run. */
  readonly tick: number;
  /** For each chosen column, `slots` doubles. The page sends it back for reuse. */
  readonly buffer: ArrayBuffer;
  readonly slots: number;
  readonly appearances: readonly (readonly [slot: number, appearance: EntityAppearance | undefined])[];
  readonly charts: readonly (readonly [slot: number, value: StateValue | undefined])[];
  /** For each chosen buffer, what changed. After a `start`, that is all but its zeros. */
  readonly buffers: readonly (BufferPatch | undefined)[];
  readonly events: readonly GameEvent[];
  readonly observed: unknown;
  readonly cut?: Cut;
}

export interface Frames {
  readonly frames: Frame[];
  readonly poses: PoseFrame[];
}

/** All that a tick's frame is made from. It can be published later, or never. */
export interface Capture extends Pick<Frame, 'tick' | 'buffer' | 'slots' | 'events' | 'observed'> {
  readonly appearances: TableSnapshot<EntityAppearance>;
  readonly charts: TableSnapshot<ChartState>;
  readonly buffers: readonly PagesSnapshot[];
}

const MAX_SPARES = 32;

function sameValue(a: StateValue | undefined, b: StateValue | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

export class Publisher {
  readonly #columns: Column[];
  readonly #buffers: readonly BufferHistory[];
  #spares: ArrayBuffer[] = [];
  #owners: TableSnapshot<EntityAppearance> = [];
  #published: Capture | undefined;

  constructor(
    readonly engine: Engine,
    columns: readonly ColumnName[] = [],
    buffers: readonly string[] = [],
  ) {
    const { components } = engine.game;
    this.#columns = columns.map(([component, field]) => {
      if (!components[component])
        throw new UsageError(unknownName('component in columns', component, Object.keys(components)));
      const column = engine.read((world) => world.columns(component)[field]);
      if (!column)
        throw new UsageError(
          unknownName(`field of ${component} in columns`, field, Object.keys(components[component])),
        );
      return column;
    });
    this.#buffers = buffers.map((name) => engine.buffer(name));
    engine.poses.republish();
  }

  recycle(buffers: readonly ArrayBuffer[]): void {
    this.#spares = [...this.#spares, ...buffers.filter(({ byteLength }) => byteLength > 0)].slice(
      -MAX_SPARES,
    );
  }

  #buffer(bytes: number): ArrayBuffer {
    const spare = bytes > 0 ? this.#spares.pop() : undefined;
    return spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(Math.ceil((bytes * 1.25) / 64) * 64);
  }

  /** The poses that have changed since the last call, whichever way the engine has moved in time. */
  poses(cut?: PoseFrame['cut']): PoseFrame {
    const words = this.engine.poses.collectPoses();
    const buffer = this.#buffer(words.byteLength);
    new Int32Array(buffer, 0, words.length).set(words);

    const owners: [number, number][] = [];
    const appearances = this.engine.appearances();
    compareSnapshots(this.#owners, appearances, (slot, was, is) => {
      if (was?.entity !== is?.entity || was?.kind !== is?.kind) owners.push([slot, is?.entity ?? 0]);
    });
    this.#owners = appearances;
    return { tick: this.engine.tick, buffer, count: words.length / POSE_WORDS, owners, ...(cut && { cut }) };
  }

  capture(events: readonly GameEvent[]): Capture {
    const { engine } = this;
    const observed = engine.observe();
    const slots = engine.poses.slotsUsed;
    const buffer = this.#buffer(this.#columns.length * slots * 8);
    for (const [index, column] of this.#columns.entries())
      new Float64Array(buffer, index * slots * 8, slots).set(column.subarray(0, slots));
    return {
      tick: engine.tick,
      buffer,
      slots,
      events,
      observed,
      appearances: engine.appearances(),
      charts: engine.charts(),
      buffers: this.#buffers.map(({ pages }) => pages.save()),
    };
  }

  publish(capture: Capture, cut?: Cut): Frame {
    const appearances = listChanges(this.#published?.appearances, capture.appearances);
    const charts: [number, StateValue | undefined][] = [];
    compareSnapshots(this.#published?.charts, capture.charts, (slot, was, is) => {
      if (was?.entity !== is?.entity || !sameValue(was?.snapshot.value, is?.snapshot.value))
        charts.push([slot, is?.snapshot.value]);
    });
    const buffers = this.#buffers.map(({ patch }, index) =>
      patch(this.#published?.buffers[index], capture.buffers[index]),
    );
    this.#published = capture;
    return { ...capture, appearances, charts, buffers, ...(cut && { cut }) };
  }
}
