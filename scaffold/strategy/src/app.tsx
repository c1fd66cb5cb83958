// The run lives exactly as long as the provider. One signal ends the renderer and every listener.
import { useEffect, useState } from 'react';
import type { Loading } from 'sametick/react';
import { createMenu, showProgress } from '../../common/src/kit/index.js';
import { type Board, createBoard } from './board.js';
import { type Commander, createCommander } from './commander.js';
import { CONTROLS } from './devices.js';
import { RunProvider, useRun } from './hooks.js';
import { Hud } from './hud.js';

const GOAL =
  "Take the rival's great lantern before it takes yours. Lanterns lure moths, and the larger swarm wins a fight.";

/** The screen itself is in index.html, so that it shows before React has loaded. The kit writes a failure on it. */
function Progress({ progress }: Loading) {
  useEffect(() => {
    if (progress !== undefined) showProgress(progress);
  }, [progress]);
  return null;
}

function Match() {
  const run = useRun();
  const [match, setMatch] = useState<{ commander: Commander; board: Board }>();
  useEffect(() => {
    const life = new AbortController();
    const commander = createCommander(run, life.signal);
    setMatch({ commander, board: createBoard(run, commander, life.signal) });
    const actions = [{ label: 'Restart', press: commander.restart }];
    life.signal.addEventListener(
      'abort',
      createMenu(run, { goal: GOAL, controls: CONTROLS, actions }).dispose,
    );
    return () => life.abort();
  }, [run]);
  return match && <Hud {...match} />;
}

export function App() {
  // The board's own loop calls `run.frame`, just before it draws.
  return (
    <RunProvider loop={false} fallback={(loading) => <Progress {...loading} />}>
      <Match />
    </RunProvider>
  );
}
