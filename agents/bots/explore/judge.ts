// Says, tick by tick, whether a run has reached something worth reporting.
import { type Point, type Status, statusOf } from '../../../bindings/test-hooks/status.js';
import { GameError, UsageError } from '../../../kernel/data/errors.js';
import type { Sim } from '../../../kernel/sim.js';
import type { Expectation } from '../../../kernel/tape/expect.js';
import { isClear, type LevelBounds } from '../level.js';
import { type Move, makeMove, type Playing } from '../playing.js';

export type FindingKind = 'win' | 'crash' | 'fall' | 'hole' | 'invariant' | 'stuck' | 'no-win';

export interface Sighting {
  readonly kind: FindingKind;
  /** Two sightings with one id are the same finding. */
  readonly id: string;
  readonly message: string;
  readonly at: Point | undefined;
  /** What its tape should claim at its end. */
  readonly expect?: Expectation;
  readonly stack?: string | undefined;
}

const FALL_DEPTH = 20;
const HOLE_DEPTH = 2;
const AXES = ['x', 'y', 'z'] as const;
export const IS_WON = { path: 'won', op: '==', value: true } as const;

export const formatPoint = (point: Point): string =>
  `(${AXES.map((axis) => Math.round(point[axis] * 10) / 10).join(', ')})`;

const invariantId = (name: string) => `invariant ${name}`;

export class Judge {
  /** After the last tick that ran to its end. */
  status: Status;
  /** How many ticks it has run in all. */
  ticks = 0;
  #invariants: [string, NonNullable<Playing['invariants']>[string]][] = [];
  readonly #bounds: NonNullable<Playing['bounds']>;

  constructor(
    readonly sim: Sim,
    readonly playing: Playing,
    level: LevelBounds,
  ) {
    this.status = statusOf(sim.observe());
    this.watchInvariants(() => true);
    this.#bounds = playing.bounds ?? {
      min: [-Infinity, level.min.y - FALL_DEPTH, -Infinity],
      max: [Infinity, Infinity, Infinity],
    };
  }

  /** The round is lost, or the game has called `world.end`. Nothing that follows counts. */
  get hasEnded(): boolean {
    return this.status.lost || this.sim.ending !== undefined;
  }

  /** Chooses invariants by their sighting's id. One that is known to break must not hide what lies beyond it. */
  watchInvariants(isWatched: (id: string) => boolean): void {
    this.#invariants = Object.entries(this.playing.invariants ?? {}).filter(([name]) =>
      isWatched(invariantId(name)),
    );
  }

  /** Runs one tick. After a crash, restore a snapshot. */
  step(move: Move): Sighting | undefined {
    this.ticks++;
    try {
      makeMove(this.sim, move);
      return this.inspect();
    } catch (error) {
      if (!(error instanceof GameError)) throw error;
      const id = `crash ${error.message.replace(/-?[\d.]+/g, '#')}`;
      return { kind: 'crash', id, message: error.message, at: this.status.player, stack: error.stack };
    }
  }

  /** Judges the present state. */
  inspect(): Sighting | undefined {
    this.status = statusOf(this.sim.observe());
    const { player: at, won } = this.status;
    const name = this.#brokenInvariant();
    if (name !== undefined)
      return { kind: 'invariant', id: invariantId(name), message: `the invariant "${name}" is broken`, at };
    if (won) return { kind: 'win', id: 'win', message: 'the game can be won', at, expect: IS_WON };
    return at && (this.#hole(at) ?? (this.hasEnded ? undefined : this.#fall(at)));
  }

  #brokenInvariant(): string | undefined {
    if (this.#invariants.length === 0) return undefined;
    const verdicts = this.sim.read((world) => this.#invariants.map(([, holds]) => holds(world)));
    const index = verdicts.findIndex((verdict) => verdict !== true);
    const name = this.#invariants[index]?.[0];
    if (index >= 0 && verdicts[index] !== false)
      throw new UsageError(`the invariant "${name}" must return true or false`);
    return name;
  }

  #hole(at: Point): Sighting | undefined {
    const within = (value: number, [from, to]: readonly [number, number]) => value >= from && value <= to;
    const { floors = [] } = this.playing;
    const index = floors.findIndex(
      ({ x, y, z }) => at.y < y - HOLE_DEPTH && within(at.x, x) && within(at.z, z),
    );
    const floor = floors[index];
    // One who left over the edge and drifted back under the floor has found no hole.
    if (!floor || !isClear(this.sim, at, floor.y - at.y + 0.1)) return undefined;
    const expect = { path: 'player.y', op: '>=', value: floor.y - HOLE_DEPTH } as const;
    return {
      kind: 'hole',
      id: `hole ${index}`,
      message: `the player fell through the floor at ${formatPoint({ ...at, y: floor.y })}`,
      at,
      expect,
    };
  }

  #fall(at: Point): Sighting | undefined {
    const { min, max } = this.#bounds;
    for (const [index, axis] of AXES.entries()) {
      const low = min[index] ?? -Infinity;
      const high = max[index] ?? Infinity;
      if (at[axis] >= low && at[axis] <= high) continue;
      const path = `player.${axis}`;
      const expect: Expectation =
        at[axis] < low ? { path, op: '>=', value: low } : { path, op: '<=', value: high };
      return {
        kind: 'fall',
        id: `fall ${axis} ${expect.op}`,
        message: `the player left the world at ${formatPoint(at)}, and the game went on`,
        at,
        expect,
      };
    }
    return undefined;
  }
}
