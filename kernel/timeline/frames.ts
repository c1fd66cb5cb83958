// What the page is told after each tick: only what changed since it was last told.
import type { StateValue } from 'xstate';
import type { ChartState } from '../charts/charts.js';
import { UsageError, unknownName } from '../data/errors.js';
import { compareSnapshots, type TableSnapshot } from '../data/table.js';
import type { Engine } from '../game/engine.js';
import type { Column } from '../world/components.js';
import type { EntityAppearance } from '../world/entities.js';
import type { GameEvent } from './events.js';

/** Words in a pose: position, the slot with `TELEPORTED` as its sign bit, rotation. */
export const POSE_WORDS = 8;

export type ColumnName = readonly [component: string, field: string];

export interface Frame {
  /** How many ticks have run. */
  readonly tick: number;
  /** `poses` poses, then for each chosen column `slots` doubles. The page sends it back for reuse. */
  readonly buffer: ArrayBuffer;
  readonly poses: number;
  readonly slots: number;
  readonly appearances: readonly (readonly [slot: number, appearance: EntityAppearance | undefined])[];
  readonly charts: readonly (readonly [slot: number, value: StateValue | undefined])[];
  readonly events: readonly GameEvent[];
  readonly observed: unknown;
  /** `start` for a new run, `jump` for a seek or a rewind. Neither is interpolated. */
  readonly cut?: 'start' | 'jump';
}

const MAX_SPARES = 32;

function sameValue(a: StateValue | undefined, b: StateValue | undefined): boolean {
  return (
    a === b || (typeof a === 'object' && typeof b === 'object' && JSON.stringify(a) === JSON.stringify(b))
  );
}

export class Publisher {
  readonly #columns: Column[];
  #spares: ArrayBuffer[] = [];
  #appearances: TableSnapshot<EntityAppearance> = [];
  #charts: TableSnapshot<ChartState> = [];

  constructor(
    readonly engine: Engine,
    columns: readonly ColumnName[] = [],
  ) {
    const { components } = engine.game;
    this.#columns = columns.map(([component, field]) => {
      if (!components[component])
        throw new UsageError(unknownName('component in columns', component, Object.keys(components)));
      const column = engine.scene.components.columns(component)[field];
      if (!column)
        throw new UsageError(
          unknownName(`field of ${component} in columns`, field, Object.keys(components[component])),
        );
      return column;
    });
    engine.scene.store.core.republish();
  }

  recycle(buffers: readonly ArrayBuffer[]): void {
    this.#spares = [...this.#spares, ...buffers].slice(-MAX_SPARES);
  }

  publish(events: readonly GameEvent[], cut?: Frame['cut']): Frame {
    const { engine } = this;
    const { store } = engine.scene;
    const observed = engine.observe();
    const poses = store.core.collectPoses();
    const slots = store.slotsUsed;
    const poseBytes = poses * POSE_WORDS * 4;
    const bytes = poseBytes + this.#columns.length * slots * 8;
    const spare = this.#spares.pop();
    const buffer =
      spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(Math.ceil((bytes * 1.25) / 64) * 64);
    new Int32Array(buffer, 0, poses * POSE_WORDS).set(store.results.subarray(0, poses * POSE_WORDS));
    for (const [index, column] of this.#columns.entries())
      new Float64Array(buffer, poseBytes + index * slots * 8, slots).set(column.subarray(0, slots));

    const appearances: [number, EntityAppearance | undefined][] = [];
    const charts: [number, StateValue | undefined][] = [];
    const [nextAppearances, nextCharts] = [
      engine.scene.entities.appearances.save(),
      engine.scene.charts.states.save(),
    ];
    compareSnapshots(this.#appearances, nextAppearances, (slot, _, appearance) =>
      appearances.push([slot, appearance]),
    );
    compareSnapshots(this.#charts, nextCharts, (slot, was, is) => {
      if (was?.entity !== is?.entity || !sameValue(was?.snapshot.value, is?.snapshot.value))
        charts.push([slot, is?.snapshot.value]);
    });
    [this.#appearances, this.#charts] = [nextAppearances, nextCharts];
    return {
      tick: engine.tick,
      buffer,
      poses,
      slots,
      appearances,
      charts,
      events,
      observed,
      ...(cut && { cut }),
    };
  }
}
