import { setup, transition } from 'xstate';

const PHASES = ['brief', 'prototype', 'core-loop', 'art', 'polish', 'release', 'patch'] as const;
export const STATES = ['idle', ...PHASES, 'released', 'patched'] as const;

/** A state with work to do, and a gate at its end. */
export type BuildPhase = (typeof PHASES)[number];
export type State = (typeof STATES)[number];
export type DirectorEvent = 'BUILD' | 'PATCH' | 'PASS' | 'FAIL' | 'LOW_SCORE' | 'DROP';

const machine = setup({ types: { events: {} as { type: DirectorEvent } } }).createMachine({
  id: 'director',
  initial: 'idle',
  on: { BUILD: '.brief' },
  states: {
    idle: { on: { PATCH: 'patch' } },
    brief: { on: { PASS: 'prototype' } },
    prototype: { on: { PASS: 'core-loop' } },
    'core-loop': { on: { PASS: 'art' } },
    art: { on: { PASS: 'polish' } },
    polish: { on: { PASS: 'release', LOW_SCORE: 'art' } },
    release: { on: { PASS: 'released', LOW_SCORE: 'art' } },
    released: { on: { PATCH: 'patch' } },
    patch: { on: { PASS: 'patched', PATCH: 'patch' } },
    patched: { on: { PATCH: 'patch' } },
  },
});

export function nextState(state: State, type: DirectorEvent): State {
  return transition(machine, machine.resolveState({ value: state, context: {} }), { type })[0].value;
}

export const isPhase = (state: State): state is BuildPhase => (PHASES as readonly State[]).includes(state);
