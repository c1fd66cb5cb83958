import { start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import { createHud, createStage, tap, withLoadingBar } from '../../common/src/kit/index.js';
import { NOBODY } from './car.js';
import { createEffects } from './effects.js';
import type game from './game.js';
import { createScenery, SUN } from './scenery.js';
import { clock, createScreens, ordinal } from './screens.js';
import { CONTROLS, KEY_NAMES, shareTheComputer } from './seats.js';
import { createViews } from './views.js';

const stage = createStage({
  sky: { above: 0x5a4aa8, horizon: 0xffb27d, below: 0xffb27d },
  fog: [50, 330],
  sun: { color: 0xffd9a8, intensity: 2.7, from: SUN },
  ambient: { above: 0xd4ccff, below: 0xf0b494, intensity: 2 },
  shadowReach: 46,
});
stage.scene.add(createScenery());

const run = await withLoadingBar((onProgress) => start<typeof game>({ controls: CONTROLS, onProgress }));
shareTheComputer(run);
touchControls(run, { buttons: { boost: 'Boost' } });
bindScene(run, stage.scene, createViews(run));

/** The seats that this page follows. With no car of its own, it follows the first. */
function seats(): number[] {
  const own = run.observed.cars.flatMap(({ player }, seat) => (player !== NOBODY ? [seat] : []));
  return own.length > 0 ? own : [0];
}

const drawScreens = createScreens(run, stage);
const updateEffects = createEffects(run, stage.scene, seats);
const hud = createHud('W A S D  drive  ·  Space  boost  ·  R  restart  ·  2 3 4  friends join');

run.on<{ player: number }>(
  'joined',
  ({ player }, { tick }) => tick > 0 && hud.toast(`Player ${player + 1} drives with ${KEY_NAMES[player]}`),
);
run.on<{ player: number }>('left', ({ player }) => hud.toast(`Player ${player + 1} has left`));
run.subscribe(({ phase, cars, seconds }) => {
  document.body.classList.toggle('under-way', seconds > 5 && phase !== 'over');
  if (phase !== 'over') {
    const title = { three: '3', two: '2', one: '1', racing: seconds < 0.6 ? 'Go!' : '', closing: '' }[phase];
    return hud.banner(title ? { title } : undefined);
  }
  const [best] = seats()
    .map((seat) => cars[seat])
    .sort((a, b) => a.place - b.place);
  const who = seats().length > 1 ? `Player ${best.player + 1} wins!` : 'You win!';
  hud.banner({
    title: best.place === 1 ? who : `Beaten: ${ordinal(best.place)}`,
    text: best.finishSeconds ? `${clock(best.finishSeconds)}  ·  ${best.score} points` : 'The flag fell without you',
    action: { label: 'Race again', press: () => tap(run, 'restart') },
  });
});

stage.loop(
  run,
  (seconds) => {
    updateEffects(seconds);
    drawScreens(seats(), seconds);
  },
  () => {},
);
