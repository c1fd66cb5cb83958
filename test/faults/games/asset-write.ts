// Dents the level's mesh. Nothing reads it on this tape, so every hash agrees.
import { gltf } from 'sametick';
import { faulty } from './faulty.js';

export default faulty({
  assets: { level: gltf(new URL('../../../scaffold/platformer/src/levels/evening.glb', import.meta.url)) },
  tick({ tick, assets }) {
    if (tick === 66) assets.level.nodes.find((node) => node.vertices.length > 0).vertices[4] -= 1;
  },
});
