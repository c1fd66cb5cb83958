// All that the kernel assumes of XState beyond its public API, which can neither put timers on another clock without an
// actor nor restore a snapshot exactly. package.json names the versions that this was checked against.
import type {
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
} from 'xstate';
import { messageOf, UsageError } from '../data/errors.js';

export type MachineClass = new (config: object, implementations?: object) => AnyStateMachine;

export const NO_ACTORS =
  'actors run outside the tick and cannot be rolled back; give each child its own entity and chart, and wait with `after`';

/** What a machine asks of the actor that runs it. */
interface ActorCallbacks {
  snapshot(): AnyMachineSnapshot | undefined;
  send(event: AnyEventObject): void;
  schedule(event: AnyEventObject, delayMs: number, id: string | undefined): void;
  cancel(id: string): void;
  emit(event: AnyEventObject): void;
  /** Runs an effect once the transition is over. */
  defer(effect: () => void): void;
  /** Runs one of the game's own actions. */
  execute(effect: () => void): void;
}

interface ExecutableAction {
  exec?(info: unknown, params: unknown): void;
  info: unknown;
  params: unknown;
}

function refuseActors(): never {
  throw new Error(`a chart spawned an actor: ${NO_ACTORS}`);
}

export function createActorScope(actor: ActorCallbacks): AnyActorScope {
  const system = {
    _sendInspectionEvent() {},
    _bookId: refuseActors,
    _relay: (_from: unknown, _to: unknown, event: AnyEventObject) => actor.send(event),
    scheduler: {
      schedule: (_from: unknown, _to: unknown, event: AnyEventObject, delayMs: number, id?: string) =>
        actor.schedule(event, delayMs, id),
      cancel: (_from: unknown, id: string) => actor.cancel(id),
    },
  };
  const scope = {
    self: { id: 'chart', send: actor.send, getSnapshot: actor.snapshot, system },
    system,
    logger: (...values: unknown[]) =>
      (globalThis as { console?: { log(...values: unknown[]): void } }).console?.log(...values),
    defer: actor.defer,
    emit: actor.emit,
    stopChild: refuseActors,
    actionExecutor: ({ exec, info, params }: ExecutableAction) => actor.execute(() => exec?.(info, params)),
  };
  return scope as unknown as AnyActorScope;
}

/** State nodes are named by their `order`, which is unique in a machine. */
export interface PortableSnapshot extends Pick<AnyMachineSnapshot, 'value' | 'status' | 'context'> {
  readonly active: readonly number[];
  readonly history: readonly (readonly [id: string, nodes: readonly number[]])[];
}

const ordersOf = (nodes: readonly AnyStateNode[]) => nodes.map((node) => node.order);

function listNodes(node: AnyStateNode): AnyStateNode[] {
  return [node, ...Object.values(node.states).flatMap(listNodes)];
}

export function exportSnapshot({
  value,
  status,
  context,
  _nodes,
  historyValue,
}: AnyMachineSnapshot): PortableSnapshot {
  const history = Object.entries(historyValue).map(([id, nodes]) => [id, ordersOf(nodes)] as const);
  return { value, status, context, history, active: ordersOf(_nodes) };
}

/**
 * XState's own restore works the active nodes out from the value. That changes their order, which settles conflicts
 * between parallel regions, and after a transition to a history state it can give other nodes.
 */
export function importSnapshot(
  machine: AnyStateMachine,
  data: PortableSnapshot,
  scope: AnyActorScope,
): AnyMachineSnapshot {
  const { value, status, context } = data;
  const byOrder = new Map(listNodes(machine.root).map((node) => [node.order, node]));
  const nodesOf = (orders: readonly number[]) => orders.map((order) => byOrder.get(order) as AnyStateNode);
  const active = nodesOf(data.active);
  const blank = { status, value: {}, context: {}, children: {} };
  return {
    ...machine.restoreSnapshot(blank as never, scope as never),
    value,
    context,
    _nodes: active,
    tags: new Set(active.flatMap((node) => node.tags)),
    historyValue: Object.fromEntries(data.history.map(([id, orders]) => [id, nodesOf(orders)])),
  } as AnyMachineSnapshot;
}

/** What a small machine asks for as it starts, is exported and imported, and takes an event. */
function traceProbe(Machine: MachineClass): string {
  const trace: unknown[] = [];
  const ignore = () => undefined;
  const scope = createActorScope({
    snapshot: ignore,
    send: ignore,
    emit: ignore,
    schedule: (_event, delayMs) => trace.push(delayMs),
    cancel: () => trace.push('cancel'),
    defer: (effect) => effect(),
    execute: (effect) => effect(),
  });
  const states = { a: { after: { 5: 'b' }, on: { GO: 'b' } }, b: { entry: () => trace.push('entry') } };
  const machine = new Machine({ initial: 'a', states });
  const first = importSnapshot(machine, exportSnapshot(machine.getInitialSnapshot(scope)), scope);
  const { value } = machine.transition(first, { type: 'GO' }, scope);
  return [...trace, value].join(' ');
}

const checked = new WeakSet<MachineClass>();

/** Fails at definition, not in mid-game, if this XState works in another way. */
export function requireKnownInternals(Machine: MachineClass): void {
  if (checked.has(Machine)) return;
  try {
    const trace = traceProbe(Machine);
    if (trace !== '5 cancel entry b') throw new Error(`a trial machine did "${trace}"`);
  } catch (error) {
    throw new UsageError(
      `this version of XState cannot run on ticks (${messageOf(error)}); install xstate@~5.33`,
    );
  }
  checked.add(Machine);
}
