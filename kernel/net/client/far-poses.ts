// Where a culling client draws what it does not predict: confirmed ticks, played back at an even pace however unevenly
// they arrive. An entity that crosses the border changes from one time to the other, and is eased over the gap.
import { SLOT_MASK } from '../../data/limits.js';
import type { Culler } from '../../timeline/culler.js';
import { POSE_WORDS } from '../../timeline/frames.js';
import { MOTION, type Poses } from '../../world/store.js';
import type { Entity } from '../../world/world.js';
import { mixPoses, PoseHistory } from './pose-history.js';

/** Each tick, the playback makes up this share of the lag that it has not needed. */
const CATCH_UP = 0.01;
/** A crossing lasts this many times the lag, so the entity keeps to between half and one and a half times its speed. */
const CROSSING_LAGS = 2;

interface Crossing {
  /** The drawn pose less the true one, at `from`. */
  readonly gap: Float32Array;
  readonly from: number;
  readonly ticks: number;
}

export class FarPoses {
  readonly #store: Poses;
  readonly #history: PoseHistory;
  /** By slot: the pose that was last drawn, and whose it was. */
  readonly #drawn: Float32Array;
  readonly #owners: Int32Array;
  /** By slot: the entity, if it is far. */
  readonly #isFar: Int32Array;
  readonly #crossings = new Map<Entity, Crossing>();
  #far: readonly Entity[] = [];
  #kept = new Float32Array(0);
  /** In ticks, from the present back to the moment that far entities are drawn at. */
  #lag = 0;
  #present: number;

  constructor(readonly culler: Culler) {
    const { engine } = culler;
    this.#store = engine.poses;
    this.#history = new PoseHistory(this.#store, engine.game.tickRate);
    this.#drawn = new Float32Array(this.#store.motion.length);
    this.#owners = new Int32Array(this.#store.capacity);
    this.#isFar = new Int32Array(this.#store.capacity);
    this.#present = engine.tick;
    this.#history.record(engine.tick);
    culler.onConfirmed = () => this.#history.record(engine.tick);
  }

  /** Runs `read` with the poses to draw in place of the true ones. After a cut, nothing is eased. */
  lend<T>(read: () => T, isCut = false): T {
    const { motion, ids, slotsUsed } = this.#store;
    const { tick } = this.culler.engine;
    const poses = motion.subarray(0, slotsUsed * MOTION.stride);
    if (this.#kept.length < poses.length) this.#kept = new Float32Array(poses.length * 2);
    this.#kept.set(poses);

    this.#keepTime(tick);
    this.#history.write(this.culler.far, tick - this.#lag);
    if (this.#far !== this.culler.far) this.#moveBorder(tick);
    if (isCut) this.#crossings.clear();
    this.#ease(tick);
    this.#drawn.set(poses);
    this.#owners.set(ids.subarray(0, slotsUsed));

    this.#store.republish();
    const result = read();
    poses.set(this.#kept.subarray(0, poses.length));
    return result;
  }

  /** Keeps the lag near its recent peak, so that the playback seldom runs out of confirmed ticks. */
  #keepTime(tick: number): void {
    if (tick <= this.#present) return;
    const needed = Math.max(0, tick - this.#history.newest);
    const spare = Math.max(0, this.#lag - needed) * Math.exp(Math.log(1 - CATCH_UP) * (tick - this.#present));
    this.#lag = needed + spare;
    this.#present = tick;
    this.#history.forgetBefore(tick - this.#lag - 2);
  }

  #moveBorder(tick: number): void {
    const isFar = this.#isFar;
    const { far } = this.culler;
    for (const entity of far) {
      if (isFar[entity & SLOT_MASK] !== entity) this.#cross(entity, tick);
      isFar[entity & SLOT_MASK] = 0;
    }
    for (const entity of this.#far) {
      if (isFar[entity & SLOT_MASK] === entity) this.#cross(entity, tick);
      isFar[entity & SLOT_MASK] = 0;
    }
    for (const entity of far) isFar[entity & SLOT_MASK] = entity;
    this.#far = far;
  }

  #cross(entity: Entity, tick: number): void {
    const { motion } = this.#store;
    const slot = entity & SLOT_MASK;
    const at = slot * MOTION.stride;
    this.#crossings.delete(entity);
    if (!this.#store.alive(entity) || this.#owners[slot] !== entity) return;
    const gap = new Float32Array(POSE_WORDS);
    // The drawn pose, with the sign of its rotation that lies nearer to the true one.
    mixPoses(gap, 0, motion, at, this.#drawn, at, 1);
    if (gap[MOTION.teleports] !== this.#drawn[at + MOTION.teleports]) return;
    for (let word = 0; word < POSE_WORDS; word++)
      if (word !== MOTION.teleports) gap[word] = (gap[word] as number) - (motion[at + word] as number);
    this.#crossings.set(entity, { gap, from: tick, ticks: CROSSING_LAGS * Math.max(1, this.#lag) });
  }

  #ease(tick: number): void {
    const { motion } = this.#store;
    const shifted = new Float32Array(POSE_WORDS);
    for (const [entity, { gap, from, ticks }] of this.#crossings) {
      const at = (entity & SLOT_MASK) * MOTION.stride;
      const left = 1 - (tick - from) / ticks;
      const teleported = motion[at + MOTION.teleports] !== gap[MOTION.teleports];
      if (left <= 0 || teleported || !this.#store.alive(entity)) {
        this.#crossings.delete(entity);
        continue;
      }
      for (let word = 0; word < POSE_WORDS; word++)
        shifted[word] = (motion[at + word] as number) + (gap[word] as number);
      mixPoses(motion, at, motion, at, shifted, 0, left);
    }
  }
}
