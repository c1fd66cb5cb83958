import { mouseLook, start, touchControls } from 'sametick/page';

const run = await start();
const inputs = { yaw: 'yaw', pitch: 'pitch', move: 'move' };
// The settings are not the defaults, so the bot has to find them out.
mouseLook(document.documentElement, {
  firstPerson: true,
  run,
  inputs,
  yaw: 2,
  sensitivity: 0.7,
  invertY: true,
});
touchControls(run, { buttons: { fire: 'Fire', stance: 'Stance' } });
requestAnimationFrame(function loop(now) {
  requestAnimationFrame(loop);
  run.frame(now);
});
