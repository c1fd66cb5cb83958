// The page's poses, and instance matrices made from them. A module of its own, so that the page loads no kernel.

const POSE_BYTES = 32;
const MATRIX_BYTES = 64;
const SLOT_MASK = 0x3ffff;

/** How many poses or instances one call takes. They pass through buffers that stay in the cache. */
export const CHUNK = 256;
export const slotsIn: usize = memory.data(CHUNK * 4, 16);
export const dataIn: usize = memory.data(CHUNK * MATRIX_BYTES, 16);
export const matricesOut: usize = memory.data(CHUNK * MATRIX_BYTES, 16);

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
  // Half a page apart, a slot's two poses do not contend for one cache set.
  current = previous + slots * POSE_BYTES + 2048;
  changedIn = current + slots * POSE_BYTES;
  moving = changedIn + slots * 4;
  memory.grow(<i32>((moving + slots * 4 + 0xffff) >> 16) - memory.size());
}

/** What is on its way between two poses changes in every drawing. */
export function markMoving(drawing: u32): void {
  for (let index = 0; index < movingCount; index++)
    store<u32>(changedIn + load<usize>(moving + index * 4) * 4, drawing);
}

export function settle(slot: usize, drawing: u32): void {
  const at = slot * POSE_BYTES;
  v128.store(previous + at, v128.load(current + at));
  v128.store(previous + at, v128.load(current + at, 16), 16);
  store<u32>(changedIn + slot * 4, drawing);
}

/** Starts a tick: everything has arrived where it was going. */
export function settleAll(drawing: u32): void {
  for (let index = 0; index < movingCount; index++)
    inline.always(settle(load<usize>(moving + index * 4), drawing));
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
  for (let index = 0; index < count; index++)
    if (load<u32>(changedIn + load<usize>(slotsIn + index * 4) * 4) === drawing) return true;
  return false;
}

/** With `firstPairs` and `lastPairs`, this transposes four vectors. */
function lanes(low: v128, high: v128, second: bool): v128 {
  return second ? v128.shuffle<f32>(low, high, 2, 3, 6, 7) : v128.shuffle<f32>(low, high, 0, 1, 4, 5);
}

function firstPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

function lastPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** The rotation between a slot's two, by the shorter way and not yet of unit length. It writes the position too. */
function blend(index: i32, keep: v128, take: v128, sign: v128, matrix: usize): v128 {
  const at = load<usize>(slotsIn + index * 4) * POSE_BYTES;
  const from = v128.load(previous + at, 16);
  const to = v128.load(current + at, 16);
  const products = f32x4.mul(from, to);
  const pairs = f32x4.add(products, v128.shuffle<f32>(products, products, 1, 0, 3, 2));
  const dot = f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
  v128.store(
    matrix,
    f32x4.add(f32x4.mul(v128.load(previous + at), keep), f32x4.mul(v128.load(current + at), take)),
    48,
  );
  store<f32>(matrix, 1, 60);
  return f32x4.add(f32x4.mul(from, keep), f32x4.mul(to, v128.xor(take, v128.and(dot, sign))));
}

/** Writes one column of four matrices. */
function storeColumn(at: usize, x: v128, y: v128, z: v128): void {
  const zero = f32x4.splat(0);
  const xyLow = inline.always(firstPairs(x, y));
  const xyHigh = inline.always(lastPairs(x, y));
  const zLow = inline.always(firstPairs(z, zero));
  const zHigh = inline.always(lastPairs(z, zero));
  v128.store(at, inline.always(lanes(xyLow, zLow, false)));
  v128.store(at, inline.always(lanes(xyLow, zLow, true)), MATRIX_BYTES);
  v128.store(at, inline.always(lanes(xyHigh, zHigh, false)), MATRIX_BYTES * 2);
  v128.store(at, inline.always(lanes(xyHigh, zHigh, true)), MATRIX_BYTES * 3);
}

/**
 * Writes to `matricesOut` the interpolated pose of each slot in `slotsIn`, four at a time, one in each lane.
 * Within a tick, a normalised lerp is as good as a slerp.
 */
export function compose(count: i32, alpha: f32): void {
  const take = f32x4.splat(alpha);
  const keep = f32x4.splat(1 - alpha);
  const one = f32x4.splat(1);
  const sign = i32x4.splat(0x80000000);
  for (let index = 0; index < count; index += 4) {
    const out = matricesOut + index * MATRIX_BYTES;
    const a = inline.always(blend(index, keep, take, sign, out));
    const b = inline.always(blend(index + 1, keep, take, sign, out + MATRIX_BYTES));
    const c = inline.always(blend(index + 2, keep, take, sign, out + MATRIX_BYTES * 2));
    const d = inline.always(blend(index + 3, keep, take, sign, out + MATRIX_BYTES * 3));
    const abLow = inline.always(firstPairs(a, b));
    const cdLow = inline.always(firstPairs(c, d));
    const abHigh = inline.always(lastPairs(a, b));
    const cdHigh = inline.always(lastPairs(c, d));
    const x = inline.always(lanes(abLow, cdLow, false));
    const y = inline.always(lanes(abLow, cdLow, true));
    const z = inline.always(lanes(abHigh, cdHigh, false));
    const w = inline.always(lanes(abHigh, cdHigh, true));
    // Dividing by the squared length normalises with no square root.
    const squared = f32x4.add(
      f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)),
      f32x4.add(f32x4.mul(z, z), f32x4.mul(w, w)),
    );
    const twice = f32x4.div(f32x4.add(one, one), squared);
    const x2 = f32x4.mul(x, twice);
    const y2 = f32x4.mul(y, twice);
    const z2 = f32x4.mul(z, twice);
    const xx = f32x4.mul(x, x2);
    const yy = f32x4.mul(y, y2);
    const zz = f32x4.mul(z, z2);
    const xy = f32x4.mul(x, y2);
    const xz = f32x4.mul(x, z2);
    const yz = f32x4.mul(y, z2);
    const wx = f32x4.mul(w, x2);
    const wy = f32x4.mul(w, y2);
    const wz = f32x4.mul(w, z2);
    inline.always(storeColumn(out, f32x4.sub(one, f32x4.add(yy, zz)), f32x4.add(xy, wz), f32x4.sub(xz, wy)));
    inline.always(
      storeColumn(out + 16, f32x4.sub(xy, wz), f32x4.sub(one, f32x4.add(xx, zz)), f32x4.add(yz, wx)),
    );
    inline.always(
      storeColumn(out + 32, f32x4.add(xz, wy), f32x4.sub(yz, wx), f32x4.sub(one, f32x4.add(xx, yy))),
    );
  }
}

/** Turns the vector at `at`. */
function turn(x: v128, y: v128, z: v128, at: usize): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(x, v128.load32_splat(at)), f32x4.mul(y, v128.load32_splat(at, 4))),
    f32x4.mul(z, v128.load32_splat(at, 8)),
  );
}

/** Multiplies each matrix in `matricesOut` by the one in `dataIn`. */
export function place(count: i32): void {
  for (let at: usize = 0, end = <usize>count * MATRIX_BYTES; at < end; at += MATRIX_BYTES) {
    const out = matricesOut + at;
    const x = v128.load(out);
    const y = v128.load(out, 16);
    const z = v128.load(out, 32);
    v128.store(out, inline.always(turn(x, y, z, dataIn + at)));
    v128.store(out, inline.always(turn(x, y, z, dataIn + at + 16)), 16);
    v128.store(out, inline.always(turn(x, y, z, dataIn + at + 32)), 32);
    v128.store(out, f32x4.add(v128.load(out, 48), inline.always(turn(x, y, z, dataIn + at + 48))), 48);
  }
}
