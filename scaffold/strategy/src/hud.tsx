import { type ReactNode, useSyncExternalStore } from 'react';
import type { Board } from './board.js';
import { brightenable, type Commander, type Desk } from './commander.js';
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

function hintFor({ observed, selected, undos }: Desk): string | undefined {
  if (observed.over) return undefined;
  if (observed.lanterns[0].attackers > 0) return 'Your great lantern is under attack!';
  if (undos === 0 && observed.score === 0)
    return selected.length > 0 ? 'Now choose where the moths should fly' : 'Choose your amber lantern';
  return undos < 3 && observed.seconds < 30 ? 'More moths win. Take the great blue lantern' : undefined;
}

export function Hud({ commander, board }: { commander: Commander; board: Board }) {
  const desk = useSyncExternalStore(commander.subscribe, commander.desk);
  const anchors = useSyncExternalStore(onResize, board.anchors);
  const { observed, selected, cursor, share, undos } = desk;
  const { lanterns, over, won, score, seconds } = observed;
  const mothsOf = (side: number) =>
    lanterns.reduce((sum, lantern) => sum + (lantern.side === side ? lantern.moths : 0), 0);
  const percent = (site: number) => ({ x: `${anchors[site].x * 100}%`, y: `${anchors[site].y * 100}%` });
  const hint = hintFor(desk);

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
      {lanterns.map(({ entity, side, moths, attackers }, site) => (
        <div
          key={entity}
          className="tally"
          style={{ left: percent(site).x, top: percent(site).y, color: COLORS[side] }}
        >
          {moths}
          {attackers > 0 && <small> −{attackers}</small>}
        </div>
      ))}

      <div className="top">
        <div className="counter">
          You<b>{mothsOf(YOU)}</b>
        </div>
        <div
          className="balance"
          role="img"
          aria-label={`You hold ${lanterns.filter(({ side }) => side === YOU).length} of ${SITES.length} lanterns`}
        >
          {[YOU, WILD, RIVAL].flatMap((side) =>
            lanterns
              .filter((lantern) => lantern.side === side)
              .map(({ entity }) => (
                <i key={entity} style={{ background: COLORS[side], opacity: side === WILD ? 0.3 : 1 }} />
              )),
          )}
        </div>
        <div className="counter">
          Rival<b style={{ color: COLORS[RIVAL] }}>{mothsOf(RIVAL)}</b>
        </div>
      </div>
      <div className="hint" role="status">
        {hint}
      </div>

      <div className="banner" role="status">
        {over && (
          <>
            <h1>{won ? 'The mere is yours' : 'Your light is out'}</h1>
            <p>
              {score} points in {seconds} seconds
            </p>
            <Button press={commander.restart} keys="R">
              {won ? 'Play again' : 'Try again'}
            </Button>
          </>
        )}
      </div>

      <div className="orders">
        <Button press={commander.undo} keys="Z" disabled={undos === 0}>
          Undo
        </Button>
        <Button press={commander.selectAll} keys="E" disabled={over}>
          Select all
        </Button>
        <Button press={commander.toggleShare} keys="Q">
          Send {share === 1 ? 'all' : 'half'}
        </Button>
        <Button press={commander.brighten} keys="B" disabled={brightenable(desk).length === 0}>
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
