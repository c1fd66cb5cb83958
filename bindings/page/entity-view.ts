import type { StateValue } from 'xstate';
import { UsageError } from '../../kernel/data/errors.js';
import { SLOT_MASK } from '../../kernel/data/limits.js';
import { POSE_WORDS } from '../../kernel/timeline/frames.js';
import type { EntityAppearance } from '../../kernel/world/entities.js';
import type { Mirror } from './mirror.js';

interface XYZ {
  x: number;
  y: number;
  z: number;
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  if (a instanceof Float32Array || a instanceof Uint32Array)
    return (
      a.length === (b as Float32Array).length &&
      a.every((value, index) => value === (b as Float32Array)[index])
    );
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => same(value, (b as Record<string, unknown>)[key]))
  );
}

function shortestTurn(from: number, to: number): number {
  const turn = to - from;
  return turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
}

/** Whether a chart's value is, or lies within, a dotted state such as `alert.chasing`. */
export function inState(value: StateValue | undefined, state: string): boolean {
  let rest = value;
  for (const key of state.split('.')) {
    if (typeof rest === 'string' ? rest !== key : !rest || !Object.hasOwn(rest, key)) return false;
    rest = typeof rest === 'string' ? undefined : rest?.[key];
  }
  return true;
}

/** An entity as it is at the moment on screen. */
export class EntityView implements EntityAppearance {
  readonly entity: number;
  readonly kind: string;
  readonly bodyType: EntityAppearance['bodyType'];
  readonly shapes: EntityAppearance['shapes'];
  /** The `view` data that it was spawned with. */
  readonly view: NonNullable<EntityAppearance['view']>;
  readonly slot: number;
  readonly #mirror: Mirror;

  /** @internal */
  constructor(mirror: Mirror, appearance: EntityAppearance) {
    this.#mirror = mirror;
    this.entity = appearance.entity;
    this.kind = appearance.kind;
    this.bodyType = appearance.bodyType;
    this.shapes = appearance.shapes;
    this.view = appearance.view ?? {};
    this.slot = appearance.entity & SLOT_MASK;
  }

  /** @internal */
  looksLike({ entity, kind, bodyType, shapes, view = {} }: EntityAppearance): boolean {
    return (
      entity === this.entity &&
      kind === this.kind &&
      bodyType === this.bodyType &&
      same(shapes, this.shapes) &&
      same(view, this.view)
    );
  }

  #between(word: number, sign = 1): number {
    const { previous, current } = this.#mirror.poses;
    const from = previous[this.slot * POSE_WORDS + word] as number;
    return from + (sign * (current[this.slot * POSE_WORDS + word] as number) - from) * this.#mirror.alpha;
  }

  /** Writes into `target`, such as a three.js vector, and returns it. */
  position<Target extends XYZ = XYZ>(target = {} as Target): Target {
    target.x = this.#between(0);
    target.y = this.#between(1);
    target.z = this.#between(2);
    return target;
  }

  rotation<Target extends XYZ & { w: number } = XYZ & { w: number }>(target = {} as Target): Target {
    const { previous, current } = this.#mirror.poses;
    let dot = 0;
    for (let at = this.slot * POSE_WORDS + 4, end = at + 4; at < end; at++)
      dot += (previous[at] as number) * (current[at] as number);
    const sign = dot < 0 ? -1 : 1;
    const x = this.#between(4, sign);
    const y = this.#between(5, sign);
    const z = this.#between(6, sign);
    const w = this.#between(7, sign);
    const length = Math.sqrt(x * x + y * y + z * z + w * w) || 1;
    target.x = x / length;
    target.y = y / length;
    target.z = z / length;
    target.w = w / length;
    return target;
  }

  /** Units per second, over the tick on screen. */
  velocity<Target extends XYZ = XYZ>(target = {} as Target): Target {
    const { previous, current } = this.#mirror.poses;
    const { game } = this.#mirror;
    const at = this.slot * POSE_WORDS;
    target.x = ((current[at] as number) - (previous[at] as number)) * game.tickRate;
    target.y = ((current[at + 1] as number) - (previous[at + 1] as number)) * game.tickRate;
    target.z = ((current[at + 2] as number) - (previous[at + 2] as number)) * game.tickRate;
    return target;
  }

  /** A column chosen in `start`, such as `'unit.hp'`. Floats and angles are interpolated. 0 without the component. */
  get(name: string): number {
    const column = this.#mirror.columns.get(name);
    if (!column)
      throw new UsageError(`the page does not get "${name}"; add it to start({ columns: ['${name}'] })`);
    const from = column.previous[this.slot] as number;
    const to = column.current[this.slot] as number;
    const { columnAlpha } = this.#mirror;
    if (from === to) return to;
    if (column.type === 'angle') return to - shortestTurn(from, to) * (1 - columnAlpha);
    return column.type?.startsWith('f') ? from + (to - from) * columnAlpha : to;
  }

  /** Its chart's state value. */
  get chart(): StateValue | undefined {
    return this.#mirror.charts[this.slot]?.value;
  }

  /** How long the chart has had this value, for an animation's clock. */
  get chartSeconds(): number {
    const { charts, time, game } = this.#mirror;
    return Math.max(0, time - (charts[this.slot]?.sinceTick ?? time)) / game.tickRate;
  }

  matches(state: string): boolean {
    return inState(this.chart, state);
  }
}
