import { type ReactNode, useSyncExternalStore } from 'react';
import type { ObservedOf } from 'sametick';
import type { Board } from './board.js';
import { brightenable, type Commander, type Desk } from './commander.js';
import { useEffects } from './effects.js';
import type game from './game.js';
import { useObserved } from './hooks.js';
import { BRIGHTEN_COST, RIVAL, SITES, WILD, YOU } from './mere.js';
import { COLORS } from './views.js';

/** A click leaves the focus where it was, so that Space still works the map. */
function Button({
  press,
  keys,
  disabled,
  children,
}: {
  press(): void;
  keys: string;
  disabled?: boolean;
  children: ReactNode;
}) {
  return (
    <button type="button" onClick={press} onMouseDown={(event) => event.preventDefault()} disabled={disabled}>
      {children} <kbd>{keys}</kbd>
    </button>
  );
}

function hintFor(observed: ObservedOf<typeof game>, { selected, undos }: Desk): string | undefined {
  if (observed.over) return undefined;
  if (observed.lanterns[0].attackers > 0) return 'Your great lantern is under attack!';
  if (undos === 0 && observed.score === 0)
    return selected.length > 0 ? 'Now choose where the moths should fly' : 'Choose your amber lantern';
  return undos < 3 && observed.seconds < 30 ? 'More moths win. Take the great blue lantern' : undefined;
}

type Place = { x: string; y: string };

function Tally({ site, at }: { site: number; at: Place }) {
  const { side, moths, attackers } = useObserved(({ lanterns }) => {
    const { side, moths, attackers } = lanterns[site];
    return { side, moths, attackers };
  });
  return (
    <div className="tally" style={{ left: at.x, top: at.y, color: COLORS[side] }}>
      {moths}
      {attackers > 0 && <small> −{attackers}</small>}
    </div>
  );
}

function Moths({ side }: { side: number }) {
  return useObserved(({ lanterns }) =>
    lanterns.reduce((sum, lantern) => sum + (lantern.side === side ? lantern.moths : 0), 0),
  );
}

function Balance() {
  const lanterns = useObserved(({ lanterns }) => lanterns.map(({ entity, side }) => ({ entity, side })));
  const held = (side: number) => lanterns.filter((lantern) => lantern.side === side);
  return (
    <div
      className="balance"
      role="img"
      aria-label={`You hold ${held(YOU).length} of ${SITES.length} lanterns`}
    >
      {[YOU, WILD, RIVAL].flatMap(held).map(({ entity, side }) => (
        <i key={entity} style={{ background: COLORS[side], opacity: side === WILD ? 0.3 : 1 }} />
      ))}
    </div>
  );
}

/** Each part selects what it shows, so a tick renders only the numbers that it changed. */
export function Hud({ commander, board }: { commander: Commander; board: Board }) {
  const desk = useSyncExternalStore(commander.subscribe, commander.desk);
  const anchors = useSyncExternalStore(onResize, board.anchors);
  const { selected, cursor, share, undos } = desk;
  const hint = useObserved((observed) => hintFor(observed, desk));
  const canBrighten = useObserved((observed) => brightenable(observed, selected).length > 0);
  const result = useObserved(({ over, won, score, seconds }) => (over ? { won, score, seconds } : undefined));
  const percent = (site: number): Place => ({
    x: `${anchors[site].x * 100}%`,
    y: `${anchors[site].y * 100}%`,
  });
  useEffects(board);

  return (
    <div className="hud">
      <svg className="routes" aria-hidden="true">
        {cursor !== undefined &&
          selected.map((site) => (
            <line
              key={site}
              x1={percent(site).x}
              y1={percent(site).y}
              x2={percent(cursor).x}
              y2={percent(cursor).y}
            />
          ))}
      </svg>
      {SITES.map(({ x, z }, site) => (
        <Tally key={`${x} ${z}`} site={site} at={percent(site)} />
      ))}

      <div className="top">
        <div className="counter">
          You
          <b>
            <Moths side={YOU} />
          </b>
        </div>
        <Balance />
        <div className="counter">
          Rival
          <b style={{ color: COLORS[RIVAL] }}>
            <Moths side={RIVAL} />
          </b>
        </div>
      </div>
      <div className="hint" role="status">
        {hint}
      </div>

      <div className="banner" role="status">
        {result && (
          <>
            <h1>{result.won ? 'The mere is yours' : 'Your light is out'}</h1>
            <p>
              {result.score} points in {result.seconds} seconds
            </p>
            <Button press={commander.restart} keys="R">
              {result.won ? 'Play again' : 'Try again'}
            </Button>
          </>
        )}
      </div>

      <div className="orders">
        <Button press={commander.undo} keys="Z" disabled={undos === 0}>
          Undo
        </Button>
        <Button press={commander.selectAll} keys="E" disabled={result !== undefined}>
          Select all
        </Button>
        <Button press={commander.toggleShare} keys="Q">
          Send {share === 1 ? 'all' : 'half'}
        </Button>
        <Button press={commander.brighten} keys="B" disabled={!canBrighten}>
          Brighten −{BRIGHTEN_COST}
        </Button>
      </div>
    </div>
  );
}

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}
