// The page's poses, and instance matrices made from them. A module of its own, so that the page loads no kernel.

const POSE_BYTES = 32;
const MATRIX_BYTES = 64;
const SLOT_MASK = 0x3ffff;

/** How many poses or instances one call takes. They pass through buffers that stay in the cache. */
export const CHUNK = 256;
export const slotsIn: usize = memory.data(CHUNK * 4, 16);
export const dataIn: usize = memory.data(CHUNK * MATRIX_BYTES, 16);

/** By slot: position, padding, rotation. */
export let previous: usize = 0;
export let current: usize = 0;
/** By slot: the last drawing in which its pose changed. */
export let changedIn: usize = 0;
/** The slots whose two poses differ. */
let moving: usize = 0;
let movingCount = 0;

export function layout(slots: usize): void {
  previous = (__heap_base + 63) & ~63;
  current = previous + slots * POSE_BYTES;
  changedIn = current + slots * POSE_BYTES;
  moving = changedIn + slots * 4;
  memory.grow(<i32>((moving + slots * 4 + 0xffff) >> 16) - memory.size());
}

/** What is on its way between two poses changes in every drawing. */
export function markMoving(drawing: u32): void {
  for (let index = 0; index < movingCount; index++) store<u32>(changedIn + load<usize>(moving + index * 4) * 4, drawing);
}

export function settle(slot: usize, drawing: u32): void {
  const at = slot * POSE_BYTES;
  v128.store(previous + at, v128.load(current + at));
  v128.store(previous + at, v128.load(current + at, 16), 16);
  store<u32>(changedIn + slot * 4, drawing);
}

/** Starts a tick: everything has arrived where it was going. */
export function settleAll(drawing: u32): void {
  for (let index = 0; index < movingCount; index++) inline.always(settle(load<usize>(moving + index * 4), drawing));
  movingCount = 0;
}

/** Takes a frame's poses from `dataIn`. A teleported one, or any after a cut, is there at once. */
export function applyPoses(count: i32, cut: bool, drawing: u32): void {
  let listed = movingCount;
  for (let from = dataIn, end = dataIn + count * POSE_BYTES; from < end; from += POSE_BYTES) {
    const tag = load<i32>(from, 12);
    const slot = <usize>(tag & SLOT_MASK);
    v128.store(current + slot * POSE_BYTES, f32x4.replace_lane(v128.load(from), 3, 1));
    v128.store(current + slot * POSE_BYTES, v128.load(from, 16), 16);
    store<u32>(changedIn + slot * 4, drawing);
    if (tag < 0 || cut) settle(slot, drawing);
    else store<usize>(moving + listed++ * 4, slot);
  }
  movingCount = listed;
}

/** Whether any slot in `slotsIn` has changed in this drawing. */
export function anyChanged(count: i32, drawing: u32): bool {
  for (let index = 0; index < count; index++) if (load<u32>(changedIn + load<usize>(slotsIn + index * 4) * 4) === drawing) return true;
  return false;
}

/** The dot product, in every lane. */
function dot(a: v128, b: v128): v128 {
  const products = f32x4.mul(a, b);
  const pairs = f32x4.add(products, v128.shuffle<f32>(products, products, 1, 0, 3, 2));
  return f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

/** One column of a rotation matrix: a unit axis and two signed products. */
function column(axis: v128, first: v128, firstSigns: v128, second: v128, secondSigns: v128): v128 {
  return f32x4.add(axis, f32x4.add(f32x4.mul(first, firstSigns), f32x4.mul(second, secondSigns)));
}

/** Turns the vector at `at`. */
function turn(x: v128, y: v128, z: v128, at: usize): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(x, v128.load32_splat(at)), f32x4.mul(y, v128.load32_splat(at, 4))),
    f32x4.mul(z, v128.load32_splat(at, 8)),
  );
}

/**
 * Writes to `dataIn` the interpolated pose of each slot in `slotsIn`, times the matrix that is there if `placed`.
 * Within a tick, a normalised lerp is as good as a slerp.
 */
export function compose(count: i32, alpha: f32, placed: bool): void {
  const take = f32x4.splat(alpha);
  const keep = f32x4.splat(1 - alpha);
  for (let index = 0; index < count; index++) {
    const at = load<usize>(slotsIn + index * 4) * POSE_BYTES;
    const from = v128.load(previous + at, 16);
    const to = v128.load(current + at, 16);
    const shorterWay = v128.xor(take, v128.and(inline.always(dot(from, to)), i32x4.splat(0x80000000)));
    const q = f32x4.add(f32x4.mul(from, keep), f32x4.mul(to, shorterWay));
    // Dividing by the squared length normalises with no square root.
    const d = f32x4.div(f32x4.add(q, q), inline.always(dot(q, q)));
    const x = inline.always(
      column(
        f32x4(1, 0, 0, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 1, 0, 0, 0), v128.shuffle<f32>(d, d, 1, 1, 2, 0)),
        f32x4(-1, 1, 1, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 2, 3, 3, 0), v128.shuffle<f32>(d, d, 2, 2, 1, 0)),
        f32x4(-1, 1, -1, 0),
      ),
    );
    const y = inline.always(
      column(
        f32x4(0, 1, 0, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 0, 0, 1, 0), v128.shuffle<f32>(d, d, 1, 0, 2, 0)),
        f32x4(1, -1, 1, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 3, 2, 3, 0), v128.shuffle<f32>(d, d, 2, 2, 0, 0)),
        f32x4(-1, -1, 1, 0),
      ),
    );
    const z = inline.always(
      column(
        f32x4(0, 0, 1, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 0, 1, 0, 0), v128.shuffle<f32>(d, d, 2, 2, 0, 0)),
        f32x4(1, 1, -1, 0),
        f32x4.mul(v128.shuffle<f32>(q, q, 3, 3, 1, 0), v128.shuffle<f32>(d, d, 1, 0, 1, 0)),
        f32x4(1, -1, -1, 0),
      ),
    );
    const position = f32x4.add(f32x4.mul(v128.load(previous + at), keep), f32x4.mul(v128.load(current + at), take));
    const matrix = dataIn + index * MATRIX_BYTES;
    v128.store(matrix, placed ? inline.always(turn(x, y, z, matrix)) : x);
    v128.store(matrix, placed ? inline.always(turn(x, y, z, matrix + 16)) : y, 16);
    v128.store(matrix, placed ? inline.always(turn(x, y, z, matrix + 32)) : z, 32);
    v128.store(matrix, f32x4.replace_lane(placed ? f32x4.add(position, inline.always(turn(x, y, z, matrix + 48))) : position, 3, 1), 48);
  }
}
