import type { StateValue } from 'xstate';
import type { Tree } from '../../kernel/data/data.js';
import { SLOT_MASK } from '../../kernel/data/limits.js';
import type { Entity } from '../../kernel/world/world.js';
import type { Run } from '../page/run.js';

const MAX_TRANSITIONS = 8;

export const stateName = (value: StateValue | undefined): string =>
  typeof value === 'object'
    ? Object.entries(value)
        .map(([key, inner]) => `${key}.${stateName(inner)}`)
        .join(' & ')
    : String(value);

interface Seen {
  readonly entity: Entity;
  value: StateValue;
  /** `after` is the tick that was on screen before `tick`. */
  transitions: { after: number; tick: number; text: string }[];
}

/** The recent transitions of every chart, as they come on screen. */
export class ChartHistory {
  /** By slot. */
  readonly #seen: (Seen | undefined)[] = [];
  #tick = 0;

  constructor(readonly run: Run) {
    run.subscribe(() => this.#note());
  }

  #note(): void {
    const { tick, charts, views } = this.run.mirror;
    const after = this.#tick;
    const wentBack = tick <= after;
    this.#tick = tick;
    charts.forEach((chart, slot) => {
      const entity = views[slot]?.entity ?? 0;
      const seen = this.#seen[slot];
      if (!chart) return;
      if (seen?.entity !== entity) {
        this.#seen[slot] = { entity, value: chart.value, transitions: [] };
        return;
      }
      if (wentBack) seen.transitions = seen.transitions.filter((transition) => transition.tick <= tick);
      else if (seen.value !== chart.value && stateName(seen.value) !== stateName(chart.value)) {
        const text = `${stateName(seen.value)} → ${stateName(chart.value)}`;
        seen.transitions = [...seen.transitions.slice(1 - MAX_TRANSITIONS), { after, tick, text }];
      }
      seen.value = chart.value;
    });
  }

  /** A jump in time shows only the states at its two ends. */
  of(entity: Entity): Tree | string {
    const seen = this.#seen[entity & SLOT_MASK];
    if (seen?.entity !== entity || seen.transitions.length === 0) return 'none in the ticks that were shown';
    return Object.fromEntries(
      seen.transitions.map(({ after, tick, text }) => [
        tick === after + 1 ? `tick ${tick}` : `ticks ${after} to ${tick}, skipped`,
        text,
      ]),
    );
  }
}
