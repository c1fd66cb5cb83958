/** A job was stopped at one of its limits. */
export class LimitError extends Error {}

export class MemoryError extends LimitError {
  override name = 'MemoryError';

  constructor(megabytes: number | undefined) {
    super(`it took more than ${megabytes} MB of memory`);
  }
}
