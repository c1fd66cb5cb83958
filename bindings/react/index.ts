export { useRun } from './context.js';
export { Entities, type EntitiesProps } from './entities.js';
export { useEntities, useGameEvent, useObserved, useOnlineStatus, useRunFrame } from './hooks.js';
export { type Loading, RunProvider, type RunProviderProps } from './provider.js';
export { type TypedFor, typedFor } from './typed.js';
