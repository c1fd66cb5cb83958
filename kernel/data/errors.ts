/** The caller or a file is at fault: a bad option, tape or checkpoint. Nothing was changed. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** A save that cannot be opened: damaged, another game's, or newer than this game or this release. */
export class SaveError extends UsageError {
  override name = 'SaveError';
}

/** The game's own code failed. `tick` is null while it loads or sets up. */
export class GameError extends Error {
  override name = 'GameError';
  readonly tick: number | null;

  constructor(
    tick: number | null,
    cause: unknown,
    place: string,
    source?: { mapStack?(stack: string): string },
  ) {
    super(`${place}: ${explain(cause)}`, { cause });
    this.tick = tick;
    // The game's frames are the useful ones, not those of the kernel's catch block.
    const frames =
      cause instanceof Error ? stackFrames(source?.mapStack?.(cause.stack ?? '') ?? cause.stack) : [];
    if (frames.length > 0) this.stack = [`${this.name}: ${this.message}`, ...frames].join('\n');
  }
}

/** Runs `read`, and says where in the input a `UsageError` of its was found. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${place}: ${error.message}`) : error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The call sites in a stack, in V8's form or in Firefox's and Safari's. */
export function stackFrames(stack = ''): string[] {
  return stack.split('\n').filter((line) => /^\s+at |@.*:\d+/.test(line));
}

function explain(cause: unknown): string {
  const message = messageOf(cause);
  const wroteToFrozen =
    cause instanceof TypeError &&
    /not extensible|read.?only|non-(writable|configurable)|Cannot delete/i.test(message);
  return wroteToFrozen
    ? `${message}. Chart contexts, params, inputs, assets and resources are frozen: build a new value, as in assign({ list: ({ context }) => [...context.list, item] })`
    : message;
}

/** A short rendering of any value, for a message. */
export function show(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' && typeof value !== 'string')
    return Object.is(value, -0) ? '-0' : String(value);
  let text: string;
  try {
    text = JSON.stringify(value, (_, item: unknown) =>
      typeof item === 'number' && !Number.isFinite(item) ? String(item) : item,
    );
  } catch {
    return 'an object';
  }
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

export function unknownName(what: string, name: unknown, known: Iterable<string>): string {
  const names = [...known];
  return `unknown ${what} ${show(name)}; ${names.length > 0 ? `use one of: ${names.join(', ')}` : 'the game declares none'}`;
}

export function requireInteger(
  name: string,
  value: unknown,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value + 0;
  throw new UsageError(`${name} must be a whole number from ${min} to ${max}, got ${show(value)}`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function requireObject(name: string, value: unknown): Record<string, unknown> {
  if (isObject(value) && !Array.isArray(value)) return value;
  throw new UsageError(`${name} must be an object, got ${show(value)}`);
}

/** A misspelt key would otherwise be ignored in silence. */
export function requireKnownKeys(what: string, value: object, known: readonly string[]): void {
  for (const key in value) if (!known.includes(key)) throw new UsageError(unknownName(what, key, known));
}
