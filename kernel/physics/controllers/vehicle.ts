// Rapier's vehicle goes on pushing a sleeping chassis, which stores the speed, and wakes it only for forward throttle.
import { show } from '../../data/errors.js';
import type { Rapier } from '../../world/world.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { after, wrap } from '../rapier/wrap.js';
import type { ControlledWorld } from './controlled-world.js';
import { springCap, type Vehicle, wheelsOf, withNetDrive } from './wheels.js';

type WheelSetter = Extract<keyof Vehicle, `setWheel${string}`>;

/** A spring that is this much longer or shorter, in length units, has new ground under it. */
const SPRING_TOLERANCE = 1e-3;

/** What a vehicle carries from tick to tick. */
export function describeVehicle(vehicle: Vehicle) {
  const wheels = wheelsOf(vehicle).map((wheel) => ({
    rotation: vehicle.wheelRotation(wheel),
    suspension: vehicle.wheelSuspensionLength(wheel),
    steering: vehicle.wheelSteering(wheel),
    engine: vehicle.wheelEngineForce(wheel),
    brake: vehicle.wheelBrake(wheel),
  }));
  return { speed: vehicle.currentVehicleSpeed(), wheels };
}

/** Casts the wheels' rays with `probe`, and says whether one finds ground that is other than it was, or that moves. */
function groundChanged(vehicle: Vehicle, tolerance: number, probe: () => void): boolean {
  const before = wheelsOf(vehicle).map((wheel) => ({
    ground: vehicle.wheelGroundObject(wheel),
    length: vehicle.wheelSuspensionLength(wheel) ?? 0,
  }));
  probe();
  return before.some(({ ground, length }, wheel) => {
    const now = vehicle.wheelGroundObject(wheel);
    const stretch = Math.abs((vehicle.wheelSuspensionLength(wheel) ?? 0) - length);
    return now !== ground || stretch > tolerance || now?.parent()?.isMoving() === true;
  });
}

export function correctVehicles(rapier: RapierNamespace, owner: () => ControlledWorld): void {
  const { prototype } = rapier.DynamicRayCastVehicleController;

  const { updateVehicle, setWheelMaxSuspensionForce } = prototype;
  prototype.updateVehicle = function (this: Vehicle, dt, flags, groups, predicate) {
    const { controllers, corrections, world, host } = owner();
    // An update in setup must not stand in for that of tick 0.
    if (!host.settingUp) controllers.updated.add(this);
    const chassis = this.chassis();
    // Rapier moves no body without mass, and its wheels would divide by 0.
    if (!chassis.isEnabled() || chassis.mass() === 0) return;
    const cap = springCap(chassis, world.gravity);
    for (const wheel of wheelsOf(this))
      if (!this._state?.includes(wheel)) setWheelMaxSuspensionForce.call(this, wheel, cap);
    corrections.searchTree.update();
    const { hidden } = corrections.searchTree;
    const accepts =
      hidden.size === 0
        ? predicate
        : (collider: Rapier.Collider) => !hidden.has(collider.handle) && (!predicate || predicate(collider));
    const update = (duration: number) => updateVehicle.call(this, duration, flags, groups, accepts);

    const driven = wheelsOf(this).some((wheel) => this.wheelEngineForce(wheel) !== 0);
    // An update of no duration pushes nothing.
    if (
      driven ||
      (chassis.isSleeping() && groundChanged(this, SPRING_TOLERANCE * world.lengthUnit, () => update(0)))
    )
      chassis.wakeUp();
    if (!chassis.isSleeping()) withNetDrive(this, dt, () => update(dt));
  };

  wrap(prototype, ['setWheelMaxSuspensionForce'], (vehicle: Vehicle, [wheel], proceed) => {
    const capped = vehicle._state ?? [];
    if (!capped.includes(wheel)) vehicle._state = [...capped, wheel];
    proceed();
  });

  const setters = Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith('setWheel'));
  wrap(prototype, setters as WheelSetter[], (vehicle, [wheel], proceed, name) => {
    if (!Number.isInteger(wheel) || wheel < 0 || wheel >= vehicle.numWheels())
      throw new Error(`${name}: this vehicle has ${vehicle.numWheels()} wheels, and no wheel ${show(wheel)}`);
    const getter = name.replace('setWheel', 'wheel') as 'wheelBrake' | 'wheelAxleCs';
    const read = () => {
      const value = vehicle[getter](wheel);
      return typeof value === 'number' ? value : JSON.stringify(value);
    };
    const before = read();
    proceed();
    // Also when it is awake, as it may be about to fall asleep.
    if (read() !== before) vehicle.chassis().wakeUp();
  });
  after(prototype, ['addWheel'], (vehicle) => vehicle.chassis().wakeUp());
}
