// What a game file may import from 'sametick'. A bundled game is handed exactly this.

export { command } from '../input/actions.js';
export { angle, axis, button, choice, delta, integer, stick } from '../input/input.js';
export { gltf, json } from '../world/assets.js';
export { buffer } from '../world/buffer-schema.js';
export { chartScope } from './chart-scope.js';
export { defineGame } from './define-game.js';
