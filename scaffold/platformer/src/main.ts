// The page: it starts the game in a worker, then draws and sounds what comes back.
import { start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import {
  createHud,
  createSparks,
  createStage,
  melody,
  tap,
  withLoadingBar,
} from '../../common/src/kit/index.js';
import type game from './game.js';
import type { Progress } from './rules/parts.js';
import { loadProgress, saveProgress } from './save.js';
import { followHero } from './view/camera.js';
import { createCoast, loadLevels, ROUNDS } from './view/coast.js';
import { playEffects } from './view/effects.js';
import { models } from './view/models.js';

const stage = createStage({ ...ROUNDS[0].mood, shadowReach: 24, fov: 52 });
const saved = loadProgress();
const [run, levels] = await withLoadingBar((onProgress) =>
  Promise.all([start<typeof game>({ onProgress, params: saved ? { saved } : {} }), loadLevels()]),
);
const hud = createHud('WASD run   ·   Space jump, and again to flap   ·   click to look   ·   M mute');
const sparks = createSparks(stage.scene);
const binding = bindScene(run, stage.scene, models(run, levels));
const updateCoast = createCoast(stage, levels);
const updateCamera = followHero(stage, run);
touchControls(run, { buttons: { jump: 'Jump' } });
playEffects(run, sparks);

let stored = true;
run.on<Progress>('save', (progress) => {
  stored = saveProgress(progress);
});
run.on('flag', () => hud.toast(stored ? 'Checkpoint saved' : 'Checkpoint. This browser allows no saving'));

const again = (label: string) => ({ label, press: () => tap(run, 'restart') });
let before = { level: -1, ended: false };
run.subscribe(({ playing, won, lost, score, targetScore, hearts, level }) => {
  const letters = `${score} of ${targetScore} letters`;
  hud.counters({ Hearts: '♥'.repeat(hearts).padEnd(3, '♡'), Letters: `${score} / ${targetScore}` });
  if (won) hud.banner({ title: 'The post got through', text: letters, action: again('Play again (R)') });
  else if (lost)
    hud.banner({ title: 'Return to sender', text: 'You are out of hearts', action: again('Try again (R)') });
  else hud.banner(playing ? undefined : { title: 'Delivered', text: letters });

  if (level !== before.level) hud.toast(`${ROUNDS[level].title}: reach the lighthouse`);
  if (lost && !before.ended) melody([7, 3, 0, -5], 0.16);
  if ((won || lost) && !before.ended) document.exitPointerLock?.();
  before = { level, ended: won || lost };
});

stage.loop(run, (seconds) => {
  const { level } = run.observed;
  const rafts = run.entities('raft').flatMap(({ entity }) => binding.object(entity) ?? []);
  updateCamera(seconds, levels[level].solids, rafts);
  updateCoast(level, run.seconds);
  sparks.update(seconds);
});
