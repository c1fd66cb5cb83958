// Hides a rollback's jump: what was drawn in the wrong place is eased to the right one. The simulation never sees this.

import { SLOT_MASK } from '../../data/limits.js';
import type { Engine } from '../../game/engine.js';
import { POSE_WORDS, type PoseFrame } from '../../timeline/frames.js';

const HALF_LIFE_SECONDS = 0.06;
/** In world units, and in a quaternion's parts. */
const NEGLIGIBLE = 1e-3;
const TELEPORTED = 1 << 31;
const TAG = 3;
const ROTATION = 4;

/** The drawn pose less the true one. */
interface Offset {
  readonly entity: number;
  readonly words: Float32Array;
  teleported: boolean;
}

/** Quaternions q and -q are one rotation. This gives the sign that makes the second lie near the first. */
function nearSign(a: Float32Array, aAt: number, b: Float32Array, bAt: number): number {
  let dot = 0;
  for (let word = ROTATION; word < POSE_WORDS; word++)
    dot += (a[aAt + word] as number) * (b[bAt + word] as number);
  return dot < 0 ? -1 : 1;
}

export class Smoother {
  /** By slot: the true pose, and whose it is. */
  readonly #poses: Float32Array;
  readonly #owners: Int32Array;
  readonly #offsets = new Map<number, Offset>();
  /** The tick of the last frame. */
  #tick = 0;

  constructor(readonly engine: Engine) {
    const { maxEntities } = engine.game;
    this.#poses = new Float32Array((maxEntities + 1) * POSE_WORDS);
    this.#owners = new Int32Array(maxEntities + 1);
  }

  #keep(slot: number, floats: Float32Array, at: number): void {
    for (let word = 0; word < POSE_WORDS; word++)
      if (word !== TAG) this.#poses[slot * POSE_WORDS + word] = floats[at + word] as number;
    this.#owners[slot] = this.engine.poses.ids[slot] as number;
  }

  /** The tick that was last published has been run again. How far each pose has moved is its error. */
  corrected(): void {
    const tags = this.engine.poses.collectPoses();
    const floats = new Float32Array(tags.buffer, tags.byteOffset, tags.length);
    for (let at = 0; at < floats.length; at += POSE_WORDS) {
      const tag = tags[at + TAG] as number;
      const slot = tag & SLOT_MASK;
      const entity = this.engine.poses.ids[slot] as number;
      const offset = this.#offsets.get(slot);
      const words = offset?.words ?? new Float32Array(POSE_WORDS);
      const teleported = tag < 0 || entity !== this.#owners[slot] || offset?.teleported === true;
      const sign = nearSign(floats, at, this.#poses, slot * POSE_WORDS);
      for (let word = 0; word < POSE_WORDS; word++) {
        const drawn = (this.#poses[slot * POSE_WORDS + word] as number) + (words[word] as number);
        words[word] =
          teleported || word === TAG
            ? 0
            : drawn * (word >= ROTATION ? sign : 1) - (floats[at + word] as number);
      }
      this.#offsets.set(slot, { entity, words, teleported });
      this.#keep(slot, floats, at);
    }
  }

  /** The next frame, with what is left of each error added to its poses. */
  apply(frame: PoseFrame): PoseFrame {
    // A correction goes back in time, and the errors grow back with it.
    const seconds = (frame.tick - this.#tick) / this.engine.game.tickRate;
    const decay = Math.exp((-Math.LN2 * seconds) / HALF_LIFE_SECONDS);
    const jumped = frame.cut === 'start' || frame.cut === 'jump';
    this.#tick = frame.tick;
    const offsets = this.#offsets;
    const tags = new Int32Array(frame.buffer, 0, frame.count * POSE_WORDS);
    const floats = new Float32Array(frame.buffer, 0, tags.length);
    const untouched: number[] = [];
    for (let at = 0; at < tags.length; at += POSE_WORDS) {
      const slot = (tags[at + TAG] as number) & SLOT_MASK;
      const offset = offsets.get(slot);
      if (!offset) untouched.push(at);
      else {
        offset.teleported ||= (tags[at + TAG] as number) < 0;
        if (nearSign(floats, at, this.#poses, slot * POSE_WORDS) < 0)
          for (let word = ROTATION; word < POSE_WORDS; word++)
            offset.words[word] = -(offset.words[word] as number);
      }
      this.#keep(slot, floats, at);
    }
    if (offsets.size === 0) return frame;

    const count = untouched.length + offsets.size;
    const words = new Int32Array(count * POSE_WORDS);
    const drawn = new Float32Array(words.buffer);
    let to = 0;
    for (const at of untouched)
      for (let word = 0; word < POSE_WORDS; word++) words[to++] = tags[at + word] as number;
    for (const [slot, offset] of offsets) {
      const snaps = offset.teleported || offset.entity !== this.#owners[slot];
      const eases = !snaps && !jumped && offset.words.some((word) => Math.abs(word) > NEGLIGIBLE);
      for (let word = 0; word < POSE_WORDS; word++) {
        offset.words[word] = eases ? (offset.words[word] as number) * decay : 0;
        drawn[to + word] = (this.#poses[slot * POSE_WORDS + word] as number) + (offset.words[word] as number);
      }
      if (eases) normalise(drawn.subarray(to + ROTATION, to + POSE_WORDS));
      else offsets.delete(slot);
      words[to + TAG] = snaps ? slot | TELEPORTED : slot;
      to += POSE_WORDS;
    }
    return { ...frame, buffer: words.buffer, count };
  }
}

function normalise(rotation: Float32Array): void {
  const length = Math.hypot(...rotation) || 1;
  for (const [index, part] of rotation.entries()) rotation[index] = part / length;
}
