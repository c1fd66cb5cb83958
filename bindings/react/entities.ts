// React Three Fiber makes the groups, so nothing here imports three.js at run time.
import { createElement, memo, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Object3D } from 'three';
import { show, UsageError } from '../../kernel/data/errors.js';
import type { EntityView } from '../page/entity-view.js';
import { useRun } from './context.js';
import { useFiberLoop } from './fiber-loop.js';
import { useEntities } from './hooks.js';

export interface EntitiesProps {
  kind: string;
  /** What to draw at each entity's pose. A function is called when its entity appears, not in each frame. */
  children: ReactNode | ((entity: EntityView) => ReactNode);
}

interface PlacedProps {
  entity: EntityView;
  draw: EntitiesProps['children'];
  groups: Map<number, Object3D>;
}

const Placed = /* @__PURE__ */ memo(({ entity, draw, groups }: PlacedProps) => {
  const ref = useRef<Object3D>(null);
  useLayoutEffect(() => {
    const group = ref.current as Object3D;
    entity.place(group);
    group.visible = true;
    groups.set(entity.entity, group);
    return () => void groups.delete(entity.entity);
  }, [entity, groups]);
  return createElement('group', { ref, name: entity.kind }, typeof draw === 'function' ? draw(entity) : draw);
});

/** Draws its children once for each entity of a kind, in a group that follows the entity with no render. */
export function Entities({ kind, children }: EntitiesProps): ReactNode {
  if (typeof kind !== 'string')
    throw new UsageError(`<Entities> needs a kind, as in <Entities kind="crate">, got ${show(kind)}`);
  const run = useRun();
  const entities = useEntities(kind);
  const root = useRef<Object3D>(null);
  const groups = useRef(new Map<number, Object3D>()).current;
  useFiberLoop();
  useLayoutEffect(() => {
    const { mirror } = run;
    const follow = (group: Object3D, id: number) => {
      const entity = run.entity(id);
      // React may unmount a despawned entity only after this frame has been drawn.
      if (!entity) group.visible = false;
      else if (mirror.poses.hasChanged(entity.slot)) entity.place(group);
    };
    return mirror.listen({ scene: root.current, drawn: () => groups.forEach(follow) });
  }, [run, groups]);
  return createElement(
    'group',
    { ref: root },
    entities.map((entity) => createElement(Placed, { key: entity.entity, entity, draw: children, groups })),
  );
}
