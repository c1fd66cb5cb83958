// The page: it starts the game in a worker, then draws and sounds what comes back.
import { mouseLook, start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import {
  createHud,
  createMenu,
  createSparks,
  createStage,
  melody,
  releaseMouse,
  showProgress,
  tap,
} from '../../common/src/kit/index.js';
import type game from './game.js';
import { startSaved } from './save.js';
import { followHero } from './view/camera.js';
import { createCoast, loadLevels, ROUNDS } from './view/coast.js';
import { playEffects } from './view/effects.js';
import { models } from './view/models.js';

const stage = createStage({ ...ROUNDS[0].mood, shadowReach: 24, fov: 52 });
const [{ run, save, refusal }, levels] = await Promise.all([
  startSaved((saved) => start<typeof game>({ onProgress: showProgress, saved })),
  loadLevels(),
]);
const hud = createHud();
const look = mouseLook(stage.canvas, { run, pitch: 0.27, minPitch: 0 });
createMenu(run, {
  goal: 'Carry the letters to the lighthouse. A flag saves the game, and gives your hearts back.',
  controls: [
    { does: 'Run', keys: 'WASD, arrows', pad: 'Left stick', touch: 'Stick' },
    { does: 'Jump; again to flap', keys: 'Space', pad: 'A', touch: 'Jump' },
    { does: 'Look', keys: 'Click, then the mouse; Q, E', pad: 'Right stick', touch: 'Drag' },
  ],
  actions: [
    {
      label: 'Restart level',
      press: () => run.send('restart'),
      when: () => run.observed.playing || run.observed.lost,
    },
  ],
  look,
});
const sparks = createSparks(stage.scene);
const binding = bindScene(run, stage.scene, models(run, levels));
const updateCoast = createCoast(stage, levels);
const updateCamera = followHero(stage, run, look);
const touch = touchControls(run, { buttons: { jump: 'Jump' } });
const hint = touch ? undefined : 'WASD runs. Space jumps, and again flaps. Click to look around';
playEffects(run, sparks);

let stored = Promise.resolve(true);
run.on('save', () => {
  stored = save();
});
run.on('checkpoint', async () =>
  hud.toast((await stored) ? 'Checkpoint saved' : 'Checkpoint. The game could not be saved'),
);

const again = (label: string) => ({ label, press: () => tap(run, 'restart') });
let before = { level: -1, ended: false };
run.subscribe(({ playing, won, lost, score, letterCount, hearts, level, flag }) => {
  const letters = `${score} of ${letterCount} letters`;
  hud.counters({ Hearts: '♥'.repeat(hearts).padEnd(3, '♡'), Letters: `${score} / ${letterCount}` });
  if (won) hud.banner({ title: 'The post got through', text: letters, action: again('Play again (R)') });
  else if (lost)
    hud.banner({ title: 'Return to sender', text: 'You are out of hearts', action: again('Try again (R)') });
  else hud.banner(playing ? undefined : { title: 'Delivered', text: letters });

  hud.hint(level === 0 && flag === 0 ? hint : undefined);
  if (level !== before.level) hud.toast(`${ROUNDS[level].title}: reach the lighthouse`);
  if (lost && !before.ended) melody([7, 3, 0, -5], 0.16);
  if ((won || lost) && !before.ended) releaseMouse();
  before = { level, ended: won || lost };
});

if (refusal) {
  hud.toast('A saved game could not be opened. It was left as it is');
  console.warn(refusal);
}

stage.loop(run, (seconds) => {
  const { level } = run.observed;
  const rafts = run.entities('raft').flatMap(({ entity }) => binding.object(entity) ?? []);
  updateCamera(seconds, levels[level].solids, rafts);
  updateCoast(level, run.seconds);
  sparks.update(seconds);
});
