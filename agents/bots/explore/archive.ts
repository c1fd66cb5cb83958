// The states that the search can go on from: the best one found for each place and score.
import { distance, type Point, type Status } from '../../../bindings/test-hooks/status.js';
import type { Sim, Snapshot } from '../../../kernel/sim.js';
import { gameOf } from '../playing.js';
import { pick, type Random } from './moves.js';

interface Cell {
  /** Given up when memory is short. The cell stays known, so that it is not taken for new. */
  snapshot: Snapshot | undefined;
  at: Point | undefined;
  tick: number;
  progress: number;
  visits: number;
}

interface Tier {
  readonly score: number;
  readonly cells: Cell[];
}

/** Each score keeps some states, because a later one may be in another level. */
const MIN_TIER_CELLS = 6;
const MAX_SNAPSHOT_BYTES = 256 << 20;
/** A game with no player has no places, so its states are told apart by time. */
const SECONDS_PER_CELL = 2;

export class Archive {
  readonly #cells = new Map<string, Cell>();
  /** By score, rising. Each holds the cells that have a snapshot, oldest first. */
  readonly #tiers: Tier[] = [];
  #held = 0;
  #capacity = Infinity;

  constructor(
    readonly sim: Sim,
    readonly cellSize: number,
    readonly random: Random,
  ) {}

  get size(): number {
    return this.#cells.size;
  }

  /** Keeps the present state if it is new, further on, or reached sooner. */
  offer({ score, progress, player, playing }: Status): void {
    const { sim, cellSize } = this;
    const { tick } = sim;
    const moment = Math.floor(tick / (SECONDS_PER_CELL * gameOf(sim).tickRate));
    const place = player
      ? [player.x, player.y, player.z].map((value) => Math.floor(value / cellSize)).join()
      : '';
    const key = `${score} ${place} ${player && playing ? '' : moment}`;
    const known = this.#cells.get(key);
    if (
      known &&
      (!known.snapshot || progress < known.progress || (progress === known.progress && tick >= known.tick))
    )
      return;
    known?.snapshot?.release();
    const cell = Object.assign(known ?? {}, {
      snapshot: sim.save(),
      at: player,
      tick,
      progress,
      visits: (known?.visits ?? 0) >> 1,
    });
    if (known) return;
    this.#cells.set(key, cell);
    const at = this.#tiers.findLastIndex((tier) => tier.score <= score);
    if (this.#tiers[at]?.score === score) this.#tiers[at].cells.push(cell);
    else this.#tiers.splice(at + 1, 0, { score, cells: [cell] });
    this.#held++;
    const isMeasured = this.#capacity === Infinity && this.#held % 16 === 0;
    if (isMeasured && sim.memory().snapshotBytes > MAX_SNAPSHOT_BYTES) this.#capacity = this.#held;
    if (this.#held > this.#capacity) this.#evict();
  }

  /** Frees one snapshot: the most visited of a random few, preferably of a low score. */
  #evict(): void {
    const drawn = this.#tiers[Math.floor(this.random() ** 2 * this.#tiers.length)] as Tier;
    const tier =
      drawn.cells.length > MIN_TIER_CELLS
        ? drawn
        : this.#tiers.reduce((a, b) => (b.cells.length > a.cells.length ? b : a));
    const cell = Array.from({ length: 8 }, () => pick(tier.cells, this.random)).reduce((a, b) =>
      b.visits > a.visits ? b : a,
    );
    cell.snapshot?.release();
    cell.snapshot = undefined;
    tier.cells.splice(tier.cells.indexOf(cell), 1);
    if (tier.cells.length === 0) this.#tiers.splice(this.#tiers.indexOf(tier), 1);
    this.#held--;
  }

  /** Goes back to one of the states nearest a point: of any score, or of one, so that the most numerous do not always win. */
  revisitNear(point: Point): void {
    let best: { cell?: Cell; gap: number } = { gap: Infinity };
    for (const { cells } of this.random() < 0.7 ? this.#tiers : [pick(this.#tiers, this.random)])
      for (const cell of cells) {
        const gap = cell.at ? distance(cell.at, point) + this.random() * this.cellSize * 2 : Number.MAX_VALUE;
        if (gap < best.gap) best = { cell, gap };
      }
    this.sim.restore(best.cell?.snapshot as Snapshot);
  }

  /** Goes back to a state. High scores, new places and places little tried come up most, and none is ever ruled out. */
  revisit(): void {
    const { random } = this;
    const fromEnd = <T>(list: readonly T[], bias: number) =>
      list[list.length - 1 - Math.floor(random() ** bias * list.length)] as T;
    const { cells } = fromEnd(this.#tiers, random() < 0.6 ? 4 : 1);
    const byProgress = random() < 0.3;
    const cell = Array.from({ length: 6 }, (_, index) => fromEnd(cells, index % 2 ? 3 : 1)).reduce((a, b) =>
      (byProgress && a.progress !== b.progress ? b.progress > a.progress : b.visits < a.visits) ? b : a,
    );
    cell.visits++;
    this.sim.restore(cell.snapshot as Snapshot);
  }
}
