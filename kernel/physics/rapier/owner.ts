import type { Rapier } from '../../world/world.js';
import type { Handles } from './handles.js';
import type { RapierNamespace, SetName } from './internals.js';

/** What the guards need of the simulation that an instance of Rapier serves. */
export interface Owner {
  readonly rapier: RapierNamespace;
  readonly world: Rapier.World;
  readonly handles: Record<SetName, Handles>;
  holds(wrapper: object): boolean;
  nameOf(wrapper: object): string;
  beforeWrite(call: string): void;
  afterWrite(wrapper: object, method: string): void;
  beforeReadingContacts(): void;
  fail(error: unknown, call: string): unknown;
}
