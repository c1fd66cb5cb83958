// What a player is told about the connection: who they are, when it falters, and how to go on once it has ended.
import type { EndCause, Online, OnlineStatus, Phase } from 'sametick/net';
import { add, createLayer, redrawn, setText } from './dom.js';
import { drawBanner } from './hud.js';
import { releaseMouse } from './menu.js';
import type { Standings } from './standings.js';

export interface ConnectionOptions {
  /** Default: Player 1, Player 2 and so on. */
  nameOf?(player: number): string;
  /** Shown once the match has ended, if this page was ever in it. */
  standings?(): Standings | undefined;
  /** A headline for what the game gave `world.end`. */
  title?(result: OnlineStatus['result']): string;
}

export const playerName = (player: number) => `Player ${player + 1}`;

const TROUBLES: Partial<Record<Phase, string>> = {
  connecting: 'Connecting…',
  waiting: "Waiting for players. Send a friend this page's address",
  stalled: 'The connection has stalled…',
  reconnecting: 'Reconnecting…',
};

const ENDINGS: Record<EndCause, [title: string, again: string]> = {
  finished: ['The match is over', 'Start again'],
  closed: ['The match is over', 'Start again'],
  left: ['You have left the match', 'Join again'],
  full: ['This room is full', 'Try again'],
  refused: ['Could not join', 'Try again'],
  outdated: ['The game has been updated', 'Reload'],
  replaced: ['You are playing elsewhere', 'Play here'],
  failed: ['The match has failed', 'Start again'],
  lost: ['The connection is lost', 'Try again'],
};

/** A link to this room, to watch or to play. */
function addRoomLink(parent: Element, label: string, spectate: boolean): void {
  const url = new URL(location.href);
  if (spectate) url.searchParams.set('spectate', '');
  else url.searchParams.delete('spectate');
  add(parent, 'a', '', label).href = url.href;
}

/** Call it before `start`, so that it also shows a wait or a refusal over the loading screen. */
export function showConnection(match: Online, { nameOf = playerName, ...options }: ConnectionOptions = {}) {
  const { root, signal, dispose } = createLayer('connection');
  const note = add(root, 'div', 'note');
  const ending = add(root, 'div', 'ending panel');
  note.role = 'status';
  ending.role = 'alert';
  let played = false;

  // Drawn again if the standings change: the last ticks may reach the screen after the news of the end.
  type End = Pick<OnlineStatus, 'cause' | 'reason' | 'result' | 'spectating'> & { standings?: Standings };
  const showEnding = redrawn<End>(
    ending,
    ({ cause = 'closed', reason = '', result, spectating, standings }) => {
      const [title, label] = ENDINGS[cause];
      const finished = cause === 'finished';
      drawBanner(ending, {
        title: (finished && options.title?.(result)) || title,
        text: finished || cause === 'full' ? undefined : reason.charAt(0).toUpperCase() + reason.slice(1),
        standings,
        action: { label: spectating ? 'Watch again' : label, press: () => location.reload() },
      });
      if (spectating) addRoomLink(ending, 'Play instead', false);
      else if (cause === 'full') addRoomLink(ending, 'Watch the match', true);
      releaseMouse();
      document.querySelector<HTMLDialogElement>('.menu dialog')?.close();
    },
  );

  function show({ phase, player, cause, reason, result, spectating }: OnlineStatus): void {
    const ended = phase === 'ended';
    played ||= phase === 'playing';
    root.dataset.phase = phase;
    setText(note, ended ? '' : (TROUBLES[phase] ?? (player === null ? '' : `You are ${nameOf(player)}`)));
    const standings =
      ended && played && !document.querySelector('#loading') ? options.standings?.() : undefined;
    showEnding(ended ? { cause, reason, result, spectating, standings } : undefined);
  }

  const timer = setInterval(() => show(match.status), 500);
  const unsubscribe = match.subscribe(show);
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    unsubscribe();
  });
  return { dispose };
}
