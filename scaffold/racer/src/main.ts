import { start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import { type Banner, createHud, createStage, tap, withLoadingBar } from '../../common/src/kit/index.js';
import { type Car, NOBODY } from './car.js';
import { createEffects } from './effects.js';
import type game from './game.js';
import { createScenery, SUN } from './scenery.js';
import { clock, createScreens, ordinal } from './screens.js';
import { CONTROLS, KEY_NAMES, SOLO, shareTheComputer } from './seats.js';
import { createViews } from './views.js';

const stage = createStage({
  sky: { above: 0x5a4aa8, horizon: 0xffb27d, below: 0xffb27d },
  fog: [50, 330],
  sun: { color: 0xffd9a8, intensity: 2.7, from: SUN },
  ambient: { above: 0xd4ccff, below: 0xf0b494, intensity: 2 },
  shadowReach: 46,
});
stage.scene.add(createScenery());

// `sametick serve` sends each visitor to a room. Without one, none of the network code is downloaded.
const match = new URLSearchParams(location.search).has('room')
  ? (await import('sametick/net')).online()
  : undefined;
const run = await withLoadingBar((onProgress) =>
  start<typeof game>({ controls: match ? SOLO : CONTROLS, online: match, onProgress }),
);
if (!match) shareTheComputer(run);
touchControls(run, { buttons: { boost: 'Boost' } });
bindScene(run, stage.scene, createViews(run));

const isOurs = ({ player }: Car) => player !== NOBODY && (!match || player === match.player);

/** The seats that this page follows. With no car of its own, it follows the first. */
function seats(): number[] {
  const own = run.observed.cars.flatMap((car, seat) => (isOurs(car) ? [seat] : []));
  return own.length > 0 ? own : [0];
}

const drawScreens = createScreens(run, stage);
const updateEffects = createEffects(run, stage.scene, seats);
const invitation = match ? "send a friend this page's address" : '2 3 4  friends join';
const hud = createHud(`W A S D  drive  ·  Space  boost  ·  R  restart  ·  ${invitation}`);

function banner({ phase, cars, seconds }: typeof run.observed): Banner | undefined {
  const line = match?.status;
  if (line?.phase === 'ended') return { title: 'The match is over', text: line.reason };
  if (line?.phase === 'reconnecting') return { title: 'Reconnecting' };
  if (line?.phase === 'waiting')
    return { title: 'Waiting for players', text: "Send a friend this page's address" };
  if (phase !== 'over') {
    const title = { three: '3', two: '2', one: '1', racing: seconds < 0.6 ? 'Go!' : '', closing: '' }[phase];
    return title ? { title } : undefined;
  }
  const order = cars.toSorted((a, b) => a.place - b.place);
  const [best, ...others] = order.filter(isOurs);
  const winner = order[0].player === NOBODY ? 'A rival wins' : `Player ${order[0].player + 1} wins!`;
  if (!best) return { title: winner };
  return {
    title: best.place > 1 ? `Beaten: ${ordinal(best.place)}` : others.length > 0 ? winner : 'You win!',
    text: best.finishSeconds
      ? `${clock(best.finishSeconds)}  ·  ${best.score} points`
      : 'The flag fell without you',
    action: { label: 'Race again', press: () => tap(run, 'restart') },
  };
}

run.on<{ player: number }>('joined', ({ player }) => {
  if (match)
    hud.toast(
      player === match.player ? "Send a friend this page's address" : `Player ${player + 1} has joined`,
    );
  else if (player > 0) hud.toast(`Player ${player + 1} drives with ${KEY_NAMES[player]}`);
});
run.on<{ player: number }>('left', ({ player }) => hud.toast(`Player ${player + 1} has left`));
run.subscribe((observed) => {
  document.body.classList.toggle('under-way', observed.seconds > 5 && observed.phase !== 'over');
  hud.banner(banner(observed));
});
match?.subscribe(() => hud.banner(banner(run.observed)));

stage.loop(
  run,
  (seconds) => {
    updateEffects(seconds);
    drawScreens(seats(), seconds);
  },
  () => {},
);
