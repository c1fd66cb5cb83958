import { hashRange, hashResult, mix, scratch } from './hash';
import { bitSetBytes, ids, resultsAt } from './layout';

/** Lists, in slot order, the entities in all `count` bit sets whose addresses are in the scratch area. */
export function query(count: i32): i32 {
  let found = 0;
  for (let word: usize = 0, end = bitSetBytes(); word < end; word += 8) {
    let bits: u64 = ~0;
    for (let set = 0; set < count; set++) bits &= load<u64>(load<usize>(scratch + set * 4) + word);
    for (; bits !== 0; bits &= bits - 1) {
      const slot = word * 8 + <usize>ctz(bits);
      store<i32>(resultsAt + found++ * 4, load<i32>(ids + slot * 4));
    }
  }
  return found;
}

function hasNaN(start: usize, end: usize, size: usize): bool {
  let bad = i32x4.splat(0);
  for (let at = start; at < end; at += 16) {
    const values = v128.load(at);
    bad = v128.or(bad, size === 4 ? f32x4.ne(values, values) : f64x2.ne(values, values));
  }
  return v128.any_true(bad);
}

/**
 * Adds a column to the running hash, skipping each block of 64 slots that has no member.
 * A `size` of 0 hashes the membership itself. Returns false if a float column holds a NaN.
 */
export function hashColumn(members: usize, column: usize, size: usize, isFloat: bool): bool {
  let hash = load<u64>(hashResult);
  const end = bitSetBytes();
  for (let word: usize = 0; word < end; word += 8) {
    const first = word;
    while (word < end && load<u64>(members + word) !== 0) word += 8;
    if (word === first) continue;
    const start = size === 0 ? members + first : column + first * 8 * size;
    const length = size === 0 ? word - first : (word - first) * 8 * size;
    if (isFloat && hasNaN(start, start + length, size)) return false;
    hash = hashRange(mix(hash, first), start, length);
  }
  store<u64>(hashResult, mix(hash, size));
  return true;
}
