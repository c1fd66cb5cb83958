// Outside these ranges, Rapier stands still, panics, or takes -1 for four billion iterations.
import { show } from '../../data/errors.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { wrap } from './wrap.js';

interface Range {
  readonly text: string;
  holds(value: number): boolean;
}

const MAX_ITERATIONS = 1000;

const whole = (least: number, most: number): Range => ({
  text: `a whole number from ${least} to ${most}`,
  holds: (value) => Number.isInteger(value) && value >= least && value <= most,
});
const POSITIVE: Range = { text: 'over 0', holds: (value) => value > 0 };
const NOT_NEGATIVE: Range = { text: 'at least 0', holds: (value) => value >= 0 };
export const COUNT = whole(0, MAX_ITERATIONS);
export const DOMINANCE = whole(-128, 127);

const PARAMETERS = {
  dt: NOT_NEGATIVE,
  lengthUnit: POSITIVE,
  contact_natural_frequency: POSITIVE,
  normalizedAllowedLinearError: NOT_NEGATIVE,
  normalizedPredictionDistance: NOT_NEGATIVE,
  numSolverIterations: whole(1, MAX_ITERATIONS),
  numInternalPgsIterations: COUNT,
  maxCcdSubsteps: COUNT,
  softBodiesMaxExtraSubsteps: COUNT,
};

export function requireIn(range: Range, name: string, value: unknown): void {
  if (!range.holds(value as number)) throw new Error(`${name} must be ${range.text}, got ${show(value)}`);
}

export function checkRanges({ IntegrationParameters, RigidBody }: RapierNamespace): void {
  for (const [name, range] of Object.entries(PARAMETERS)) {
    const property = Object.getOwnPropertyDescriptor(IntegrationParameters.prototype, name);
    Object.defineProperty(IntegrationParameters.prototype, name, {
      set(value: number) {
        requireIn(range, name, value);
        property?.set?.call(this, value);
      },
    });
  }
  wrap(
    RigidBody.prototype,
    ['setDominanceGroup', 'setAdditionalSolverIterations', 'setAdditionalPgsIterations'],
    (_body, [value], proceed, name) => {
      requireIn(name === 'setDominanceGroup' ? DOMINANCE : COUNT, `the argument of ${name}`, value);
      proceed();
    },
  );
}
