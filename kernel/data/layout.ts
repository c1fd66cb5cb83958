// Where things are in the core's memory. assembly/ compiles this file too, so it holds only number constants.

/** The header holds the scalars of the state. It is saved, restored and hashed as it is. Offsets are in bytes. */
export const HEADER_BYTES = 64;
export const RANDOM = 0;
/** The sum of every share: a hash of all entities that costs only what changed. */
export const SHARE_SUM = 16;
export const SLOTS_USED = 24;
export const FIRST_FREE = 28;
export const LAST_FREE = 32;
/** How many chart timers have ever been scheduled. */
export const TIMER_COUNT = 36;

export const SCRATCH_BYTES = 16384;
export const SLOT_BITS = 18;

/** An entity has a 64-bit share of the hash for each of these parts. */
export const KIND_SHARE = 0;
export const MOTION_SHARE = 1;
export const CHART_SHARE = 2;

/** Bytes per slot. */
export const SHARES_BYTES = 24;
export const MOTION_BYTES = 64;
export const POSE_BYTES = 32;

/** Where each part of a motion record starts, in bytes. The position comes first. A pose is the record's first half. */
export const TELEPORTS_AT = 12;
export const ROTATION_AT = 16;
export const LINVEL_AT = 32;
export const SLEEPING_AT = 44;
export const ANGVEL_AT = 48;
