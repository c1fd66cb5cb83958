// The page: it starts the game in a worker, then draws and sounds what comes back.
import { start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import { Vector3 } from 'three';
import {
  createHud,
  createMenu,
  createSparks,
  createStage,
  melody,
  showProgress,
  tap,
  tone,
} from '../../common/src/kit/index.js';
import type game from './game.js';
import { FIRE, models, scenery } from './models.js';

const stage = createStage({
  sky: { above: 0xffb07a, horizon: 0xc9638a, below: 0x241a52 },
  fog: [20, 70, 0x7a4070],
  sun: { color: 0xffc9a3, intensity: 3.2, from: [-9, 9, -3] },
  ambient: { above: 0xb4bcff, below: 0xf08aa0, intensity: 1.7 },
  shadowReach: 10,
});
const run = await start<typeof game>({ onProgress: showProgress });
const hud = createHud();
createMenu(run, {
  goal: 'Roll over every ember before the time is up. A fall costs only time.',
  controls: [
    { does: 'Roll', keys: 'WASD, arrows', pad: 'Left stick', touch: 'Stick' },
    { does: 'Jump', keys: 'Space', pad: 'A', touch: 'Jump' },
  ],
  actions: [{ label: 'Restart', press: () => run.send('restart') }],
});
const sparks = createSparks(stage.scene);
stage.scene.add(scenery());
bindScene(run, stage.scene, models(run));
const touch = touchControls(run, { buttons: { jump: 'Jump' } });
const hint = `Gather the embers before nightfall${touch ? '' : '. WASD rolls, and Space jumps'}`;

run.on<{ position: number[]; score: number }>('ember', ({ position, score }) => {
  sparks.burst(position, { color: FIRE, count: 40, speed: 6, size: 0.16 });
  melody([10 + score * 2, 17 + score * 2], 0.07);
});
run.on<{ position: number[] | null }>('bump', ({ position }) => {
  if (position) sparks.burst(position, { color: 0xcfc8ff, count: 8, speed: 3 });
  tone({ hz: 140, toHz: 60, seconds: 0.15, wave: 'sine', volume: 0.4 });
});
run.on('jump', () => tone({ hz: 260, toHz: 620 }));
run.on('fell', () => tone({ hz: 500, toHz: 90, seconds: 0.6 }));

const again = { label: 'Play again', press: () => tap(run, 'restart') };
let ended = false;
run.subscribe(({ playing, won, lost, score, targetScore, secondsLeft }) => {
  hud.counters({ Embers: `${score} / ${targetScore}`, Time: secondsLeft.toFixed(1) });
  if (won)
    hud.banner({
      title: 'The beacon is lit',
      text: `${secondsLeft.toFixed(1)} seconds to spare`,
      action: again,
    });
  else if (lost)
    hud.banner({ title: 'Night has fallen', text: `${score} of ${targetScore} embers`, action: again });
  else hud.banner(playing ? undefined : { title: 'Emberroll' });
  hud.hint(score === 0 ? hint : undefined);

  if (won && !ended) sparks.burst([0, 2, 0], { color: FIRE, count: 200, speed: 11, size: 0.22, seconds: 2 });
  if ((won || lost) && !ended) melody(won ? [12, 16, 19, 24, 28] : [7, 3, 0, -5], 0.14);
  ended = won || lost;
});

// The camera leans towards the ball.
const focus = new Vector3();
const goal = new Vector3();
stage.loop(run, (seconds) => {
  const { x, z } = run.observed.player;
  focus.lerp(goal.set(x * 0.25, -0.5, z * 0.2 + 0.5), 1 - Math.exp(-4 * seconds));
  const distance = stage.camera.aspect > 1 ? 17.5 : 22;
  stage.camera.position.set(0, 0.56, 0.83).multiplyScalar(distance).add(focus);
  stage.camera.lookAt(focus);
  sparks.update(seconds);
});
