// The run lives exactly as long as the provider. One signal ends the renderer and every listener.
import { useEffect, useState } from 'react';
import type { Loading } from 'sametick/react';
import { type Board, createBoard } from './board.js';
import { type Commander, createCommander } from './commander.js';
import { RunProvider, useRun } from './hooks.js';
import { Hud } from './hud.js';

function LoadingScreen({ progress, error }: Loading) {
  return (
    <div id="loading">
      <h1>Wickmere</h1>
      <progress aria-label="Loading" value={progress} />
      {error && <p>The game could not start: {error.message}</p>}
    </div>
  );
}

function Match() {
  const run = useRun();
  const [match, setMatch] = useState<{ commander: Commander; board: Board }>();
  useEffect(() => {
    const life = new AbortController();
    const commander = createCommander(run, life.signal);
    setMatch({ commander, board: createBoard(run, commander, life.signal) });
    return () => life.abort();
  }, [run]);
  return match && <Hud {...match} />;
}

export function App() {
  // The board's own loop calls `run.frame`, just before it draws.
  return (
    <RunProvider loop={false} fallback={(loading) => <LoadingScreen {...loading} />}>
      <Match />
    </RunProvider>
  );
}
