import type { ChartDefinition } from '../charts/definition.js';
import type { Tree } from '../data/data.js';
import { isObject } from '../data/errors.js';
import type { ArgsOf, CommandSchema, PlayerSchema } from '../input/actions.js';
import type { InputCodec, InputSchema } from '../input/input.js';
import type { AssetSchema, AssetsOf, Vec3 } from '../world/assets.js';
import type { BufferSchema } from '../world/buffer-schema.js';
import type { ComponentSchema } from '../world/components.js';
import type { Entity, Part, Parts } from '../world/world.js';
import type { Loader } from './loader.js';
import type { Predict } from './predict.js';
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

interface SaveRules<P extends Parts, Saved> {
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

export function isGame(value: unknown): value is Game {
  return isObject(value) && 'rules' in value && 'codec' in value;
}

export function describe(game: AnyGame): GameDescription {
  const { rules, loader, codec, charts, source, ...description } = game;
  return description;
}
