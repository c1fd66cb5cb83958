// The ways to draw a kind of entity.
import type { BufferGeometry, ColorRepresentation, Material, Object3D } from 'three';
import type { EntityView } from '../page/entity-view.js';
import type { Placement } from './batch.js';

/** One instance, to be changed from `each` or `update`. */
export interface Instance {
  color(color: ColorRepresentation): void;
  place(placement: Placement): void;
}

export interface InstanceOptions {
  /** Both default to true. */
  castShadow?: boolean;
  receiveShadow?: boolean;
  /** Runs once, when the entity appears. */
  each?(instance: Instance, entity: EntityView): void;
  /** Runs in every frame. */
  update?(instance: Instance, entity: EntityView): void;
}

export interface InstancedView extends InstanceOptions {
  /** Without one, the entity's colliders give the shapes. */
  readonly geometry?: BufferGeometry;
  readonly material?: Material | Material[];
}

export interface ObjectView {
  /** The binding sets its position and quaternion. Animate its children. */
  readonly object: Object3D;
  /** Runs in every frame. */
  update?(entity: EntityView): void;
  dispose?(): void;
}

export type ObjectFactory = (entity: EntityView) => Object3D | ObjectView;

/** `null` draws nothing. */
export type KindView = ObjectFactory | InstancedView | readonly InstancedView[] | null;

/** Draws all entities of a kind in one call. */
export function instanced(
  geometry: BufferGeometry,
  material: Material | Material[],
  options: InstanceOptions = {},
): InstancedView {
  return { ...options, geometry, material };
}

/** Draws entities in the shapes of their colliders, instanced. Without a material, each kind gets a colour of its own. */
export function colliders(material?: Material, options: InstanceOptions = {}): InstancedView {
  return { ...options, material };
}
