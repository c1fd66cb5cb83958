import {
  ANGVEL_AT,
  LINVEL_AT,
  MOTION_BYTES,
  MOTION_SHARE,
  POSE_BYTES,
  ROTATION_AT,
  TELEPORTS_AT,
} from '../kernel/data/layout';
import { replaceShare } from './entities';
import { hashRange } from './hash';
import { bitSetBytes, ids, motion, moved, published, resultsAt, unpublished } from './layout';

const TELEPORTED: u32 = 1 << 31;

/** x - x is 0 for finite x only. */
function notFinite(values: v128): v128 {
  return f32x4.ne(f32x4.sub(values, values), f32x4.splat(0));
}

/** Hashes what moved in this tick. Returns a slot whose motion is not finite, or 0. */
export function settleMotion(): i32 {
  let broken = 0;
  for (let word: usize = 0, end = bitSetBytes(); word < end; word += 8) {
    let bits = load<u64>(moved + word);
    if (bits === 0) continue;
    store<u64>(moved + word, 0);
    store<u64>(unpublished + word, load<u64>(unpublished + word) | bits);
    for (; bits !== 0; bits &= bits - 1) {
      const slot = <i32>(word * 8) + <i32>ctz(bits);
      const entity = load<i32>(ids + slot * 4);
      if (entity <= 0) continue;
      const at = motion + slot * MOTION_BYTES;
      const pose = v128.or(notFinite(v128.load(at)), notFinite(v128.load(at, ROTATION_AT)));
      const speed = v128.or(notFinite(v128.load(at, LINVEL_AT)), notFinite(v128.load(at, ANGVEL_AT)));
      if (broken === 0 && v128.any_true(v128.or(pose, speed))) broken = slot;
      replaceShare(slot, MOTION_SHARE, hashRange(<u64>entity, at, MOTION_BYTES));
    }
  }
  return broken;
}

/** After a restore any pose may differ from the one that the page holds. */
export function republish(): void {
  memory.fill(unpublished, 0xff, bitSetBytes());
}

/** Lists the poses that the page lacks, 8 words each: position, slot with a teleport flag, rotation. */
export function collectPoses(): i32 {
  let out = resultsAt;
  for (let word: usize = 0, end = bitSetBytes(); word < end; word += 8) {
    let bits = load<u64>(unpublished + word);
    store<u64>(unpublished + word, 0);
    for (; bits !== 0; bits &= bits - 1) {
      const slot = word * 8 + <usize>ctz(bits);
      const now = motion + slot * MOTION_BYTES;
      const sent = published + slot * POSE_BYTES;
      const position = v128.load(now);
      const rotation = v128.load(now, ROTATION_AT);
      const changes = v128.or(
        v128.xor(position, v128.load(sent)),
        v128.xor(rotation, v128.load(sent, ROTATION_AT)),
      );
      if (!v128.any_true(changes)) continue;
      const teleported = load<u32>(now, TELEPORTS_AT) !== load<u32>(sent, TELEPORTS_AT);
      v128.store(sent, position);
      v128.store(sent, rotation, ROTATION_AT);
      v128.store(out, i32x4.replace_lane(position, 3, <u32>slot | (teleported ? TELEPORTED : 0)));
      v128.store(out, rotation, ROTATION_AT);
      out += POSE_BYTES;
    }
  }
  return <i32>((out - resultsAt) / POSE_BYTES);
}
