// One simulation's memory. It is sized once and never grows, so the host's views never detach.

import { HEADER_BYTES, MOTION_BYTES, POSE_BYTES, SHARES_BYTES, SLOTS_USED } from '../kernel/data/layout';

export const header: usize = memory.data(HEADER_BYTES, 16);

/** An entity's number while it lives; after that, the negated number of the slot's next entity. */
export let ids: usize = 0;
export let nextFree: usize = 0;
/** The first tick on which the slot's chart has a timer due, plus one; 0 for none. */
export let due: usize = 0;
export let kindTags: usize = 0;
/** Three 64-bit shares a slot: kind, motion, chart. */
export let shares: usize = 0;
/** Position, teleport count, rotation, linear velocity, sleep flag, angular velocity, padding: 16 floats. */
export let motion: usize = 0;
/** Bit sets: slots moved in this tick, and slots moved since the page was last told. */
export let moved: usize = 0;
export let unpublished: usize = 0;
export let published: usize = 0;
export let resultsAt: usize = 0;
export let columnsAt: usize = 0;

/** `capacity` is a multiple of 128. `columnBytes` is what the game's components need. */
export function layout(capacity: usize, columnBytes: usize): void {
  ids = (__heap_base + 63) & ~63;
  nextFree = ids + capacity * 4;
  due = nextFree + capacity * 4;
  kindTags = due + capacity * 4;
  shares = kindTags + capacity * 4;
  motion = shares + capacity * SHARES_BYTES;
  moved = motion + capacity * MOTION_BYTES;
  unpublished = moved + capacity / 8;
  published = unpublished + capacity / 8;
  resultsAt = published + capacity * POSE_BYTES;
  columnsAt = resultsAt + capacity * POSE_BYTES;
  memory.grow(<i32>((columnsAt + columnBytes + 0xffff) >> 16) - memory.size());
  // Slot 0 is never given out, so no entity is 0.
  store<i32>(header, 1, SLOTS_USED);
}

export function slotsUsed(): i32 {
  return load<i32>(header, SLOTS_USED);
}

/** The bytes of a bit set that can hold a set bit, in whole 64-bit words. */
export function bitSetBytes(): usize {
  return <usize>(((slotsUsed() + 63) >> 6) << 3);
}
