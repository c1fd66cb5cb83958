import {
  BoxGeometry,
  Color,
  type ColorRepresentation,
  DoubleSide,
  type Material,
  MeshStandardMaterial,
  type Object3D,
} from 'three';
import type { EntityView } from '../page/entity-view.js';
import type { Mirror } from '../page/mirror.js';
import { Batch, type Placement, type Row } from './batch.js';
import { type Disposable, type Resources, resourcesOf } from './resources.js';
import { flatten, modelOf, type ShapeModel } from './shapes.js';
import type { Instance, InstancedView } from './views.js';

/** For an entity with no collider. */
const MARKER: ShapeModel = { key: 'marker', scale: [0.5, 0.5, 0.5], build: () => new BoxGeometry() };
const scratchColor = new Color();

function defaultMaterial({ kind, bodyType }: EntityView, sensor: boolean): Material {
  const hue = ([...kind].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) * 0.618034) % 1;
  const color =
    bodyType === 'fixed' && !sensor ? new Color().setHSL(hue, 0.2, 0.32) : new Color().setHSL(hue, 0.75, 0.5);
  return new MeshStandardMaterial({
    color,
    roughness: 0.7,
    side: DoubleSide,
    ...(sensor && { transparent: true, opacity: 0.45, depthWrite: false }),
  });
}

/** One instance that an entity needs. */
interface Part extends Placement, Pick<ShapeModel, 'key' | 'build'> {
  readonly sensor?: boolean;
}

function partsOf({ shapes }: EntityView, { geometry }: InstancedView): Part[] {
  if (geometry) return [{ key: '', build: () => geometry }];
  if (shapes.length === 0) return [MARKER];
  return shapes.flatMap(flatten).flatMap((part) => {
    const model = modelOf(part.shape);
    return model ? { ...part, ...model } : [];
  });
}

interface Entry {
  readonly batch: Batch;
  /** Each row retains this, so the batch is disposed of once it has been empty for a while. */
  readonly lease: readonly Disposable[];
}

/** One entity's place in a batch. */
export class Handle implements Instance {
  constructor(
    readonly entry: Entry,
    readonly row: Row,
    readonly base: Placement,
  ) {}

  color(color: ColorRepresentation): void {
    this.entry.batch.paint(this.row, scratchColor.set(color));
  }

  place(placement: Placement): void {
    this.entry.batch.place(this.row, { ...this.base, ...placement });
  }
}

/** The instanced meshes of one scene binding, made as they are needed. */
export class Batches {
  readonly #entries = new Map<string, Entry>();

  constructor(
    readonly mirror: Mirror,
    readonly parent: Object3D,
    readonly resources: Resources,
  ) {}

  #entry(
    entity: EntityView,
    view: InstancedView,
    layer: number,
    { key: shape, build, sensor = false }: Part,
  ): Entry {
    const key = JSON.stringify([entity.kind, layer, shape, sensor]);
    let entry = this.#entries.get(key);
    if (entry) return entry;
    const batch = new Batch(
      this.mirror,
      this.parent,
      build(),
      view.material ?? defaultMaterial(entity, sensor),
    );
    Object.assign(batch.mesh, {
      name: entity.kind,
      castShadow: view.castShadow ?? !sensor,
      receiveShadow: view.receiveShadow ?? true,
    });
    const used = resourcesOf(batch.mesh).filter((resource) => resource !== batch.mesh);
    this.resources.retain(used);
    const dispose = () => {
      this.#entries.delete(key);
      batch.dispose();
      this.resources.release(used);
    };
    entry = { batch, lease: [{ dispose }] };
    this.#entries.set(key, entry);
    return entry;
  }

  /** `layer` tells apart the views of one kind. */
  add(entity: EntityView, view: InstancedView, layer: number): Handle[] {
    return partsOf(entity, view).map((part) => {
      const entry = this.#entry(entity, view, layer, part);
      this.resources.retain(entry.lease);
      return new Handle(entry, entry.batch.add(entity, part), part);
    });
  }

  remove({ entry, row }: Handle): void {
    entry.batch.remove(row);
    this.resources.release(entry.lease);
  }

  update(): void {
    for (const { batch } of this.#entries.values()) batch.update();
  }

  rowOf(mesh: Object3D, instanceId: number): Row | undefined {
    for (const { batch } of this.#entries.values()) if (batch.mesh === mesh) return batch.rows[instanceId];
    return undefined;
  }
}
