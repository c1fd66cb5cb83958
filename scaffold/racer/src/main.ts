import { start, touchControls } from 'sametick/page';
import { bindScene } from 'sametick/three';
import {
  type Banner,
  createHud,
  createMenu,
  createStage,
  createWatcher,
  playerName,
  showConnection,
  showProgress,
  tap,
} from '../../common/src/kit/index.js';
import { NOBODY } from './car.js';
import { createEffects } from './effects.js';
import type game from './game.js';
import { createScenery, SUN } from './scenery.js';
import { createScreens } from './screens.js';
import { CONTROLS, KEY_NAMES, SHARED_HELP, SOLO, SOLO_HELP, shareTheComputer } from './seats.js';
import { nameOf, type Racer, resultOf, standingsOf } from './standings.js';
import { createViews, PAINTS } from './views.js';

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
const isOurs = ({ player }: Racer) => player !== NOBODY && (!match || player === match.player);
const standings = () => standingsOf(run.observed, isOurs);
if (match) showConnection(match, { standings });
const run = await start<typeof game>({
  controls: match ? SOLO : CONTROLS,
  online: match,
  onProgress: showProgress,
});
if (!match) shareTheComputer(run);
const touch = touchControls(run, { buttons: { boost: 'Boost' } });
bindScene(run, stage.scene, createViews(run));

const watcher = createWatcher(run);
const isSpectator = () => match?.player === null;

/** The seats that this page follows: its own, or else the one that it watches. */
function seats(): number[] {
  const own = run.observed.cars.flatMap((car, seat) => (isOurs(car) ? [seat] : []));
  return own.length > 0 ? own : [watcher.current ?? 0];
}

const drawScreens = createScreens(run, stage);
const updateEffects = createEffects(run, stage.scene, seats);
const hud = createHud();
createMenu(run, {
  goal: 'Be first round the canyon. Sparks fill the boost tank, and steering opens the throttle too.',
  controls: match ? SOLO_HELP : SHARED_HELP,
  actions: [
    {
      label: 'Restart',
      press: () => run.send('restart'),
      when: () => !isSpectator() && (run.observed.players.length === 1 || run.observed.phase === 'over'),
    },
  ],
  standings,
});

function banner(observed: typeof run.observed): Banner | undefined {
  const { phase, seconds } = observed;
  if (phase === 'over') {
    const action = { label: 'Race again', press: () => tap(run, 'restart') };
    return { ...resultOf(observed, isOurs), ...(!isSpectator() && { action }) };
  }
  const title = { three: '3', two: '2', one: '1', racing: seconds < 0.6 ? 'Go!' : '', closing: '' }[phase];
  return title ? { title } : undefined;
}

function hint({ seconds, players }: typeof run.observed): string | undefined {
  if (seconds > 5 || watcher.current !== undefined || players.length > 1) return undefined;
  if (match) return "Send a friend this page's address";
  return touch ? undefined : 'WASD drives, and Space boosts. Friends join with 2, 3 and 4';
}

run.on<{ player: number }>('joined', ({ player }) => {
  if (match && player !== match.player) hud.toast(`${playerName(player)} has joined`);
  else if (!match && player > 0) hud.toast(`${playerName(player)} drives with ${KEY_NAMES[player]}`);
});
run.on<{ player: number }>('left', ({ player }) => hud.toast(`${playerName(player)} has left`));
run.subscribe((observed) => {
  const cars = observed.cars.map((car, seat) => ({ id: seat, name: nameOf(car), color: PAINTS[seat] }));
  watcher.update(
    observed.cars.some(isOurs) ? undefined : cars,
    isSpectator() ? '' : 'You drive in the next race',
  );
  hud.hint(hint(observed));
  const shown = banner(observed);
  hud.banner(shown);
  hud.standings(!shown && seats().length === 1 ? standings() : undefined);
});

stage.loop(
  run,
  (seconds) => {
    updateEffects(seconds, !run.paused && (!match || match.status.phase === 'playing'));
    drawScreens(seats(), seconds);
  },
  () => {},
);
