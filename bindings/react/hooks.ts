import { dequal } from 'dequal';
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useSyncExternalStore } from 'react';
import type { Online } from '../net/online.js';
import type { OnlineStatus } from '../net/status.js';
import type { EntityView } from '../page/entity-view.js';
import { type EventHandler, safely } from '../page/listeners.js';
import type { Run } from '../page/run.js';
import { useLatest, useProvided, useRun } from './context.js';

export type Equal<T> = (a: T, b: T) => boolean;

interface Source {
  subscribe(listener: () => void): () => void;
}

/** Each tick brings fresh objects, so the last selection is kept for as long as the new one equals it. */
function useSelection<T>(source: Source | undefined, select: () => T, equal: Equal<T>): T {
  const kept = useRef<{ value: T }>(undefined);
  const subscribe = useCallback(
    (listener: () => void) => source?.subscribe(listener) ?? (() => {}),
    [source],
  );
  return useSyncExternalStore(subscribe, () => {
    const value = select();
    if (!kept.current || !equal(kept.current.value, value)) kept.current = { value };
    return kept.current.value;
  });
}

/** A part of what `observe` gave for the tick on screen. The component renders only when its contents change. */
export function useObserved<Observed, T = Observed>(
  selector: (observed: Observed, run: Run) => T = (observed) => observed as unknown as T,
  equal: Equal<T> = dequal,
): T {
  const run = useRun();
  return useSelection(run, () => selector(run.observed as Observed, run), equal);
}

/** A part of the match's status. In a local run, the selector gets `undefined`. */
export function useOnlineStatus<T = OnlineStatus | undefined>(
  selector: (status: OnlineStatus | undefined) => T = (status) => status as T,
): T {
  const online = useProvided().online as Online | undefined;
  return useSelection(online, () => selector(online?.status), dequal);
}

/** `run.on`, for as long as the component is mounted. The handler may be a new function in each render. */
export function useGameEvent<Data = unknown>(
  type: string,
  handler: EventHandler<Data>,
  { confirmed = false } = {},
): void {
  const run = useRun();
  const latest = useLatest(handler);
  // Not a passive effect: that could come after the first frame, which brings the events of `setup`.
  useLayoutEffect(
    () => run.on<Data>(type, (data, event) => latest.current(data, event), { confirmed }),
    [run, type, confirmed, latest],
  );
}

/** Calls back in every frame, once poses can be read. For what changes too often to render. */
export function useRunFrame(callback: () => void): void {
  const { mirror } = useRun();
  const latest = useLatest(callback);
  useEffect(() => mirror.listen({ drawn: () => safely(latest.current) }), [mirror, latest]);
}

/** A kind's entities. The list is made again only after a frame that changed it, however many spawns that brought. */
function watchKind(run: Run, kind: string) {
  let entities = run.entities(kind);
  let changed = false;
  const note = (entity: EntityView) => {
    changed ||= entity.kind === kind;
  };
  return {
    read: () => entities,
    subscribe(notify: () => void) {
      // Frames may have passed since the render.
      const now = run.entities(kind);
      if (now.length !== entities.length || now.some((entity, at) => entity !== entities[at])) entities = now;
      const drawn = () => {
        if (!changed) return;
        changed = false;
        entities = run.entities(kind);
        notify();
      };
      return run.mirror.listen({ added: note, removed: note, drawn });
    },
  };
}

/** The entities of a kind on screen. The component renders only when one comes or goes. */
export function useEntities(kind: string): readonly EntityView[] {
  const run = useRun();
  const { subscribe, read } = useMemo(() => watchKind(run, kind), [run, kind]);
  return useSyncExternalStore(subscribe, read);
}
