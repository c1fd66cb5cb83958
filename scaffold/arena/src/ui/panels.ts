// The kit's plain DOM panels, each for as long as its component is mounted.
import { useEffect, useState } from 'react';
import type { MouseLook } from 'sametick/page';
import { useOnlineStatus } from 'sametick/react';
import {
  type Banner,
  createHud,
  createMenu,
  createWatcher,
  releaseMouse,
  tap,
} from '../../../common/src/kit/index.js';
import { type Observed, usePlayer, useRun } from '../hooks.js';
import { PAINTS } from '../view/palette.js';
import { HELP } from './controls.js';
import { leadersOf, standingsOf } from './standings.js';

export function useMenu(look: MouseLook | undefined): void {
  const run = useRun();
  const player = usePlayer();
  const alone = useOnlineStatus((status) => !status);
  useEffect(() => {
    const menu = createMenu(run, {
      goal: `The first to ${run.observed.knockoutsToWin} knockouts takes the round. Oil heals, and the golden key doubles damage.`,
      controls: HELP,
      actions: alone ? [{ label: 'Back to the lobby', press: () => void run.restart() }] : [],
      look,
      standings: () => standingsOf(run.observed, player),
    });
    return menu.dispose;
  }, [run, player, alone, look]);
}

/** The seat that a spectator has chosen to follow. */
export function useWatcher(watching: boolean): number | undefined {
  const run = useRun();
  const [seat, setSeat] = useState<number>();
  useEffect(() => {
    if (!watching) return;
    const watcher = createWatcher(run);
    const unsubscribe = run.subscribe(({ seats }) => {
      watcher.update(seats.map(({ index, name }) => ({ id: index, name, color: PAINTS[index] })));
      setSeat(watcher.current);
    });
    return () => {
      unsubscribe();
      watcher.dispose();
    };
  }, [run, watching]);
  return watching ? seat : undefined;
}

function bannerOf(observed: Observed, player: number | null, again: () => void): Banner | undefined {
  const { phase, round, seats, winner, winnerName, knockoutsToWin } = observed;
  if (phase === 'countdown') return { title: `Round ${round}`, text: `First to ${knockoutsToWin} knockouts` };
  if (phase !== 'interval' && phase !== 'over') return undefined;
  const standings = standingsOf(observed, player);
  if (phase === 'interval') return { title: `Round ${round} to ${winnerName}`, standings };
  const title = seats[winner].player === player ? 'You win!' : `${winnerName} wins`;
  return { title, standings, action: { label: 'Play again', press: again } };
}

const HAS_MOUSE = !matchMedia('(any-pointer: coarse)').matches;
const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

/** The counters, the standings and the banner between rounds. */
export function useScoreboard(seat: number): void {
  const run = useRun();
  const player = usePlayer();
  useEffect(() => {
    const hud = createHud();
    const unsubscribe = run.subscribe((observed) => {
      const { phase, seats, round, rounds, knockoutsToWin, seconds, roundSeconds } = observed;
      hud.counters({
        Score: `${seats[seat].knockouts}/${knockoutsToWin}`,
        Round: `${round}/${rounds}`,
        Time: clock(Math.ceil(roundSeconds - seconds)),
      });
      const needsClick = player !== null && HAS_MOUSE && !document.pointerLockElement;
      hud.hint(
        needsClick && round === 1 && seconds < 6 ? 'Click to look. Left button fires, right lobs' : undefined,
      );
      hud.standings(phase === 'fighting' ? leadersOf(observed, player) : undefined);
      hud.banner(bannerOf(observed, player, () => tap(run, 'restart')));
      if (phase === 'over') releaseMouse();
    });
    return () => {
      unsubscribe();
      hud.dispose();
    };
  }, [run, player, seat]);
}
