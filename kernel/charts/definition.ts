import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { copyData } from '../data/data.js';
import { UsageError } from '../data/errors.js';
import { MAX_CHART_STEPS } from '../data/limits.js';
import { type MachineClass, NO_ACTORS, requireKnownInternals } from './xstate-internals.js';

export interface ChartDefinition {
  readonly name: string;
  readonly machine: AnyStateMachine;
}

function startsActor(node: AnyStateNode): boolean {
  const transitions = [...node.transitions.values(), node.always ?? []].flat();
  const actions: unknown[] = [
    ...node.entry,
    ...node.exit,
    ...transitions.flatMap((transition) => transition.actions),
  ];
  return node.invoke.length > 0 || actions.some(isSpawn) || Object.values(node.states).some(startsActor);
}

function isSpawn(action: unknown): boolean {
  return (action as { type?: string } | undefined)?.type === 'xstate.spawnChild';
}

/** The kernel's own copy of a machine: its first context frozen, and its eventless loops bounded. */
export function prepareChart(name: string, machine: AnyStateMachine): ChartDefinition {
  if (!machine?.root || !machine.implementations)
    throw new UsageError(`charts.${name} must be an XState v5 machine, from createMachine`);
  const { config, implementations } = machine;
  if (
    startsActor(machine.root) ||
    Object.keys(implementations.actors).length > 0 ||
    Object.values(implementations.actions).some(isSpawn)
  )
    throw new UsageError(`chart ${name} invokes or spawns an actor: ${NO_ACTORS}`);
  let { context } = config;
  if (typeof context !== 'function') context = copyData(`chart ${name}, context`, context, { freeze: true });
  const Machine = machine.constructor as MachineClass;
  requireKnownInternals(Machine);
  return {
    name,
    machine: new Machine(
      { ...config, context, options: { maxIterations: MAX_CHART_STEPS, ...config.options } },
      implementations,
    ),
  };
}
