// The types that a game shares with every part of the kernel.
import type { AnyStateMachine, InputFrom } from 'xstate';
import type * as Rapier from '#generated/rapier/exports.js';
import type { CommandSchema, PlayerSchema } from '../input/actions.js';
import type { InputSchema } from '../input/input.js';
import type { AssetSchema, Quat, Vec3 } from './assets.js';
import type { BufferSchema } from './buffer-schema.js';
import type { ComponentSchema, FieldsOf } from './components.js';

export type { Rapier };

/** A non-zero number with a generation: once despawned, it never names another entity. */
export type Entity = number;

export type ChartSchema = Readonly<Record<string, AnyStateMachine>>;

/** What a game declares. To type a helper function, name only the parts that it uses: `World<{ state: State }>`. */
export interface Parts {
  input?: InputSchema;
  commands?: CommandSchema;
  player?: PlayerSchema;
  params?: object;
  state?: unknown;
  components?: ComponentSchema;
  buffers?: BufferSchema;
  charts?: ChartSchema;
  assets?: AssetSchema;
  resources?: object;
}

export type Part<P extends Parts, Key extends keyof Parts> =
  P extends Record<Key, infer Given extends Parts[Key]>
    ? Key extends 'state'
      ? Given
      : Given & {}
    : Key extends 'state'
      ? unknown
      : Record<never, never>;

export type ComponentName<P extends Parts> = keyof Part<P, 'components'> & string;
export type BufferName<P extends Parts> = keyof Part<P, 'buffers'> & string;
export type ChartName<P extends Parts> = keyof Part<P, 'charts'> & string;

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export interface Spawn<P extends Parts = Parts> {
  /** Names the entity for the view, for messages and for `world.ofKind`. */
  kind: string;
  /** Overrides the body's own translation and rotation. */
  pose?: Partial<Pose>;
  body?: Rapier.RigidBodyDesc;
  /** Without a `body`, they get a fixed one. */
  colliders?: readonly (Rapier.ColliderDesc | null)[];
  /** `false` keeps these colliders from asking for collision events. */
  events?: boolean;
  /** Components. An omitted field is 0. */
  with?: { [Name in ComponentName<P>]?: Partial<FieldsOf<Part<P, 'components'>[Name]>> };
  chart?: ChartName<P>;
  /** The chart's XState `input`. */
  chartInput?: ChartName<P> extends never ? unknown : InputFrom<Part<P, 'charts'>[ChartName<P>]>;
  /** Plain data for the page, such as a colour or a model's name. The rules cannot read it. */
  view?: Readonly<Record<string, unknown>>;
}

export interface Collision {
  readonly a: Entity;
  readonly b: Entity;
  /** False when the two part, or one is despawned. */
  readonly started: boolean;
  readonly sensor: boolean;
  /** Null for sensors and for stops. The normal points from `a` to `b`. */
  readonly point: Vec3 | null;
  readonly normal: Vec3 | null;
  readonly impulse: number;
}
