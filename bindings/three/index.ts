export type { Placement } from './batch.js';
export { bindScene, type SceneBinding } from './bind-scene.js';
export {
  colliders,
  type Instance,
  type InstancedView,
  type InstanceOptions,
  instanced,
  type KindView,
  type ObjectFactory,
  type ObjectView,
} from './views.js';
