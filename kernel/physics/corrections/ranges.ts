// Outside these ranges, Rapier stands still, panics, or takes -1 for four billion iterations.
import { show } from '../../data/errors.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { before } from '../rapier/wrap.js';

interface ValidRange {
  readonly text: string;
  holds(value: number): boolean;
}

const MAX_ITERATIONS = 1000;

const whole = (least: number, most: number): ValidRange => ({
  text: `a whole number from ${least} to ${most}`,
  holds: (value) => Number.isInteger(value) && value >= least && value <= most,
});
const POSITIVE: ValidRange = { text: 'over 0', holds: (value) => value > 0 };
const NOT_NEGATIVE: ValidRange = { text: 'at least 0', holds: (value) => value >= 0 };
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

export function requireIn(range: ValidRange, name: string, value: number): void {
  if (!range.holds(value)) throw new Error(`${name} must be ${range.text}, got ${show(value)}`);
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
  before(
    RigidBody.prototype,
    ['setDominanceGroup', 'setAdditionalSolverIterations', 'setAdditionalPgsIterations'],
    (_body, [value], name) =>
      requireIn(name === 'setDominanceGroup' ? DOMINANCE : COUNT, `the argument of ${name}`, value),
  );
}
