// The run lives exactly as long as this component. One signal ends the worker, the renderer and every listener.
import { useEffect, useState } from 'react';
import { start } from 'sametick/page';
import { type Board, createBoard } from './board.js';
import { type Commander, createCommander } from './commander.js';
import type game from './game.js';
import { Hud } from './hud.js';

export function App() {
  const [match, setMatch] = useState<{ commander: Commander; board: Board }>();
  const [progress, setProgress] = useState<number>();
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    const life = new AbortController();
    start<typeof game>({ signal: life.signal, onProgress: setProgress })
      .then((run) => {
        const commander = createCommander(run);
        setMatch({ commander, board: createBoard(run, commander) });
      })
      .catch((error) => {
        if (life.signal.aborted) return;
        setFailure(error instanceof Error ? error.message : String(error));
        reportError(error);
      });
    return () => life.abort();
  }, []);

  if (match) return <Hud {...match} />;
  return (
    <div id="loading">
      <h1>Wickmere</h1>
      <progress aria-label="Loading" value={progress} />
      {failure && <p>The game could not start: {failure}</p>}
    </div>
  );
}
