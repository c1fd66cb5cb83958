import { UsageError } from '../data/errors.js';
import { InputCodec, type InputSchema } from '../input/input.js';
import type { Log } from '../input/log.js';
import type { Recording } from './compact/read.js';
import { TAPE_VERSION, type Tape } from './format.js';
import { listEntries, packHashes } from './write.js';

/** About as many as the largest file of format 1 holds. */
const MAX_LISTED_CHANGES = 4_000_000;

/** The tick by which a log has more changes of input than can be listed. */
function findOverflow(log: Log, ticks: number): number | undefined {
  let changes = 0;
  let before = log.at(0).inputs;
  for (let tick = 1; tick < ticks; tick++) {
    const { inputs } = log.at(tick);
    for (let player = 0; inputs !== before && player < inputs.length; player++)
      if (inputs[player] !== before[player]) changes++;
    if (changes > MAX_LISTED_CHANGES) return tick;
    before = inputs;
  }
  return undefined;
}

/** A record in format 1. Its `inputs` and `hashes` can take gigabytes, so they are listed only when they are read. */
export function listTape({ head, ticks, log, hashes }: Recording, input: InputSchema): Tape {
  return {
    sametick: TAPE_VERSION,
    ...(head as Omit<Tape, 'sametick' | 'ticks'>),
    ticks,
    get inputs() {
      const overflow = findOverflow(log, ticks);
      if (overflow === undefined) return listEntries(log, new InputCodec(input), ticks);
      throw new UsageError(
        `this needs the tape in format 1, which cannot hold more than its first ${overflow} ticks; cut it short with convert --until`,
      );
    },
    get hashes() {
      return hashes && packHashes(hashes);
    },
  };
}
