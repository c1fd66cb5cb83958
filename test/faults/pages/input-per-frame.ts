// Gives each input the time of the frame that noticed it.
import { start } from 'sametick/page';

const run = await start();
const feed = run.feed.bind(run);
const noticed = [];
run.feed = (changes) => void noticed.push(...changes);
requestAnimationFrame(function loop(now) {
  requestAnimationFrame(loop);
  feed(noticed.splice(0).map((change) => ({ ...change, timeMs: now })));
  run.frame(now);
});
