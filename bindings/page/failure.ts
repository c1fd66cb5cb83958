import type { Tape } from '../../kernel/tape/format.js';
import type { Failure } from '../worker/base-host.js';

/** The game's code threw. The run is paused, and `tape` reproduces the failure under `sametick replay`. */
export class RunError extends Error {
  override name = 'RunError';
  readonly tick: number | null;
  readonly tape: Tape | undefined;

  constructor({ message, tick, tape, stack }: Failure) {
    super(message);
    this.tick = tick;
    this.tape = tape;
    this.stack = stack;
  }
}

export async function toRunError(failure: Failure): Promise<RunError> {
  // The error matters more than its line numbers.
  const stack = await import('../source-maps/source-maps.js')
    .then(({ mapPageStack }) => mapPageStack(failure.stack))
    .catch(() => failure.stack);
  return new RunError({ ...failure, stack });
}
