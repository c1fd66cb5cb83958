import type { ObservedOf } from 'sametick';
import { typedFor, useOnlineStatus } from 'sametick/react';
import type game from './game.js';

export const { RunProvider, useRun, useObserved } = typedFor<typeof game>();

export type Observed = ObservedOf<typeof game>;

/** The player at this page, or null for a spectator. */
export const usePlayer = () => useOnlineStatus((status) => (status ? status.player : 0));

/** The seat of the player at this page, or undefined for a spectator. */
export function useOwnSeat(): number | undefined {
  const player = usePlayer();
  return useObserved(({ seats }) => seats.find((seat) => seat.player === player)?.index);
}
