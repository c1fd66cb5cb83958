import { type ChartDefinition, prepareChart } from '../charts/definition.js';
import type { Tree } from '../data/data.js';
import {
  requireInteger,
  requireKnownKeys,
  requireObject,
  show,
  UsageError,
  unknownName,
} from '../data/errors.js';
import { DEFAULT_ENTITIES, MAX_TICK_RATE, SLOT_MASK } from '../data/limits.js';
import {
  type ArgsOf,
  type CommandSchema,
  checkPlayerSchema,
  type PlayerSchema,
  readJson,
} from '../input/actions.js';
import { InputCodec, type InputSchema } from '../input/input.js';
import type { AssetSchema, AssetsOf, Vec3 } from '../world/assets.js';
import { type BufferSchema, checkBuffers } from '../world/buffer-schema.js';
import { type ComponentSchema, checkComponents } from '../world/components.js';
import type { ChartSchema, Entity, Part, Parts } from '../world/world.js';
import { Loader } from './loader.js';
import { checkPredict, type Predict } from './predict.js';
import type { World } from './world.js';

export type PhysicsFlavour = 'simd' | 'scalar';

/** What `load` is given. */
export interface LoadContext<P extends Parts = Parts> {
  readonly seed: number;
  /** Those that the run starts with. */
  readonly params: Readonly<Part<P, 'params'>>;
  readonly assets: AssetsOf<Part<P, 'assets'>>;
  /** In [0, 1), from the seed. It works until `load` ends. */
  random(): number;
}

export interface SaveRules<P extends Parts, Saved> {
  /** A whole number from 1. Raise it whenever the shape of the data changes. */
  version: number;
  /** The data to keep: plain data and typed arrays. It must change nothing. */
  write(world: World<P>): Saved;
  /** Runs after `setup` and the first players' `join`. `data` is what `write` gave at `version`, which may be older. */
  read(world: World<P>, data: NoInfer<Saved>, version: number): void;
}

export interface Rules<P extends Parts, Observed, Saved = unknown> {
  name: string;
  /** Ticks per second. Default 60. */
  tickRate?: number;
  /** Default 'simd'. The two builds give different hashes. `false` leaves Rapier out. */
  physics?: PhysicsFlavour | boolean;
  /** Default `[0, -9.81, 0]`. */
  gravity?: Vec3 | { x: number; y: number; z: number };
  /** How many entities may live at once. Default 65,535, at most 262,143. */
  maxEntities?: number;
  /** The one of `charts` that belongs to the whole game. It starts after `setup`. */
  chart?: keyof Part<P, 'charts'> & string;
  setup?(world: World<P>): void;
  /** Runs after `setup` for each first player, and whenever another arrives. */
  join?(world: World<P>, player: number): void;
  leave?(world: World<P>, player: number): void;
  onCommand?: {
    [Name in keyof Part<P, 'commands'>]: (
      world: World<P>,
      args: ArgsOf<Part<P, 'commands'>[Name]>,
      player: number,
    ) => void;
  };
  tick(world: World<P>): void;
  /** Whether two entities collide. Asked for colliders with `ActiveHooks.FILTER_CONTACT_PAIRS`. */
  filterContact?(world: World<P>, a: Entity, b: Entity): boolean;
  /** Online, a client predicts only the bodies near its player, and draws the rest from confirmed ticks. */
  predict?: Predict<P>;
  /** What the page, tests and tools see. It must change nothing. */
  observe?(world: World<P>): Observed;
  /** Saved games that outlive builds: see `saveGame`, and the option `saved`. */
  save?: SaveRules<P, Saved>;
}

/** A game's declarations, as plain data that can be sent to the page. */
export interface GameDescription {
  readonly name: string;
  readonly tickRate: number;
  readonly physics: PhysicsFlavour | false;
  readonly maxEntities: number;
  readonly input: InputSchema;
  readonly commands: CommandSchema;
  readonly player: PlayerSchema;
  readonly params: Readonly<Tree>;
  readonly components: ComponentSchema;
  readonly buffers: BufferSchema;
  readonly assets: AssetSchema;
  /** 0 for a game with no `save`. */
  readonly saveVersion: number;
}

/** Where a bundled game came from. */
export interface GameSource {
  readonly digest: string;
  /** The asset of this name, as `encodeData` wrote it. */
  readAsset(name: string): Promise<Uint8Array>;
  /** Turns the bundle's lines into the author's. */
  mapStack?(stack: string): string;
}

/** Parts with no knowledge of any one game, for tools. */
export type AnyParts = Required<Parts> & { params: Tree; state: unknown };

export interface Game<P extends Parts = AnyParts, Observed = unknown> extends GameDescription {
  /** @internal */
  readonly rules: Rules<AnyParts, unknown> & {
    state?(): unknown;
    load?(context: LoadContext<AnyParts>): unknown;
  };
  /** @internal */
  readonly loader: Loader;
  /** @internal */
  readonly codec: InputCodec;
  /** @internal */
  readonly charts: ReadonlyMap<string, ChartDefinition>;
  /** @internal */
  readonly source?: GameSource;
  /** Carries the types only. */
  readonly types?: { parts: P; observed: Observed };
}

export type AnyGame = Game<Parts>;
export type PartsOf<G extends AnyGame> = NonNullable<G['types']>['parts'];
export type ObservedOf<G extends AnyGame> = NonNullable<G['types']>['observed'];
export type WorldOf<G extends AnyGame> = World<PartsOf<G>>;

const DATA_KEYS = [
  'name',
  'tickRate',
  'physics',
  'gravity',
  'maxEntities',
  'input',
  'commands',
  'player',
  'params',
  'components',
  'buffers',
  'charts',
  'chart',
  'assets',
  'predict',
];
const FUNCTION_KEYS = ['state', 'setup', 'join', 'leave', 'tick', 'filterContact', 'observe'];

function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') throw new UsageError(`${name} must be a function, got ${show(value)}`);
  if (value.constructor.name !== 'Function')
    throw new UsageError(
      `${name} must not be async or a generator: a tick runs to its end at once. Load files with \`assets\`, start libraries in \`load\`, and wait with a chart's \`after\``,
    );
}

function checkSave(save: unknown): number {
  const { version, write, read } = requireObject('save', save);
  requireKnownKeys('key of save', save as Tree, ['version', 'write', 'read']);
  checkFunction('save.write', write);
  checkFunction('save.read', read);
  return requireInteger('save.version', version, 1, Number.MAX_SAFE_INTEGER);
}

function build(definition: Tree): Game {
  requireKnownKeys('key in defineGame', requireObject('a game', definition), [
    ...DATA_KEYS,
    ...FUNCTION_KEYS,
    'load',
    'save',
    'onCommand',
  ]);
  const rules = definition as unknown as Game['rules'];
  const { name, tickRate = 60, physics = true, maxEntities = DEFAULT_ENTITIES, onCommand = {} } = rules;
  const {
    input = {},
    commands = {},
    player = {},
    params = {},
    components = {},
    buffers = {},
    charts = {},
    assets = {},
  } = definition as Parts;
  if (typeof name !== 'string' || name === '') throw new UsageError(`a game needs a name, got ${show(name)}`);
  if (![true, false, 'simd', 'scalar'].includes(physics))
    throw new UsageError(`physics must be 'simd', 'scalar' or false, got ${show(physics)}`);
  for (const key of FUNCTION_KEYS)
    if (key === 'tick' || definition[key] !== undefined) checkFunction(key, definition[key]);
  if (rules.load !== undefined && typeof rules.load !== 'function')
    throw new UsageError(`load must be a function, got ${show(rules.load)}`);
  requireKnownKeys('command in onCommand', onCommand, Object.keys(commands));
  for (const [key, declared] of Object.entries(commands)) {
    if (!declared?.args) throw new UsageError(`commands.${key} must be made by command()`);
    checkFunction(`onCommand.${key}`, onCommand[key]);
  }
  for (const [key, asset] of Object.entries(assets))
    if (!asset?.format) throw new UsageError(`assets.${key} must be made by gltf() or json()`);
  if (rules.chart !== undefined && !Object.hasOwn(charts, rules.chart))
    throw new UsageError(unknownName('chart', rules.chart, Object.keys(charts)));
  checkComponents(components);
  if (rules.predict !== undefined) checkPredict(rules.predict, physics !== false);
  return {
    name,
    input,
    commands,
    components,
    assets,
    rules,
    tickRate: requireInteger('tickRate', tickRate, 1, MAX_TICK_RATE),
    maxEntities: requireInteger('maxEntities', maxEntities, 1, SLOT_MASK),
    physics: physics === true ? 'simd' : physics,
    player: checkPlayerSchema(player),
    buffers: checkBuffers(buffers),
    saveVersion: rules.save === undefined ? 0 : checkSave(rules.save),
    params: readJson('params', params),
    codec: new InputCodec(input),
    loader: new Loader(),
    charts: new Map(Object.entries(charts).map(([key, machine]) => [key, prepareChart(key, machine)])),
  };
}

type None = Record<never, never>;

/** Checks a game's definition and infers its types. Only `name` and `tick` are required. */
export function defineGame<
  Input extends InputSchema = None,
  Commands extends CommandSchema = None,
  Params extends object = None,
  State = None,
  const Components extends ComponentSchema = None,
  Charts extends ChartSchema = None,
  Assets extends AssetSchema = None,
  Observed = undefined,
  const Player extends PlayerSchema = None,
  Resources extends object = None,
  Buffers extends BufferSchema = None,
  Saved = unknown,
>(
  definition: {
    input?: Input;
    commands?: Commands;
    /** What each player brings, such as `{ name: 'string' }`. Read it with `world.player`. */
    player?: Player;
    /** Defaults. The values used go on the tape. */
    params?: Params;
    state?: () => State;
    components?: Components;
    /** Long arrays, such as `{ cells: buffer('u8', 1_000_000) }`. Use them through `world.buffer`. */
    buffers?: Buffers;
    charts?: Charts;
    assets?: Assets;
    /**
     * Runs before `setup`, once for each simulation, and may wait. What it returns is `world.resources`. Write it
     * above the functions that use that, so that its type is known there.
     */
    load?(
      context: LoadContext<NoInfer<{ params: Params; assets: Assets }>>,
    ): Resources | Promise<Resources> | Promise<void> | void;
  } & Rules<
    NoInfer<{
      input: Input;
      commands: Commands;
      player: Player;
      params: Params;
      state: State;
      components: Components;
      buffers: Buffers;
      charts: Charts;
      assets: Assets;
      resources: Resources;
    }>,
    Observed,
    Saved
  >,
): Game<
  {
    input: Input;
    commands: Commands;
    player: Player;
    params: Params;
    state: State;
    components: Components;
    buffers: Buffers;
    charts: Charts;
    assets: Assets;
    resources: Resources;
  },
  Observed
> {
  return build(definition as unknown as Tree) as never;
}

export function isGame(value: unknown): value is Game {
  return typeof value === 'object' && value !== null && 'rules' in value && 'codec' in value;
}

export function describe({
  name,
  tickRate,
  physics,
  maxEntities,
  input,
  commands,
  player,
  params,
  components,
  buffers,
  assets,
  saveVersion,
}: AnyGame): GameDescription {
  return {
    name,
    tickRate,
    physics,
    maxEntities,
    input,
    commands,
    player,
    params,
    components,
    buffers,
    assets,
    saveVersion,
  };
}
