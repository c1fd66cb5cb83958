// The player's side of the page: what is selected, the orders, and undo. Selection is not game state, so it is on no tape.
import type { ObservedOf } from 'sametick';
import type { RunMark, RunOf } from 'sametick/page';
import { tone } from '../../common/src/kit/sound.js';
import type game from './game.js';
import { BRIGHTEN_COST, TOP_LEVEL, YOU } from './mere.js';

export type MereRun = RunOf<typeof game>;

/** Each mark holds a copy of the state, so only this many are kept. */
const UNDO_DEPTH = 20;

/** Replaced on every change, as React's `useSyncExternalStore` needs. Lanterns are named by their site. */
export interface Desk {
  readonly selected: readonly number[];
  /** The lantern under the mouse, the finger or the keys' cursor. */
  readonly cursor: number | undefined;
  readonly share: number;
  readonly undos: number;
}

const CLEAR_DESK: Desk = { selected: [], cursor: undefined, share: 0.5, undos: 0 };

export const brightenable = ({ lanterns, over }: ObservedOf<typeof game>, selected: readonly number[]) =>
  selected.filter(
    (site) => !over && lanterns[site].level < TOP_LEVEL && lanterns[site].moths >= BRIGHTEN_COST,
  );

export function createCommander(run: MereRun, signal: AbortSignal) {
  const listeners = new Set<() => void>();
  const marks: Promise<RunMark>[] = [];
  let desk = CLEAR_DESK;
  const owned = (site: number) => run.observed.lanterns[site].side === YOU && !run.observed.over;
  const entityAt = (site: number) => run.observed.lanterns[site].entity;

  function update(change: Partial<Desk>): void {
    desk = { ...desk, ...change, undos: marks.length };
    for (const listener of listeners) listener();
  }

  /** Calls under way are rejected when the run ends, which is no fault. */
  const settle = (work: Promise<unknown>) =>
    void work.catch((error) => run.signal.aborted || reportError(error));

  function forget(count: number): void {
    for (const mark of marks.splice(0, count)) settle(mark.then((kept) => kept.release()));
  }

  /** Nothing carries into a new match. */
  function clear(): void {
    forget(marks.length);
    update(CLEAR_DESK);
  }

  const unsubscribe = run.subscribe(() => {
    // At tick 0, a tool has begun a new run or a tape.
    if (run.tick === 0) clear();
    else if (!desk.selected.every(owned)) update({ selected: desk.selected.filter(owned) });
  });
  signal.addEventListener('abort', unsubscribe);

  /** Calls reach the worker in order, so a mark asked for now holds the state before the commands that follow. */
  function markForUndo(): void {
    forget(marks.push(run.mark()) - UNDO_DEPTH);
  }

  function select(sites: readonly number[]): void {
    const selected = sites.filter(owned);
    if (selected.length > 0) tone({ hz: 660, seconds: 0.08, wave: 'sine' });
    update({ selected });
  }

  return {
    select,
    desk: () => desk,
    subscribe(listener: () => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },

    point: (cursor: number | undefined) => cursor !== desk.cursor && update({ cursor }),
    selectAll: () => select([...run.observed.lanterns.keys()]),
    toggleShare: () => update({ share: desk.share === 1 ? 0.5 : 1 }),

    /** Selects a lantern or, with others selected, sends their moths to it. */
    choose(site: number): void {
      const from = desk.selected.filter((other) => other !== site);
      if (from.length > 0) {
        markForUndo();
        run.send('send', { from: from.map(entityAt), to: entityAt(site), share: desk.share });
      }
      select(desk.selected.length > 0 ? [] : [site]);
    },

    brighten(): void {
      const sites = brightenable(run.observed, desk.selected);
      if (sites.length === 0) return;
      markForUndo();
      for (const site of sites) run.send('brighten', { lantern: entityAt(site) });
      select([]);
    },

    /** Turns time back to just before the last order, for the rival too. The tape goes back with it. */
    undo(): void {
      const mark = marks.pop();
      if (!mark) return;
      settle(mark.then((kept) => run.rewind(kept).then(kept.release)));
      tone({ hz: 900, toHz: 180, seconds: 0.35, wave: 'sine' });
      select([]);
    },

    restart(): void {
      clear();
      run.send('restart');
    },
  };
}

export type Commander = ReturnType<typeof createCommander>;
