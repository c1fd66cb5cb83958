// Names, loadouts and ready-up. React writes a name as text, whatever is in it.
import { useOnlineStatus } from 'sametick/react';
import { tap } from '../../../common/src/kit/index.js';
import { type Observed, useObserved, useOwnSeat, useRun } from '../hooks.js';
import { NAME_LENGTH } from '../rules/seats.js';
import { PAINTS } from '../view/palette.js';
import { Loadouts } from './loadouts.js';
import { savedName, saveName } from './name.js';

const MARKS: Record<string, string> = { ready: '✓', 'not ready': '…' };

function statusOf({ bot, away, ready }: Observed['seats'][number]): string {
  if (bot) return 'bot';
  if (away) return 'away';
  return ready ? 'ready' : 'not ready';
}

function NameField({ seat }: { seat: number }) {
  const run = useRun();
  const rename = (name: string) => {
    saveName(name);
    run.send('rename', { name });
  };
  return (
    <input
      className="name-field"
      aria-label="Your name"
      placeholder="Your name"
      style={{ borderColor: PAINTS[seat] }}
      maxLength={NAME_LENGTH}
      defaultValue={savedName()}
      onChange={({ currentTarget }) => rename(currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
    />
  );
}

export function Lobby() {
  const run = useRun();
  const own = useOwnSeat();
  const online = useOnlineStatus(Boolean);
  const roster = useObserved(({ seats }) =>
    seats.map((seat) => ({ index: seat.index, name: seat.name, status: statusOf(seat) })),
  );
  return (
    <div className="banner lobby">
      <h1>Tinpot</h1>
      <p>{online ? "Send friends this page's address" : 'Eight wind-up toys, one fort'}</p>
      <ul className="roster">
        {roster.map(({ index, name, status }) => (
          <li key={index} className={index === own ? 'you' : ''} data-status={status}>
            <i style={{ background: PAINTS[index] }} />
            <span>{name}</span>
            <small role="img" aria-label={status}>
              {MARKS[status] ?? status}
            </small>
          </li>
        ))}
      </ul>
      {own === undefined ? (
        <p>You are watching</p>
      ) : (
        <>
          <Loadouts seat={own} />
          <div className="ready-up">
            <NameField seat={own} />
            <button type="button" onClick={() => tap(run, 'restart')}>
              <span>
                {roster[own].status === 'ready' ? 'Not yet' : 'Ready'} <kbd>R</kbd>
              </span>
            </button>
          </div>
        </>
      )}
    </div>
  );
}
