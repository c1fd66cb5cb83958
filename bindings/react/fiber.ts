// What needs three.js itself. It has its own entry point, so that `sametick/react` does not.
import {
  createElement,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { BufferGeometry, type Intersection, Material, type Mesh, type Object3D } from 'three';
import type { Entity } from '../../kernel/world/world.js';
import { bindScene, type SceneBinding } from '../three/bind-scene.js';
import type { InstancedView, InstanceOptions } from '../three/views.js';
import { useLatest, useRun } from './context.js';
import { useFiberLoop } from './fiber-loop.js';
import { useRunFrame } from './hooks.js';

export interface InstancesHandle {
  /** The entity under a pointer event or a raycaster's hit. */
  entityAt(hit: Intersection): Entity | undefined;
}

export interface InstancesProps extends InstanceOptions, Pick<InstancedView, 'geometry' | 'material'> {
  kind: string;
  /** A geometry and a material, as in a `<mesh>`. With no geometry, each entity's colliders give its shape. */
  children?: ReactNode;
  ref?: Ref<InstancesHandle>;
}

const NO_GEOMETRY = /* @__PURE__ */ new BufferGeometry();
const NO_MATERIAL = /* @__PURE__ */ new Material();
const missEveryRay = () => {};

/** Draws all entities of a kind in one call for each shape. Spawns cause no render either. */
export function Instances(props: InstancesProps): ReactNode {
  const { kind, children, ref, castShadow, receiveShadow } = props;
  const run = useRun();
  const latest = useLatest(props);
  const root = useRef<Object3D>(null);
  /** A hidden mesh, to which the children attach themselves. */
  const holder = useRef<Mesh>(null);
  const binding = useRef<SceneBinding>(undefined);
  const [geometry, setGeometry] = useState<BufferGeometry>();
  const [material, setMaterial] = useState<Mesh['material']>();
  const animated = props.update !== undefined;
  useFiberLoop();
  useImperativeHandle(ref, () => ({ entityAt: (hit) => binding.current?.entityAt(hit) }), []);
  function adoptParts(): void {
    const nextGeometry = props.geometry ?? holder.current?.geometry;
    const nextMaterial = props.material ?? holder.current?.material;
    if (nextGeometry !== geometry) setGeometry(nextGeometry);
    if (nextMaterial !== material) setMaterial(nextMaterial);
  }
  useLayoutEffect(adoptParts);
  // A child may attach another part without a render here, as when its texture has loaded.
  useRunFrame(adoptParts);
  useLayoutEffect(() => {
    if (!geometry) return;
    const view: InstancedView = {
      geometry: geometry === NO_GEOMETRY ? undefined : geometry,
      material: material === NO_MATERIAL ? undefined : material,
      castShadow,
      receiveShadow,
      each: (instance, entity) => latest.current.each?.(instance, entity),
      update: animated ? (instance, entity) => latest.current.update?.(instance, entity) : undefined,
    };
    binding.current = bindScene(run, root.current as Object3D, { '*': null, [kind]: view });
    return binding.current.dispose;
  }, [run, kind, geometry, material, castShadow, receiveShadow, animated, latest]);
  return createElement(
    'group',
    { ref: root },
    createElement(
      'mesh',
      { ref: holder, args: [NO_GEOMETRY, NO_MATERIAL], visible: false, raycast: missEveryRay },
      children,
    ),
  );
}
