import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { start, touchControls } from 'sametick/page';
import { showConnection, showProgress } from '../../common/src/kit/index.js';
import { App } from './app.js';
import type game from './game.js';
import { RunProvider } from './hooks.js';
import { CONTROLS, TOUCH_BUTTONS } from './ui/controls.js';
import { savedName } from './ui/name.js';
import { standingsOf } from './ui/standings.js';

const player = { name: savedName() };

// The server sends each visitor to a room. Without one, none of the network code is downloaded.
const match = new URLSearchParams(location.search).has('room')
  ? (await import('sametick/net')).online({ player, token: decodeURIComponent(location.hash.slice(1)) })
  : undefined;
let seats: typeof run.observed.seats = [];
if (match)
  showConnection(match, {
    nameOf: (number) => seats.find((seat) => seat.player === number)?.name ?? 'here',
    standings: () => standingsOf(run.observed, match.player),
    title: (result) =>
      result?.player === match.player && result?.player !== null ? 'You win!' : `${result?.winner} wins`,
  });

const run = await start<typeof game>({
  online: match,
  ...(!match && { players: [player] }),
  controls: CONTROLS,
  columns: ['fighter.yaw', 'fighter.pitch', 'fighter.shield', 'fighter.overwound'],
  onProgress: showProgress,
});
run.subscribe((observed) => {
  seats = observed.seats;
});
if (match?.player !== null) touchControls(run, { buttons: TOUCH_BUTTONS });

createRoot(document.querySelector('#app') as HTMLElement).render(
  <StrictMode>
    <RunProvider run={run} online={match} loop={false}>
      <App />
    </RunProvider>
  </StrictMode>,
);
