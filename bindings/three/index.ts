export type { Placement } from './batch.js';
export { bindScene, type SceneBinding } from './bind-scene.js';
export {
  type Level,
  type ModelStream,
  type StreamOptions,
  type StreamStats,
  streamModels,
} from './stream.js';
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
