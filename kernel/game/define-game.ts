import { prepareChart } from '../charts/definition.js';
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
import { type CommandSchema, checkPlayerSchema, type PlayerSchema, readJson } from '../input/actions.js';
import { InputCodec, type InputSchema } from '../input/input.js';
import type { AssetSchema } from '../world/assets.js';
import { type BufferSchema, checkBuffers } from '../world/buffer-schema.js';
import { type ComponentSchema, checkComponents } from '../world/components.js';
import type { ChartSchema, Parts } from '../world/world.js';
import type { Game, LoadContext, Rules } from './game.js';
import { Loader } from './loader.js';
import { checkPredict } from './predict.js';

const OTHER_KEYS = [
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
  'load',
  'save',
  'onCommand',
];
const FUNCTION_KEYS = ['state', 'setup', 'join', 'leave', 'tick', 'filterContact', 'observe'];

function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') throw new UsageError(`${name} must be a function, got ${show(value)}`);
  if (value.constructor.name !== 'Function')
    throw new UsageError(
      `${name} must not be async or a generator: a tick runs to its end at once. Load files with \`assets\`, start libraries in \`load\`, and wait with a chart's \`after\``,
    );
}

function checkSave(save: Tree): number {
  requireKnownKeys('key of save', save, ['version', 'write', 'read']);
  checkFunction('save.write', save.write);
  checkFunction('save.read', save.read);
  return requireInteger('save.version', save.version, 1);
}

function build(definition: Tree): Game {
  requireKnownKeys('key in defineGame', requireObject('a game', definition), [
    ...OTHER_KEYS,
    ...FUNCTION_KEYS,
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
    saveVersion: rules.save === undefined ? 0 : checkSave(requireObject('save', rules.save)),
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
