import { hex } from '#generated/page-core.js';
import { fromHex } from '../../kernel/data/hex.js';
import { POSE_WORDS, type PoseFrame } from '../../kernel/timeline/frames.js';

/** The exports of assembly/page/index.ts. */
interface PageCore
  extends Record<
    'CHUNK' | 'slotsIn' | 'dataIn' | 'matricesOut' | 'previous' | 'current' | 'changedIn',
    { readonly value: number }
  > {
  memory: WebAssembly.Memory;
  layout(slots: number): void;
  markMoving(drawing: number): void;
  settle(slot: number, drawing: number): void;
  settleAll(drawing: number): void;
  applyPoses(count: number, cut: boolean, drawing: number): void;
  anyChanged(count: number, drawing: number): number;
  compose(count: number, alpha: number): void;
  place(count: number): void;
}

/** As many of a batch's instances as the core takes in one call. */
export type Chunk = [slots: Int32Array, locals: Float32Array];

let compiled: WebAssembly.Module | undefined;

/** The two poses of each slot that the page draws between. */
export class PosePairs {
  /** By slot, laid out as in a frame. */
  readonly previous: Float32Array;
  readonly current: Float32Array;
  /** By slot: the last value of `#drawing`, which counts drawn frames, at which its pose changed. */
  readonly #changedIn: Uint32Array;
  #drawing = 0;
  readonly #core: PageCore;
  readonly #slotsIn: Int32Array;
  readonly #dataIn: Float32Array;
  readonly #matricesOut: Float32Array;

  constructor(readonly slots: number) {
    compiled ??= new WebAssembly.Module(fromHex(hex) as Uint8Array<ArrayBuffer>);
    const core = new WebAssembly.Instance(compiled).exports as unknown as PageCore;
    core.layout(slots);
    const { buffer } = core.memory;
    this.#core = core;
    this.previous = new Float32Array(buffer, core.previous.value, slots * POSE_WORDS);
    this.current = new Float32Array(buffer, core.current.value, slots * POSE_WORDS);
    this.#changedIn = new Uint32Array(buffer, core.changedIn.value, slots);
    this.#slotsIn = new Int32Array(buffer, core.slotsIn.value, core.CHUNK.value);
    this.#dataIn = new Float32Array(buffer, core.dataIn.value, core.CHUNK.value * 16);
    this.#matricesOut = new Float32Array(buffer, core.matricesOut.value, core.CHUNK.value * 16);
  }

  beginDrawing(): void {
    this.#core.markMoving(++this.#drawing);
  }

  hasChanged(slot: number): boolean {
    return this.#changedIn[slot] === this.#drawing;
  }

  /** Marks a slot to be drawn again, although it has not moved. */
  touch(slot: number): void {
    this.#changedIn[slot] = this.#drawing;
  }

  /** Snaps to the current pose, so that a teleport is not interpolated. */
  settle(slot: number): void {
    this.#core.settle(slot, this.#drawing);
  }

  /** A copy of a slot's two poses. With `still`, both are the current one. */
  read(slot: number, still = false): Float32Array {
    const at = slot * POSE_WORDS;
    const pair = new Float32Array(2 * POSE_WORDS);
    pair.set((still ? this.current : this.previous).subarray(at, at + POSE_WORDS));
    pair.set(this.current.subarray(at, at + POSE_WORDS), POSE_WORDS);
    return pair;
  }

  write(slot: number, pair: Float32Array): void {
    this.previous.set(pair.subarray(0, POSE_WORDS), slot * POSE_WORDS);
    this.current.set(pair.subarray(POSE_WORDS), slot * POSE_WORDS);
    this.touch(slot);
  }

  apply({ buffer, count: poses, cut }: PoseFrame): void {
    const chunk = this.#dataIn.length / POSE_WORDS;
    this.#core.settleAll(this.#drawing);
    for (let first = 0; first < poses; first += chunk) {
      const count = Math.min(chunk, poses - first);
      this.#dataIn.set(new Float32Array(buffer, first * POSE_WORDS * 4, count * POSE_WORDS));
      this.#core.applyPoses(count, cut !== undefined, this.#drawing);
    }
  }

  /** Cuts a batch's arrays into the pieces that `compose` takes. Made once, they leave no garbage in a frame. */
  chunks(slots: Int32Array, locals: Float32Array): Chunk[] {
    const size = this.#slotsIn.length;
    return Array.from({ length: Math.ceil(slots.length / size) }, (_, index) => [
      slots.subarray(index * size, (index + 1) * size),
      locals.subarray(index * size * 16, (index + 1) * size * 16),
    ]);
  }

  /** Writes the first `count` instances' matrices: each slot's pose, times its local matrix if `placed`. Returns whether any changed. */
  compose(
    chunks: readonly Chunk[],
    count: number,
    alpha: number,
    placed: boolean,
    matrices: Pick<Float32Array, 'set'>,
  ): boolean {
    const core = this.#core;
    const size = this.#slotsIn.length;
    let changed = false;
    for (let first = 0; first < count; first += size) {
      const chunk = chunks[first / size] as Chunk;
      const used = Math.min(size, count - first);
      this.#slotsIn.set(chunk[0]);
      if (!core.anyChanged(used, this.#drawing)) continue;
      core.compose(used, alpha);
      if (placed) {
        this.#dataIn.set(chunk[1]);
        core.place(used);
      }
      matrices.set(used === size ? this.#matricesOut : this.#matricesOut.subarray(0, used * 16), first * 16);
      changed = true;
    }
    return changed;
  }
}
