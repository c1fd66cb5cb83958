import { requireInteger, requireKnownKeys } from '../../kernel/data/errors.js';
import type { AnyGame, Game, ObservedOf, PartsOf } from '../../kernel/game/game.js';
import type { SimOptions } from '../../kernel/sim.js';
import type { ColumnName } from '../../kernel/timeline/frames.js';
import type { BufferName, Part, Parts } from '../../kernel/world/world.js';
import type { RunSetup } from './base-run.js';
import type { Binding, Bindings } from './bindings.js';
import { Connection } from './connection.js';
import { extensions, type PageExtension } from './extensions.js';
import { toRunError } from './failure.js';
import { Run } from './run.js';

type ControlsOf<P extends Parts> = { readonly [Name in keyof Part<P, 'input'>]?: Binding };
type ColumnOf<Components> = {
  [Name in keyof Components & string]: `${Name}.${keyof Components[Name] & string}`;
}[keyof Components & string];

/** Where a run comes from, if it is not this page's own. */
export interface RunSource {
  connect(): Connection;
  open(connection: Connection, setup: RunSetup, onProgress?: (fraction: number) => void): Promise<Run>;
}

export interface StartOptions<P extends Parts> extends SimOptions<P> {
  /** Component fields that the page reads, such as `'unit.hp'`. */
  columns?: readonly ColumnOf<Part<P, 'components'>>[];
  /** The buffers that the page reads with `run.buffer`. */
  buffers?: readonly BufferName<P>[];
  /** Replaces default bindings; a list gives one set per player. `false` listens to no device. */
  controls?: ControlsOf<P> | readonly ControlsOf<P>[] | false;
  paused?: boolean;
  /**
   * By how many ticks the poses on screen trail the clock. From 2 on, no tick is guessed. Default: 0, or 2 while the
   * game is too heavy to rerun in time. Online, the server sets the delay.
   */
  delayTicks?: number;
  /** From `online()` in `sametick/net`. The server then chooses the seed, players and params, and the run never pauses. */
  online?: RunSource | undefined;
  /** Aborting it cancels the start, or disposes of the run. */
  signal?: AbortSignal;
  /** `false` runs the kernel on the page, for a debugger. */
  worker?: boolean;
  /** `false` keeps the devtools and test hooks off this run, as for a ghost beside the one that is played. */
  tools?: boolean;
  /** Told how much of the physics and the assets has arrived, from 0 to 1. */
  onProgress?(fraction: number): void;
}

declare global {
  /** What a tool puts on the page before it loads, to drive the game from outside. */
  var __SAMETICK_HARNESS__: PageExtension | undefined;
}

const MAX_DELAY_TICKS = 60;

const KEYS = [
  'seed',
  'players',
  'params',
  'saved',
  'from',
  'tape',
  'columns',
  'buffers',
  'controls',
  'paused',
  'delayTicks',
  'worker',
  'tools',
  'onProgress',
  'signal',
  'online',
];

export type RunOf<G extends AnyGame> = Run<PartsOf<G>, ObservedOf<G>>;

/** Every player who is present from the start gets the default bindings, whether `controls` names them or not. */
function controlsFor(
  controls: StartOptions<Parts>['controls'] = {},
  players: SimOptions<Parts>['players'] = 1,
) {
  const length = Math.max(1, typeof players === 'number' ? players : players.length);
  return controls && (Object.assign(Array(length).fill({}), [controls].flat()) as Bindings[]);
}

/** Starts the game that the Vite plugin was given. For its types, write `start<typeof game>()` with `import type game`. */
export async function start<G extends AnyGame = Game>(
  options: StartOptions<PartsOf<G>> = {},
): Promise<RunOf<G>> {
  requireKnownKeys('option of start', options, KEYS);
  requireInteger('delayTicks', options.delayTicks ?? 0, 0, MAX_DELAY_TICKS);
  // Extensions pause, seek and restart, which a match does not.
  const offered = [...(options.online ? [] : extensions), globalThis.__SAMETICK_HARNESS__];
  const tools = options.tools === false ? [] : offered.filter((tool) => tool !== undefined);
  let chosen = options as StartOptions<Parts>;
  for (const tool of tools) chosen = (await tool.configure?.(chosen)) ?? chosen;
  const {
    columns: names = [],
    buffers = [],
    controls,
    paused = false,
    delayTicks,
    worker = true,
    tools: _tools,
    onProgress,
    signal,
    online,
    ...opening
  } = chosen;
  const columns = (names as readonly string[]).map((name) => name.split('.') as unknown as ColumnName);
  let connection: Connection | undefined;
  const cancel = () => connection?.close(signal?.reason);
  const views = buffers.length > 0 ? await import('./buffer-view.js') : undefined;
  // React's StrictMode aborts its first start at once, and that one needs no worker.
  await Promise.resolve();
  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  try {
    connection = online?.connect() ?? (worker ? Connection.worker() : await Connection.inline());
    signal?.throwIfAborted();
    const setup = { columns, buffers, createViews: views?.createViews, paused, delayTicks };
    let run: Run;
    if (online)
      run = await online.open(connection, { ...setup, controls: controlsFor(controls) }, onProgress);
    else {
      const opened = await connection.call('open', { ...opening, columns, buffers }, onProgress);
      if (opened.failure) throw await toRunError(opened.failure);
      run = new Run(connection, opened, { ...setup, controls: controlsFor(controls, opened.start?.players) });
      if (opening.from)
        await run.adoptPicks().catch((error) => {
          run.dispose();
          throw error;
        });
    }
    if (signal?.aborted) run.dispose();
    signal?.throwIfAborted();
    onProgress?.(1);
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
