// What a game file may import from 'sametick'. A bundled game is handed exactly this.
export { command } from './actions.js';
export { gltf, json } from './assets.js';
export { chartScope } from './charts/scope.js';
export { defineGame } from './game.js';
export { angle, axis, button, delta, stick } from './input.js';
