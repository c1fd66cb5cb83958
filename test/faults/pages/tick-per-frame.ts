// Counts frames where it should read their timestamps.
import { start } from 'sametick/page';

const run = await start();
let frames = 0;
requestAnimationFrame(function loop() {
  requestAnimationFrame(loop);
  run.frame((frames++ * 1000) / 60);
});
