// A 64-bit hash for finding accidents, not for resisting attackers.
import { SCRATCH_BYTES } from '../kernel/data/layout';

/** Where the host puts words to be hashed. */
export const scratch: usize = memory.data(SCRATCH_BYTES, 16);
/** The running hash: `hashBytes` reads it as its seed and writes the result back. */
export const hashResult: usize = memory.data(8, 8);

const GOLDEN: u64 = 0x9e3779b97f4a7c15;

export function mix(hash: u64, word: u64): u64 {
  let x = (hash ^ word) * 0xbf58476d1ce4e5b9 + GOLDEN;
  x = (x ^ (x >> 32)) * 0x94d049bb133111eb;
  return x ^ (x >> 29);
}

function stir(lanes: v128, words: v128): v128 {
  const x = i32x4.mul(v128.xor(lanes, words), i32x4.splat(0x9e3779b1));
  return i32x4.add(v128.xor(x, i32x4.shr_u(x, 15)), i32x4.splat(0x7f4a7c15));
}

function fold(hash: u64, lanes: v128): u64 {
  return mix(mix(hash, i64x2.extract_lane(lanes, 0)), i64x2.extract_lane(lanes, 1));
}

export function hashRange(seed: u64, start: usize, length: usize): u64 {
  const end = start + length;
  let at = start;
  let hash = mix(seed, length);
  if (length >= 128) {
    // Four independent vectors keep the multiplier busy.
    let a = i32x4(1, 2, 3, 4);
    let b = i32x4(5, 6, 7, 8);
    let c = i32x4(9, 10, 11, 12);
    let d = i32x4(13, 14, 15, 16);
    for (; at + 64 <= end; at += 64) {
      a = inline.always(stir(a, v128.load(at)));
      b = inline.always(stir(b, v128.load(at, 16)));
      c = inline.always(stir(c, v128.load(at, 32)));
      d = inline.always(stir(d, v128.load(at, 48)));
    }
    hash = fold(fold(fold(fold(hash, a), b), c), d);
  }
  for (; at + 8 <= end; at += 8) hash = inline.always(mix(hash, load<u64>(at)));
  for (; at < end; at++) hash = mix(hash, load<u8>(at));
  return hash;
}

export function hashBytes(start: usize, length: usize): void {
  store<u64>(hashResult, hashRange(load<u64>(hashResult), start, length));
}
