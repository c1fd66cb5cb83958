export * from './art.js';
export * from './hud.js';
export * from './sound.js';
export * from './sparks.js';
export * from './stage.js';
