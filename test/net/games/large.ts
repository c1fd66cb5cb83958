// A world whose dump is several times what a client may send. A test sets `fault` on one client, to make it diverge.
import { buffer, defineGame } from 'sametick';

export default defineGame({
  name: 'large',
  physics: false,
  buffers: { cells: buffer('u8', 1_600_000) },
  state: () => ({ fault: '', score: 0, heights: new Float64Array(120_000) }),
  setup(world) {
    const cells = world.buffer('cells');
    for (let at = 0; at < 1_600_000; at++) cells.set(at, 10 + (at % 200));
    world.state.heights = world.state.heights.map(() => world.random());
  },
  tick(world) {
    const { state } = world;
    if (state.fault === 'cells') world.buffer('cells').set(1_500_000, 7);
    if (state.fault === 'heights') state.heights[9] = 2;
    if (state.fault === 'score') state.score++;
    state.fault = '';
  },
});
