import {
  FIRST_FREE,
  LAST_FREE,
  MOTION_BYTES,
  SHARE_SUM,
  SHARES_BYTES,
  SLOT_BITS,
  SLOTS_USED,
} from '../kernel/data/layout';
import { mix } from './hash';
import { header, ids, motion, nextFree, shares, slotsUsed } from './layout';

const GENERATION = 1 << SLOT_BITS;

/** Returns 0 when `limit` slots are taken. Freed slots are reused oldest first. */
export function allocateEntity(limit: i32): i32 {
  let slot = load<i32>(header, FIRST_FREE);
  let entity: i32;
  if (slot !== 0) {
    store<i32>(header, load<i32>(nextFree + slot * 4), FIRST_FREE);
    entity = -load<i32>(ids + slot * 4);
  } else {
    slot = slotsUsed();
    if (slot > limit) return 0;
    store<i32>(header, slot + 1, SLOTS_USED);
    entity = slot;
  }
  store<i32>(ids + slot * 4, entity);
  memory.fill(motion + slot * MOTION_BYTES, 0, MOTION_BYTES);
  return entity;
}

export function freeEntity(slot: i32): void {
  for (let part = 0; part < 3; part++) replaceShare(slot, part, 0);
  const successor = load<i32>(ids + slot * 4) + GENERATION;
  // A slot whose generations are spent is retired, so a stale number never names another entity.
  store<i32>(ids + slot * 4, successor < 0 ? 0 : -successor);
  if (successor < 0) return;
  store<i32>(nextFree + slot * 4, 0);
  if (load<i32>(header, FIRST_FREE) === 0) store<i32>(header, slot, FIRST_FREE);
  else store<i32>(nextFree + load<i32>(header, LAST_FREE) * 4, slot);
  store<i32>(header, slot, LAST_FREE);
}

export function replaceShare(slot: i32, part: i32, share: u64): void {
  const at = shares + slot * SHARES_BYTES + part * 8;
  store<u64>(header, load<u64>(header, SHARE_SUM) + share - load<u64>(at), SHARE_SUM);
  store<u64>(at, share);
}

/** Binds a hash made by the host to this entity, so that two entities cannot swap unnoticed. */
export function setShare(slot: i32, part: i32, low: u32, high: u32): void {
  const owner = mix(<u64>load<u32>(ids + slot * 4), <u64>part);
  replaceShare(slot, part, mix(owner, ((<u64>high) << 32) | low));
}
