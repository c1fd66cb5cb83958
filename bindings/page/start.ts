import { requireKnownKeys } from '../../kernel/errors.js';
import type { ColumnName } from '../../kernel/frames.js';
import type { AnyGame, Game, ObservedOf, PartsOf } from '../../kernel/game.js';
import type { SimOptions } from '../../kernel/sim.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { Part, Parts } from '../../kernel/world.js';
import type { Binding, Bindings } from './bindings.js';
import { Connection } from './connection.js';
import { extensions, type PageExtension } from './extensions.js';
import { toRunError } from './failure.js';
import { Run } from './run.js';

type ControlsOf<P extends Parts> = { readonly [Name in keyof Part<P, 'input'>]?: Binding };
type ColumnOf<Components> = { [Name in keyof Components & string]: `${Name}.${keyof Components[Name] & string}` }[keyof Components &
  string];

export interface StartOptions<P extends Parts> extends SimOptions<P> {
  /** A tape to play. */
  tape?: Tape;
  /** Component fields that the page reads, such as `'unit.hp'`. */
  columns?: readonly ColumnOf<Part<P, 'components'>>[];
  /** Replaces default bindings; a list gives one set per player. `false` listens to no device. */
  controls?: ControlsOf<P> | readonly ControlsOf<P>[] | false;
  paused?: boolean;
  /** Aborting it cancels the start, or disposes of the run. */
  signal?: AbortSignal;
  /** `false` runs the kernel on the page, for a debugger. */
  worker?: boolean;
  /** Told how much of the physics and the assets has arrived, from 0 to 1. */
  onProgress?(fraction: number): void;
}

declare global {
  /** What a tool puts on the page before it loads, to drive the game from outside. */
  var __SAMETICK_HARNESS__: PageExtension | undefined;
}

const KEYS = ['seed', 'players', 'params', 'from', 'tape', 'columns', 'controls', 'paused', 'worker', 'onProgress', 'signal'];

export type RunOf<G extends AnyGame> = Run<PartsOf<G>, ObservedOf<G>>;

/** Starts the game that the Vite plugin was given. For its types, write `start<typeof game>()` with `import type game`. */
export async function start<G extends AnyGame = Game>(options: StartOptions<PartsOf<G>> = {}): Promise<RunOf<G>> {
  requireKnownKeys('option of start', options, KEYS);
  const tools = [...extensions, ...(globalThis.__SAMETICK_HARNESS__ ? [globalThis.__SAMETICK_HARNESS__] : [])];
  let chosen = options as StartOptions<Parts>;
  for (const tool of tools) chosen = (await tool.configure?.(chosen)) ?? chosen;
  const { columns: names = [], controls = {}, paused = false, worker = true, onProgress, signal, ...opening } = chosen;
  const columns = (names as readonly string[]).map((name) => name.split('.') as unknown as ColumnName);
  let connection: Connection | undefined;
  const cancel = () => connection?.close(signal?.reason);
  // React's StrictMode aborts its first start at once, and that one needs no worker.
  await Promise.resolve();
  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  try {
    connection = worker ? Connection.worker() : await Connection.inline();
    signal?.throwIfAborted();
    const opened = await connection.call('open', { ...opening, columns }, onProgress);
    if (opened.failure) throw await toRunError(opened.failure);
    signal?.throwIfAborted();
    onProgress?.(1);
    const seats = Array.from({ length: Math.max(1, opened.start?.players ?? 1) }, () => ({}));
    const run = new Run(connection, opened, {
      columns,
      paused,
      controls: controls && (Object.assign(seats, [controls].flat()) as Bindings[]),
    });
    signal?.addEventListener('abort', () => run.dispose(), { signal: run.signal });
    for (const tool of tools) tool.attach(run);
    return run as unknown as RunOf<G>;
  } catch (error) {
    connection?.close(error as Error);
    if (!signal?.aborted) for (const tool of tools) tool.fail?.(error);
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
