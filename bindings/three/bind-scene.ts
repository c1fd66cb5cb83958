import type { Intersection, Object3D } from 'three';
import { SLOT_MASK } from '../../kernel/data/limits.js';
import type { Entity } from '../../kernel/world/world.js';
import type { EntityView } from '../page/entity-view.js';
import { safely } from '../page/listeners.js';
import type { Mirror } from '../page/mirror.js';
import { Batches, type Handle } from './batches.js';
import { type Disposable, Resources, resourcesOf } from './resources.js';
import {
  colliders,
  type InstancedView,
  type KindView,
  type ObjectFactory,
  type ObjectView,
} from './views.js';

export interface SceneBinding {
  /** The object that a factory made for this entity. */
  object(entity: Entity): Object3D | undefined;
  /** The entity that a raycaster hit. */
  entityAt(hit: Intersection): Entity | undefined;
  /** Disposing of the run does this too. */
  dispose(): void;
}

interface Placed {
  readonly view: ObjectView;
  readonly entity: EntityView;
  readonly resources: readonly Disposable[];
}

/** @internal The first scene that is bound to this mirror. */
export function sceneOf({ listeners }: Mirror): Object3D | undefined {
  return [...listeners].find(({ scene }) => scene)?.scene as Object3D | undefined;
}

/**
 * Keeps a scene in step with a run, during each `run.frame`.
 * A kind with no view is drawn from its colliders, unless `'*'` gives another default.
 */
export function bindScene(
  run: { readonly mirror: Mirror; readonly signal: AbortSignal },
  scene: Object3D,
  views: Readonly<Record<string, KindView>> = {},
): SceneBinding {
  const { mirror } = run;
  const resources = new Resources();
  const batches = new Batches(mirror, scene, resources);
  const objects = new Map<number, Placed>();
  const handles = new Map<number, Handle[]>();
  const animated = new Map<Handle, InstancedView>();
  const fallback = views['*'] === undefined ? colliders() : views['*'];

  function addObject(entity: EntityView, made: ReturnType<ObjectFactory>): void {
    const view = 'isObject3D' in made ? { object: made } : made;
    const { object } = view;
    object.name ||= entity.kind;
    // The checks find it by this, because a loaded model has a name of its own.
    object.userData.kind ??= entity.kind;
    entity.place(object);
    const placed = { view, entity, resources: resourcesOf(object) };
    objects.set(entity.slot, placed);
    resources.retain(placed.resources);
    scene.add(object);
  }

  function added(entity: EntityView): void {
    const view = Object.hasOwn(views, entity.kind) ? views[entity.kind] : fallback;
    if (typeof view === 'function') addObject(entity, view(entity));
    else if (view) {
      const taken: Handle[] = [];
      handles.set(entity.slot, taken);
      for (const [index, layer] of [view].flat().entries())
        for (const handle of batches.add(entity, layer, index)) {
          taken.push(handle);
          layer.each?.(handle, entity);
          if (layer.update) animated.set(handle, layer);
        }
    }
  }

  function removed({ slot }: EntityView): void {
    for (const handle of handles.get(slot) ?? []) {
      batches.remove(handle);
      animated.delete(handle);
    }
    handles.delete(slot);
    const placed = objects.get(slot);
    if (!placed) return;
    objects.delete(slot);
    placed.view.object.removeFromParent();
    resources.release(placed.resources);
    placed.view.dispose?.();
  }

  function drawn(): void {
    objects.forEach(({ entity, view }) => {
      if (mirror.poses.hasChanged(entity.slot)) entity.place(view.object);
      view.update?.(entity);
    });
    animated.forEach((layer, handle) => layer.update?.(handle, handle.row.view));
    batches.update();
    // After a restart, what the new run does not use is freed without the usual wait.
    resources.collect(mirror.tick === 0);
  }

  const listener = {
    scene,
    added: (entity: EntityView) => safely(added, entity),
    removed: (entity: EntityView) => safely(removed, entity),
    drawn,
  };
  function dispose(): void {
    if (!mirror.listeners.delete(listener)) return;
    run.signal.removeEventListener('abort', dispose);
    for (const entity of mirror.views) if (entity) removed(entity);
    resources.collect(true);
  }

  for (const entity of mirror.views) if (entity) added(entity);
  batches.update();
  mirror.listeners.add(listener);
  run.signal.addEventListener('abort', dispose);
  return {
    dispose,
    object(entity) {
      const placed = objects.get(entity & SLOT_MASK);
      return placed?.entity.entity === entity ? placed.view.object : undefined;
    },
    entityAt({ object, instanceId }) {
      const row = instanceId === undefined ? undefined : batches.rowOf(object, instanceId);
      if (row) return row.view.entity;
      const ancestors = new Set([object]);
      object.traverseAncestors((ancestor) => ancestors.add(ancestor));
      return [...objects.values()].find((placed) => ancestors.has(placed.view.object))?.entity.entity;
    },
  };
}
