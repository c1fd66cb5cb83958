import { due, kindTags, resultsAt, slotsUsed } from './layout';

/** Lists the slots whose value, as an unsigned number, is from `least` to `least + span`. */
function collectBetween(column: usize, least: u32, span: u32): i32 {
  const low = i32x4.splat(least);
  const width = i32x4.splat(span);
  let found = 0;
  for (let slot = 0, end = slotsUsed(); slot < end; slot += 4) {
    let bits = i32x4.bitmask(i32x4.le_u(i32x4.sub(v128.load(column + slot * 4), low), width));
    for (; bits !== 0; bits &= bits - 1) store<i32>(resultsAt + found++ * 4, slot + ctz(bits));
  }
  return found;
}

/** Lists the slots whose chart has a timer due on or before `tick`. */
export function collectDue(tick: u32): i32 {
  return collectBetween(due, 1, tick);
}

export function collectTagged(tag: u32): i32 {
  return collectBetween(kindTags, tag, 0);
}
