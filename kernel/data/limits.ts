import { SLOT_BITS } from './layout.js';

export const MAX_PLAYERS = 32;
/** 46 hours at 60 Hz. */
export const MAX_TICKS = 10_000_000;
export const MAX_TICK_RATE = 1000;
export const MAX_TAPE_BYTES = 256 * 1024 * 1024;
export const MAX_COMPACT_TAPE_BYTES = 2000 * 1024 * 1024;
/** For all of a game's buffers together. */
export const MAX_BUFFER_BYTES = 512 * 1024 * 1024;
/** A save's data, before it is compressed. */
export const MAX_SAVE_BYTES = 128 * 1024 * 1024;
export const MAX_DEPTH = 100;
export const MAX_TEXT_LENGTH = 4096;
export const MAX_LIST_LENGTH = 4096;
export const DEFAULT_ENTITIES = 65_535;
/** An entity's low bits are its slot, and the rest its generation. */
export const SLOT_MASK = (1 << SLOT_BITS) - 1;
/** How often charts may react to each other within one tick. */
export const MAX_CHART_STEPS = 10_000;
