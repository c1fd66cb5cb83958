import { isFloatArray, mapValues, type Tree } from '../data/data.js';
import { requireObject, show, UsageError, unknownName } from '../data/errors.js';
import { SLOT_MASK } from '../data/limits.js';
import type { NumberType } from '../input/actions.js';
import { type Column, ARRAYS as NUMBER_ARRAYS } from './arrays.js';
import type { Entities } from './entities.js';
import { Query } from './query.js';
import type { Store } from './store.js';
import type { Entity } from './world.js';

/** An `angle` is an `f64` of radians, which the page interpolates the short way round. */
type ColumnType = NumberType | 'angle';

const ARRAYS = { ...NUMBER_ARRAYS, angle: Float64Array };

type FieldTypes = Readonly<Record<string, ColumnType>>;
export type ComponentSchema = Readonly<Record<string, FieldTypes>>;
export type FieldsOf<F> = { -readonly [Name in keyof F]: number };
export type ColumnsOf<F> = {
  readonly [Name in keyof F]: InstanceType<(typeof ARRAYS)[F[Name] & ColumnType]>;
};

interface Component {
  readonly name: string;
  /** One bit per slot. */
  readonly members: Int32Array;
  readonly columns: Readonly<Record<string, Column>>;
  readonly fields: readonly (readonly [name: string, column: Column])[];
}

export function checkComponents(schema: ComponentSchema): void {
  for (const [name, fields] of Object.entries(schema))
    for (const type of Object.values(requireObject(`components.${name}`, fields)))
      if (!Object.hasOwn(ARRAYS, type as string))
        throw new UsageError(unknownName(`field type in ${name}`, type, Object.keys(ARRAYS)));
}

export function componentBytesPerSlot(schema: ComponentSchema): number {
  return Object.values(schema)
    .flatMap((fields) => [1 / 8, ...Object.values(fields).map((type) => ARRAYS[type].BYTES_PER_ELEMENT)])
    .reduce((sum, bytes) => sum + bytes, 0);
}

function isMember({ members }: Component, slot: number): boolean {
  return ((members[slot >>> 5] as number) & (1 << slot)) !== 0;
}

/** A Rapier handle packs an index and a generation into a double's bits. As a number, it is always below this. */
const MAX_HANDLE = 1e-300;

function checkField(component: Component, field: string, value: unknown): Column {
  const column = component.columns[field];
  if (!column)
    throw new Error(unknownName(`field of ${component.name}`, field, Object.keys(component.columns)));
  if (typeof value !== 'number' || Number.isNaN(value))
    throw new Error(`${component.name}.${field} must be a number, got ${show(value)}`);
  if (value > 0 && value < MAX_HANDLE && !isFloatArray(column))
    throw new Error(
      `${component.name}.${field} holds whole numbers, and ${value} is a Rapier handle, which would become 0; make the field 'f64'`,
    );
  return column;
}

/** What `world.get` returns. Being a class instance, it is refused in the state, where it would be an alias. */
class ComponentView {
  constructor(
    readonly component: Component,
    readonly entity: Entity,
    readonly entities: Entities,
  ) {}
}

/** The sandbox's own `Proxy` keeps a record of each one made, which would slow `world.get`. */
const NativeProxy = Proxy;

// A proxy, so that spreading and logging show the fields. Hot loops use columns.
const VIEW: ProxyHandler<ComponentView> = {
  get: (view, field) =>
    field === 'constructor'
      ? ComponentView
      : view.component.columns[field as string]?.[view.entities.slot(view.entity)],
  set(view, field, value) {
    checkField(view.component, field as string, value)[view.entities.slot(view.entity)] = value;
    return true;
  },
  has: (view, field) => field in view.component.columns,
  ownKeys: (view) => Object.keys(view.component.columns),
  getOwnPropertyDescriptor: (view, field) =>
    field in view.component.columns
      ? { value: VIEW.get?.(view, field, view), enumerable: true, configurable: true, writable: true }
      : undefined,
};

/** Component columns in the core's memory, indexed by slot. */
export class Components {
  readonly #all = new Map<string, Component>();
  readonly #store: Store;
  readonly #entities: Entities;
  readonly #queried: Int32Array;

  constructor(schema: ComponentSchema, store: Store, entities: Entities) {
    this.#store = store;
    this.#entities = entities;
    const { buffer } = store.core.memory;
    this.#queried = new Int32Array(buffer, store.core.scratch.value, 256);
    for (const [name, types] of Object.entries(schema)) {
      const members = new Int32Array(buffer, store.addColumn(1 / 8), store.capacity / 32);
      const columns = mapValues(
        types,
        (type) => new ARRAYS[type](buffer, store.addColumn(ARRAYS[type].BYTES_PER_ELEMENT), store.capacity),
      );
      Object.freeze(Object.setPrototypeOf(columns, null));
      this.#all.set(name, { name, members, columns, fields: Object.entries(columns) });
    }
  }

  #named(name: string): Component {
    const component = this.#all.get(name);
    if (!component) throw new Error(unknownName('component', name, this.#all.keys()));
    return component;
  }

  columns(name: string): Component['columns'] {
    return this.#named(name).columns;
  }

  has(entity: Entity, name: string): boolean {
    return isMember(this.#named(name), entity & SLOT_MASK) && this.#store.alive(entity);
  }

  get(entity: Entity, name: string): object {
    const component = this.#named(name);
    if (!isMember(component, this.#entities.slot(entity)))
      throw new Error(
        `${this.#entities.name(entity)} has no ${name} component; add it, or ask world.has first`,
      );
    return new NativeProxy(new ComponentView(component, entity, this.#entities), VIEW);
  }

  check(name: string, values: Readonly<Record<string, unknown>> = {}): void {
    const component = this.#named(name);
    for (const field in values) checkField(component, field, values[field]);
  }

  /** `values` have passed `check`. */
  add(slot: number, name: string, values: Readonly<Record<string, number | undefined>> = {}): void {
    const { members, fields } = this.#named(name);
    members[slot >>> 5] = (members[slot >>> 5] as number) | (1 << slot);
    for (const [field, column] of fields) column[slot] = values[field] ?? 0;
  }

  remove(slot: number, name: string): void {
    const { members, fields } = this.#named(name);
    members[slot >>> 5] = (members[slot >>> 5] as number) & ~(1 << slot);
    for (const [, column] of fields) column[slot] = 0;
  }

  removeAll(slot: number): void {
    for (const component of this.#all.values())
      if (isMember(component, slot)) this.remove(slot, component.name);
  }

  query(names: readonly string[]): Query {
    if (names.length === 0)
      throw new Error('world.query needs at least one component; for a kind, use world.ofKind');
    names.forEach((name, index) => {
      this.#queried[index] = this.#named(name).members.byteOffset;
    });
    return new Query(this.#store, this.#store.core.query(names.length));
  }

  /** Adds every column to the store's running hash. */
  hash(): void {
    const { core, hasher } = this.#store;
    hasher.flush();
    for (const { name, members, fields } of this.#all.values()) {
      core.hashColumn(members.byteOffset, 0, 0, false);
      for (const [field, column] of fields) {
        if (
          core.hashColumn(
            members.byteOffset,
            column.byteOffset,
            column.BYTES_PER_ELEMENT,
            isFloatArray(column),
          )
        )
          continue;
        const owner = this.#entities.name(
          Math.abs(this.#store.ids[column.findIndex(Number.isNaN)] as number),
        );
        throw new Error(`${owner}, ${name}.${field} is NaN; look for a division by zero or a missing value`);
      }
    }
  }

  dump(slot: number): Tree {
    const described: Tree = {};
    for (const component of this.#all.values())
      if (isMember(component, slot))
        described[component.name] = mapValues(component.columns, (column) => column[slot]);
    return described;
  }
}
