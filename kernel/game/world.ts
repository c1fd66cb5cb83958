// The types of what a game's functions are given.
import type { AnyStateMachine, ContextFrom, EventFromLogic, StateValue } from 'xstate';
import type { ValuesOf } from '../input/actions.js';
import type { InputOf } from '../input/input.js';
import type { Character, CharacterOptions, PidOptions } from '../physics/controllers/controllers.js';
import type { ContactForce } from '../physics/corrections/contact-forces.js';
import type { AssetsOf } from '../world/assets.js';
import type { CellsOf, WorldBuffer } from '../world/buffer-schema.js';
import type { ColumnsOf, FieldsOf } from '../world/components.js';
import type {
  BufferName,
  ChartName,
  Collision,
  ComponentName,
  Entity,
  Part,
  Parts,
  Pose,
  Rapier,
  Spawn,
} from '../world/world.js';

type ButtonName<P extends Parts> = keyof Part<P, 'input'> & string;

export interface Chart<Machine = AnyStateMachine> {
  /** The transition happens at once. */
  send(event: EventFromLogic<Extract<Machine, AnyStateMachine>>): void;
  readonly value: StateValue;
  readonly context: Readonly<ContextFrom<Machine>>;
  /** True once a top-level final state is reached. */
  readonly done: boolean;
  matches(value: StateValue): boolean;
  hasTag(tag: string): boolean;
}

type AnyChart<P extends Parts> = Chart<
  ChartName<P> extends never ? AnyStateMachine : Part<P, 'charts'>[ChartName<P>]
>;

export interface World<P extends Parts = Parts> {
  /** 0 in the first tick. */
  readonly tick: number;
  /** Seconds per tick. */
  readonly dt: number;
  readonly seed: number;
  /** In [0, 1), from the seed. `Math.random` is the same stream. */
  random(): number;

  state: Part<P, 'state'>;
  readonly params: Readonly<Part<P, 'params'>>;
  readonly assets: AssetsOf<Part<P, 'assets'>>;
  /** What `load` returned. No snapshot holds it, so the rules must not change it. */
  readonly resources: Readonly<Part<P, 'resources'>>;

  /** The players present, in rising order. */
  readonly players: readonly number[];
  /** Those of them whose connection is down, and who may still come back. */
  readonly away: readonly number[];
  /** How many are watching an online match. */
  readonly spectators: number;
  /** What this player joined with. It is there in `join`, and stays after `leave` until the number is taken again. */
  player(player: number): ValuesOf<Part<P, 'player'>>;
  input(player: number): InputOf<Part<P, 'input'>>;
  pressed(player: number, button: ButtonName<P>): boolean;
  released(player: number, button: ButtonName<P>): boolean;

  spawn(spawn: Spawn<P>): Entity;
  /** Does nothing to an entity that is already gone. */
  despawn(entity: Entity): void;
  alive(entity: Entity): boolean;
  /** Also answers for an entity that `collisions` names and that is gone. */
  kind(entity: Entity): string;
  pose(entity: Entity): Pose;
  /** Moves an entity that has no body or a kinematic one. The page draws the way there. */
  move(entity: Entity, pose: Partial<Pose>): void;
  /** Puts any entity somewhere else, with no streak on the page. Velocity is kept. */
  teleport(entity: Entity, pose: Partial<Pose>): void;

  /** A live view: assigning to a field changes the entity. */
  get<Name extends ComponentName<P>>(entity: Entity, component: Name): FieldsOf<Part<P, 'components'>[Name]>;
  has(entity: Entity, component: ComponentName<P>): boolean;
  add<Name extends ComponentName<P>>(
    entity: Entity,
    component: Name,
    fields?: Partial<FieldsOf<Part<P, 'components'>[Name]>>,
  ): void;
  remove(entity: Entity, component: ComponentName<P>): void;
  /** The entities with all these components, in slot order. `for...of` skips one that is despawned meanwhile. */
  query(...components: ComponentName<P>[]): readonly Entity[];
  /** Like `query`, by kind. */
  ofKind(kind: string): readonly Entity[];
  /** A component's fields as typed arrays, indexed by `slot(entity)`. They stay valid for the simulation's life. */
  columns<Name extends ComponentName<P>>(component: Name): ColumnsOf<Part<P, 'components'>[Name]>;
  slot(entity: Entity): number;
  /** It stays valid for the simulation's life. */
  buffer<Name extends BufferName<P>>(name: Name): WorldBuffer<CellsOf<Part<P, 'buffers'>[Name]>>;

  /** This simulation's own Rapier. Build every descriptor from it. */
  readonly rapier: typeof Rapier;
  readonly physics: Rapier.World;
  body(entity: Entity): Rapier.RigidBody;
  entityOf(part: Rapier.Collider | Rapier.RigidBody): Entity;
  /** The entity's controller, made on first use. `options` count only then. */
  character(entity: Entity, options?: CharacterOptions): Character;
  vehicle(entity: Entity): Rapier.DynamicRayCastVehicleController;
  pid(entity: Entity, options?: PidOptions): Rapier.PidController;
  /** What started or stopped touching in the last step. */
  readonly collisions: readonly Collision[];
  /** The last step's forces on colliders with `ActiveEvents.CONTACT_FORCE_EVENTS`, if over their threshold. */
  readonly contactForces: readonly ContactForce[];

  /** An entity's chart or, with no argument, the game's. */
  chart(entity?: Entity): AnyChart<P>;
  /** With the chart's name, `send` and `context` have that machine's types. 0 is the game. */
  chart<Name extends ChartName<P>>(entity: Entity, name: Name): Chart<Part<P, 'charts'>[Name]>;
  /** Tells the page that something happened. */
  emit(type: string, data?: unknown): void;
  /** Ends an online match after this tick, with a result in JSON. Only the first call counts. A local run goes on. */
  end(result?: object): void;
  readonly ended: boolean;
}
