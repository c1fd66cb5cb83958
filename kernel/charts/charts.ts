// Runs XState machines as pure transitions. The kernel stands in for the actor: its mailbox, its clock and its effects.
import type { AnyActorScope, AnyEventObject, AnyMachineSnapshot } from 'xstate';
import { copyData, hashData, mapValues } from '../data/data.js';
import { show, unknownName } from '../data/errors.js';
import { CHART_SHARE } from '../data/layout.js';
import { MAX_CHART_STEPS, SLOT_MASK } from '../data/limits.js';
import { Table } from '../data/table.js';
import type { Store } from '../world/store.js';
import type { Entity } from '../world/world.js';
import type { ChartDefinition } from './definition.js';
import { running } from './scope.js';
import {
  createActorScope,
  exportSnapshot,
  importSnapshot,
  type PortableSnapshot,
} from './xstate-internals.js';

interface Timer {
  readonly id: string | undefined;
  readonly event: AnyEventObject;
  /** In XState, `cancel` reaches only an id's newest timer, and none once another of that id has fired. */
  readonly detached?: true;
  /** In thousandths of a tick, so that a whole number of milliseconds is exact. */
  readonly dueAt: number;
  /** Breaks ties, in the order of scheduling. */
  readonly order: number;
}

export interface ChartState {
  readonly entity: Entity;
  readonly definition: ChartDefinition;
  readonly snapshot: AnyMachineSnapshot;
  readonly timers: readonly Timer[];
}

export interface PortableChart extends Pick<ChartState, 'entity' | 'timers'> {
  readonly name: string;
  readonly snapshot: PortableSnapshot;
}

/** A chart in mid-transition. */
interface ChartTurn {
  readonly entity: Entity;
  readonly definition: ChartDefinition;
  timers: readonly Timer[];
  readonly mailbox: AnyEventObject[];
  readonly deferred: (() => void)[];
  /** XState holds a starting machine's effects back until its first state is settled. */
  starting: boolean;
}

/** Absorbs rounding, so that a delay of 1000 / 60 ms is one tick at 60 Hz and not two. */
const SLACK = 1e-3;
const FROZEN = { freeze: true };

function detach(timers: readonly Timer[], id: string | undefined): Timer[] {
  return timers.map((timer) => (id !== undefined && timer.id === id ? { ...timer, detached: true } : timer));
}

/** What the hash and dumps hold of a chart. */
export function chartData({ definition, snapshot, timers }: ChartState) {
  const history = mapValues(snapshot.historyValue, (nodes) => nodes.map((node) => node.id));
  return {
    name: definition.name,
    value: snapshot.value,
    context: snapshot.context,
    status: snapshot.status,
    history,
    timers,
  };
}

interface ChartsHost {
  readonly world: { emit(type: string, data: unknown): void };
  readonly store: Store;
  readonly tick: number;
}

export class Charts {
  /** By slot. The game's own chart has slot 0. */
  readonly states = new Table<ChartState>();
  readonly #turns: ChartTurn[] = [];
  readonly #actor: AnyActorScope;
  /** Timers fire at the end of a tick, so a delay that starts then counts from one tick later. */
  #clockLead = 0;

  constructor(
    readonly definitions: ReadonlyMap<string, ChartDefinition>,
    readonly tickRate: number,
    readonly host: ChartsHost,
  ) {
    this.#actor = this.#createActorScope();
  }

  definition(name: string): ChartDefinition {
    const definition = this.definitions.get(name);
    if (!definition) throw new Error(unknownName('chart', name, this.definitions.keys()));
    return definition;
  }

  start(entity: Entity, definition: ChartDefinition, input: unknown): void {
    this.#run({ entity, definition, timers: [] }, input);
  }

  send(state: ChartState, event: AnyEventObject): void {
    if (typeof event?.type !== 'string')
      throw new Error(`a chart's event must be like { type: 'OPEN' }, got ${show(event)}`);
    const busy = this.#turns.find((turn) => turn.entity === state.entity);
    if (busy) busy.mailbox.push(event);
    else if (state.snapshot.status === 'active') this.#run(state, event);
  }

  remove(slot: number): void {
    if (!this.states.get(slot)) return;
    this.states.set(slot, undefined);
    this.host.store.due[slot] = 0;
  }

  /** Fires the timers that fall due in this tick: chart by chart in slot order, and within a chart by time. */
  advance(): void {
    const { store, tick } = this.host;
    if (store.timerCount === 0) return;
    this.#clockLead = 1;
    try {
      for (
        let round = 0, count = store.core.collectDue(tick);
        count > 0;
        count = store.core.collectDue(tick)
      ) {
        if (++round > MAX_CHART_STEPS)
          throw new Error(
            `chart ${this.states.get(store.results[0] as number)?.definition.name} loops through timers of no delay; give one a delay`,
          );
        for (const slot of store.results.slice(0, count)) {
          const state = this.states.get(slot);
          const timer = state?.timers[0];
          if (timer && timer.dueAt <= (tick + 1) * 1000 + SLACK)
            this.#run({ ...state, timers: detach(state.timers.slice(1), timer.id) }, timer.event);
        }
      }
    } finally {
      this.#clockLead = 0;
    }
  }

  export(): PortableChart[] {
    return this.states.entries().map(([, { entity, definition, snapshot, timers }]) => ({
      entity,
      timers,
      name: definition.name,
      snapshot: exportSnapshot(snapshot),
    }));
  }

  import(charts: readonly PortableChart[]): void {
    this.states.restore([]);
    for (const { entity, name, snapshot: data, timers } of charts) {
      const definition = this.definition(name);
      const snapshot = importSnapshot(definition.machine, data, this.#actor);
      this.states.set(entity & SLOT_MASK, { entity, definition, snapshot, timers });
    }
  }

  /** With no snapshot, `first` is the machine's input; otherwise it is an event. */
  #run(
    { entity, definition, snapshot: from, timers }: Omit<ChartState, 'snapshot'> & Partial<ChartState>,
    first: unknown,
  ): void {
    const { machine, name } = definition;
    const turn: ChartTurn = { entity, definition, timers, mailbox: [], deferred: [], starting: !from };
    const outer = running.scope;
    const exists = () => entity === 0 || this.host.store.alive(entity);
    running.scope = { world: this.host.world, entity };
    this.#turns.push(turn);
    try {
      let snapshot: AnyMachineSnapshot = from
        ? machine.transition(from, first as AnyEventObject, this.#actor)
        : machine.getInitialSnapshot(this.#actor, copyData(`chart ${name}, input`, first, FROZEN));
      turn.starting = false;
      for (let steps = 0; ; steps++) {
        if (snapshot.status === 'error') throw snapshot.error;
        if (exists()) snapshot = this.#keep(turn, snapshot);
        for (let effect = turn.deferred.shift(); effect; effect = turn.deferred.shift()) effect();
        if (!exists()) return;
        const event = snapshot.status === 'active' ? turn.mailbox.shift() : undefined;
        if (!event) break;
        if (steps > MAX_CHART_STEPS)
          throw new Error(
            `chart ${name} keeps sending itself ${show(event.type)}; break the loop, or add a delay`,
          );
        snapshot = machine.transition(snapshot, event, this.#actor);
      }
      if (snapshot !== from || turn.timers !== this.states.get(entity & SLOT_MASK)?.timers)
        this.#settle(turn, snapshot);
    } finally {
      this.#turns.pop();
      running.scope = outer;
    }
  }

  /** Stores a snapshot with a frozen copy of its context, so that a save can share it. */
  #keep({ entity, definition }: ChartTurn, snapshot: AnyMachineSnapshot): AnyMachineSnapshot {
    const slot = entity & SLOT_MASK;
    const before = this.states.get(slot);
    if (snapshot === before?.snapshot) return snapshot;
    if (snapshot.context !== before?.snapshot.context)
      (snapshot as { context: unknown }).context = copyData(
        `chart ${definition.name}, context`,
        snapshot.context,
        FROZEN,
      );
    this.states.set(slot, { entity, definition, snapshot, timers: before?.timers ?? [] });
    return snapshot;
  }

  #settle({ entity, definition, timers }: ChartTurn, snapshot: AnyMachineSnapshot): void {
    const { store } = this.host;
    const slot = entity & SLOT_MASK;
    const state = { entity, definition, snapshot, timers: snapshot.status === 'active' ? timers : [] };
    this.states.set(slot, state);
    const next = state.timers[0];
    store.due[slot] = next ? Math.min(0xffffffff, Math.max(1, Math.ceil((next.dueAt - SLACK) / 1000))) : 0;
    hashData(store.hasher.begin(), definition.name, Object.values(chartData(state)));
    store.setShare(slot, CHART_SHARE);
  }

  #schedule(turn: ChartTurn, event: AnyEventObject, delayMs: number, id: string | undefined): void {
    if (!Number.isFinite(delayMs))
      throw new Error(`a chart's delay must be a finite number of milliseconds, got ${show(delayMs)}`);
    const { store, tick } = this.host;
    const order = ++store.timerCount;
    const dueAt = (tick + this.#clockLead) * 1000 + Math.max(0, delayMs) * this.tickRate;
    const timer = { id, event: copyData('a delayed event', event, FROZEN), dueAt, order };
    turn.timers = [...detach(turn.timers, id), timer].sort((a, b) => a.dueAt - b.dueAt || a.order - b.order);
  }

  #createActorScope(): AnyActorScope {
    const turn = () => this.#turns.at(-1) as ChartTurn;
    return createActorScope({
      snapshot: () => this.states.get(turn().entity & SLOT_MASK)?.snapshot,
      send: (event) => turn().mailbox.push(event),
      schedule: (event, delayMs, id) => this.#schedule(turn(), event, delayMs, id),
      cancel(id) {
        const current = turn();
        const cancelled = current.timers.find((timer) => timer.id === id && !timer.detached);
        if (cancelled) current.timers = current.timers.filter((timer) => timer !== cancelled);
      },
      emit: ({ type, ...data }) => this.host.world.emit(type, data),
      defer: (effect) => turn().deferred.push(effect),
      execute: (effect) => (turn().starting ? turn().deferred.push(effect) : effect()),
    });
  }
}
