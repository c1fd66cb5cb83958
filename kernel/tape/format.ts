import type { Build } from '../data/build-info.js';
import type { Tree } from '../data/data.js';
import type { Action } from '../input/actions.js';
import type { InputValues } from '../input/input.js';
import type { Expectation } from './expect.js';

export const TAPE_VERSION = 1;
/** Each line of `hashes` holds this many ticks, 8 bytes each, in base64. */
export const TICKS_PER_LINE = 60;

export type TapeEntry = { readonly tick: number } & (
  | { readonly player?: number; readonly set: InputValues }
  | { readonly player?: number; readonly command: string; readonly args?: Readonly<Tree> }
  | Exclude<Action, { command: string }>
);

/** Format 1 parsed, or the bytes of a compact tape. */
export type TapeSource = Tape | Uint8Array;

/** A run's log, written down. See docs/tapes.md. */
export interface Tape {
  readonly sametick: 1;
  readonly game: string;
  readonly note?: string;
  readonly seed?: number;
  readonly players?: number | readonly Readonly<Tree>[];
  readonly params?: Readonly<Tree>;
  /** The save that the run began from, in base64. */
  readonly saved?: string;
  readonly ticks: number;
  readonly inputs?: readonly TapeEntry[];
  readonly expect?: readonly (Expectation & { readonly tick: number })[];
  /** `log` is a digest of the seed, params and inputs that the hashes were recorded with. */
  readonly build?: Partial<Build> & { readonly log?: string };
  readonly hashes?: readonly string[];
}
