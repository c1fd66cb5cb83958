import { dequal } from 'dequal';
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

interface XYZW extends XYZ {
  w: number;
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
      dequal(shapes, this.shapes) &&
      dequal(view, this.view)
    );
  }

  #previous(word: number): number {
    return this.#mirror.poses.previous[this.slot * POSE_WORDS + word] as number;
  }

  #current(word: number): number {
    return this.#mirror.poses.current[this.slot * POSE_WORDS + word] as number;
  }

  #between(word: number, sign = 1): number {
    const from = this.#previous(word);
    return from + (sign * this.#current(word) - from) * this.#mirror.alpha;
  }

  #speed(word: number): number {
    return (this.#current(word) - this.#previous(word)) * this.#mirror.game.tickRate;
  }

  /** Writes into `target`, such as a three.js vector, and returns it. */
  position<Target extends XYZ = XYZ>(target = {} as Target): Target {
    target.x = this.#between(0);
    target.y = this.#between(1);
    target.z = this.#between(2);
    return target;
  }

  rotation<Target extends XYZW = XYZW>(target = {} as Target): Target {
    let dot = 0;
    for (let word = 4; word < 8; word++) dot += this.#previous(word) * this.#current(word);
    // A quaternion and its negative are the same rotation. The nearer of the two gives the short way round.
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

  /** @internal Gives a three.js object this pose. */
  place(object: { position: XYZ; quaternion: XYZW }): void {
    this.position(object.position);
    this.rotation(object.quaternion);
  }

  /** Units per second, over the tick on screen. */
  velocity<Target extends XYZ = XYZ>(target = {} as Target): Target {
    target.x = this.#speed(0);
    target.y = this.#speed(1);
    target.z = this.#speed(2);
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
