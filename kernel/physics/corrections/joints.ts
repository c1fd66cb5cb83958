// Rapier reads only some fields of a `JointData` for each type of joint, and its limits only for a prismatic one.
import { show } from '../../data/errors.js';
import type { Rapier } from '../../world/world.js';
import { length } from '../geometry/vector.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { before, wrap } from '../rapier/wrap.js';
import type { CorrectedWorld } from './corrections.js';

const COMMON_FIELDS = ['jointType', 'anchor1', 'anchor2'];
const LIMITS = ['limits', 'limitsEnabled'];
const FIELDS: Record<string, readonly string[]> = {
  Fixed: ['frame1', 'frame2'],
  Spring: ['length', 'stiffness', 'damping'],
  Rope: ['length'],
  Prismatic: ['axis', ...LIMITS],
  Revolute: ['axis', 'axis1', 'axis2', ...LIMITS],
  Spherical: LIMITS,
  Generic: ['axis', 'axesMask', ...LIMITS],
};
const FIRST_ANGLE = 3;
const LARGEST_FLOAT = 3.4e38;

/** The range that Rapier can hold. An angle that is open at one end stops there at half a turn. */
function rangeOf(axis: number, min: unknown, max: unknown): [min: number, max: number] {
  if (
    typeof min !== 'number' ||
    typeof max !== 'number' ||
    !(min <= max) ||
    min === Infinity ||
    max === -Infinity
  )
    throw new Error(
      `a joint's limits must be a least and a greatest value, got ${show(min)} and ${show(max)}`,
    );
  const end = axis >= FIRST_ANGLE ? Math.PI : LARGEST_FLOAT;
  const open = (value: number) => Math.abs(value) >= LARGEST_FLOAT;
  return [open(min) ? Math.min(-end, max) : min, open(max) ? Math.max(end, min) : max];
}

function checkFields(type: string, data: Rapier.JointData): void {
  const used = [...COMMON_FIELDS, ...(FIELDS[type] ?? [])];
  for (const [field, value] of Object.entries(data)) {
    if (value === undefined || (field === 'limitsEnabled' && !value)) continue;
    if (!used.includes(field))
      throw new Error(
        `a ${type.toLowerCase()} joint has no ${field}; it takes ${used.slice(1).join(', ')}, and motors are set on the joint`,
      );
    if (/^axis\d?$/.test(field) && length(value) === 0)
      throw new Error(`a joint's ${field} must not be zero`);
  }
  if (data.limitsEnabled && !data.limits) throw new Error('limitsEnabled needs limits, such as [-0.5, 0.5]');
}

export function honourJointSettings(rapier: RapierNamespace, owner: () => CorrectedWorld): void {
  const { JointData, JointType } = rapier;

  wrap(JointData.prototype, ['intoRaw'], (data, _args, proceed) => {
    checkFields(JointType[data.jointType], data);
    const raw = proceed();
    if (!data.limits || data.limitsEnabled === false) return raw;
    const { hooks } = owner().instance;
    for (let axis = 0; axis < 6; axis++)
      if (hooks.freeAxes(raw) & (1 << axis))
        hooks.limitAxis(raw, axis, ...rangeOf(axis, data.limits[0], data.limits[1]));
    return raw;
  });

  before(rapier.UnitImpulseJoint.prototype, ['setLimits'], (joint, args) => {
    const axis = joint.type() === JointType.Revolute ? FIRST_ANGLE : 0;
    args.splice(0, 2, ...rangeOf(axis, ...args));
  });

  before(
    rapier.SphericalImpulseJoint.prototype,
    [
      'configureMotorModel',
      'setMotorMaxForce',
      'configureMotorVelocity',
      'configureMotorPosition',
      'configureMotor',
    ],
    (_joint, [axis]) => {
      if (![0, 1, 2].includes(axis - FIRST_ANGLE))
        throw new Error(
          `a spherical joint's motors turn about JointAxis.AngX, AngY or AngZ, got ${show(axis)}`,
        );
    },
  );

  before(rapier.MultibodyJointSet.prototype, ['createJoint'], (_set, [data]) => {
    if ([JointType.Rope, JointType.Spring].includes(data.jointType))
      throw new Error('a multibody cannot hold a rope or a spring; use createImpulseJoint');
  });
}
