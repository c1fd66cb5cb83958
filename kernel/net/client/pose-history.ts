// The poses of the last few confirmed ticks, to be read at any moment between them.
import { SLOT_MASK } from '../../data/limits.js';
import { MOTION, type Poses } from '../../world/store.js';
import type { Entity } from '../../world/world.js';

interface Recorded {
  tick: number;
  ids: Int32Array;
  motion: Float32Array;
}

/** Writes the pose that is `share` of the way from `a` to `b`, with the teleport count of `a`. `out` may be `a`. */
export function mixPoses(
  out: Float32Array,
  at: number,
  a: Float32Array,
  aAt: number,
  b: Float32Array,
  bAt: number,
  share: number,
): void {
  const rest = 1 - share;
  const x = a[aAt] as number;
  const y = a[aAt + 1] as number;
  const z = a[aAt + 2] as number;
  out[at] = x + ((b[bAt] as number) - x) * share;
  out[at + 1] = y + ((b[bAt + 1] as number) - y) * share;
  out[at + 2] = z + ((b[bAt + 2] as number) - z) * share;
  out[at + MOTION.teleports] = a[aAt + MOTION.teleports] as number;
  const ax = a[aAt + 4] as number;
  const ay = a[aAt + 5] as number;
  const az = a[aAt + 6] as number;
  const aw = a[aAt + 7] as number;
  const bx = b[bAt + 4] as number;
  const by = b[bAt + 5] as number;
  const bz = b[bAt + 6] as number;
  const bw = b[bAt + 7] as number;
  const dot = ax * bx + ay * by + az * bz + aw * bw;
  // Quaternions q and -q are one rotation.
  const toward = dot < 0 ? -share : share;
  const qx = ax * rest + bx * toward;
  const qy = ay * rest + by * toward;
  const qz = az * rest + bz * toward;
  const qw = aw * rest + bw * toward;
  const scale = 1 / (Math.sqrt(qx * qx + qy * qy + qz * qz + qw * qw) || 1);
  out[at + 4] = qx * scale;
  out[at + 5] = qy * scale;
  out[at + 6] = qz * scale;
  out[at + 7] = qw * scale;
}

export class PoseHistory {
  /** Consecutive ticks, oldest first. */
  readonly #ticks: Recorded[] = [];
  /** Forgotten ticks, whose arrays are used again. */
  readonly #spares: Recorded[] = [];

  constructor(
    readonly store: Poses,
    readonly maxTicks: number,
  ) {}

  get newest(): number {
    return this.#ticks.at(-1)?.tick ?? -1;
  }

  /** Keeps the store's poses as those of `tick`. */
  record(tick: number): void {
    if (tick <= this.newest) return;
    const { ids, motion, slotsUsed } = this.store;
    this.forgetBefore(tick - this.maxTicks);
    const spare = this.#spares.pop();
    const slots = Math.ceil(slotsUsed * 1.25);
    const recorded =
      spare && spare.ids.length >= slotsUsed
        ? spare
        : { tick, ids: new Int32Array(slots), motion: new Float32Array(slots * MOTION.stride) };
    recorded.tick = tick;
    recorded.ids.set(ids.subarray(0, slotsUsed));
    recorded.ids.fill(0, slotsUsed);
    recorded.motion.set(motion.subarray(0, slotsUsed * MOTION.stride));
    this.#ticks.push(recorded);
  }

  forgetBefore(tick: number): void {
    const ticks = this.#ticks;
    while (ticks.length > 1 && (ticks[0] as Recorded).tick < tick) {
      const oldest = ticks.shift() as Recorded;
      if (this.#spares.length < 2) this.#spares.push(oldest);
    }
  }

  /**
   * Puts these entities' poses at `moment`, in ticks, into the store.
   * One that has been spawned or teleported since then waits at the place where it arrived.
   */
  write(entities: readonly Entity[], moment: number): void {
    const ticks = this.#ticks;
    const { ids, motion } = this.store;
    const since = Math.max(0, Math.min(moment - (ticks[0] as Recorded).tick, ticks.length - 1));
    const before = ticks[Math.floor(since)] as Recorded;
    const after = ticks[Math.ceil(since)] as Recorded;
    const newest = ticks.at(-1) as Recorded;
    for (const entity of entities) {
      const slot = entity & SLOT_MASK;
      const at = slot * MOTION.stride;
      if (ids[slot] !== entity || newest.ids[slot] !== entity) continue;
      if (hasArrived(before, newest, slot))
        mixPoses(motion, at, before.motion, at, after.motion, at, since % 1);
      else {
        const arrival = ticks.find((recorded) => hasArrived(recorded, newest, slot)) as Recorded;
        mixPoses(motion, at, arrival.motion, at, arrival.motion, at, 0);
      }
    }
  }
}

/** Whether the slot's entity has moved without a break from the one tick to the other. */
function hasArrived(recorded: Recorded, newest: Recorded, slot: number): boolean {
  const teleports = slot * MOTION.stride + MOTION.teleports;
  return recorded.ids[slot] === newest.ids[slot] && recorded.motion[teleports] === newest.motion[teleports];
}
