// The sights, the gauges and the list of knockouts. Each part renders only when what it shows changes.
import { useState } from 'react';
import { useGameEvent } from 'sametick/react';
import { useObserved, useOwnSeat } from '../hooks.js';
import { LOADOUTS } from '../rules/loadouts.js';
import type { Blow } from '../rules/weapons.js';
import { PAINTS } from '../view/palette.js';
import { Loadouts } from './loadouts.js';
import { useScoreboard } from './panels.js';

const FEED_LENGTH = 4;

function Name({ seat }: { seat: number }) {
  const name = useObserved(({ seats }) => seats[seat].name);
  return <b style={{ color: PAINTS[seat] }}>{name}</b>;
}

/** Confirmed knockouts only, so that no line has to be taken back. */
function Feed() {
  const [lines, setLines] = useState<(Blow & { key: number })[]>([]);
  const addLine = (blow: Blow) =>
    setLines((before) => [...before, { ...blow, key: (before.at(-1)?.key ?? 0) + 1 }].slice(-FEED_LENGTH));
  useGameEvent('knockout', addLine, { confirmed: true });
  return (
    <div className="feed">
      {lines.map(({ key, seat, by }) => (
        <div key={key}>
          <Name seat={by} /> ✕ <Name seat={seat} />
        </div>
      ))}
    </div>
  );
}

/** A new key makes a new element, which plays its animation again. */
function Sights({ seat }: { seat: number }) {
  const [dealt, setDealt] = useState(0);
  const [taken, setTaken] = useState(0);
  useGameEvent<Blow>('hit', (blow) => {
    if (blow.by === seat) setDealt((count) => count + 1);
    if (blow.seat === seat) setTaken((count) => count + 1);
  });
  return (
    <>
      {taken > 0 && <div className="hurt" key={`taken ${taken}`} />}
      {dealt > 0 && <div className="hit-mark" key={`dealt ${dealt}`} />}
      <div className="crosshair" />
    </>
  );
}

function Gauges({ seat }: { seat: number }) {
  const { health, overwound, shell, ready } = useObserved(({ seats }) => {
    const { health, overwound, loadout, shellReady } = seats[seat];
    return {
      health,
      overwound,
      shell: LOADOUTS[loadout].shell.kind,
      ready: Math.floor(shellReady * 20) / 20,
    };
  });
  return (
    <div className="gauges">
      <div className="counter" data-low={health < 35}>
        {overwound ? 'Overwound ×2' : 'Health'}
        <progress aria-label="Health" max={100} value={health} />
      </div>
      <div className="counter shell">
        {shell}
        <progress aria-label="Shell" value={ready} />
      </div>
    </div>
  );
}

export function Hud({ seat }: { seat: number }) {
  const own = useOwnSeat() === seat;
  const fighting = useObserved(({ phase }) => phase === 'fighting');
  const beatenBy = useObserved(({ seats }) => (seats[seat].fighter ? undefined : seats[seat].beatenBy));
  useScoreboard(seat);
  if (!fighting) return null;
  return (
    <div className="hud">
      <Feed />
      {beatenBy === undefined ? (
        <>
          <Sights seat={seat} />
          <Gauges seat={seat} />
        </>
      ) : (
        <div className="banner down">
          Unwound by <Name seat={beatenBy} />
          {own && <Loadouts seat={seat} />}
        </div>
      )}
    </div>
  );
}
