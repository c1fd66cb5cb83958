// The least that a page can be: it starts the game and turns the loop.
import { start } from 'sametick/page';

const began = performance.now();
const run = await start();
document.title = String(performance.now() - began);
requestAnimationFrame(function loop(now) {
  requestAnimationFrame(loop);
  run.frame(now);
});
