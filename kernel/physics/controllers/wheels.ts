// Two of Rapier's defaults for wheels that would surprise a game: a fixed cap on springs, and brakes that yield to any throttle.
import type { Rapier } from '../../world/world.js';
import { cross, dot, length, minus, plus, rotate, ZERO } from '../geometry/vector.js';
import { times } from '../rapier/wrap.js';

/** `_state` lists the wheels whose springs the game has capped itself. Snapshots save it. */
export type Vehicle = Rapier.DynamicRayCastVehicleController & { _state?: readonly number[] };

/** Rapier's cap on a spring, in newtons. It is this many times the weight of a car of about 400 kg. */
const LEAST_CAP = 6000;
const CAP_PER_WEIGHT = 1.5;

export const wheelsOf = (vehicle: Vehicle): number[] => times(vehicle.numWheels(), (wheel) => wheel);

/** The cap on a spring that lets a heavy vehicle ride as a light one does. */
export function springCap(chassis: Rapier.RigidBody, gravity: Rapier.Vector): number {
  return Math.max(LEAST_CAP, CAP_PER_WEIGHT * chassis.mass() * length(gravity) * chassis.gravityScale());
}

/** How fast a wheel rolls the way that a positive engine force drives it, apart from its steering. */
function rollingSpeed(vehicle: Vehicle, wheel: number): number {
  const chassis = vehicle.chassis();
  const turn = chassis.rotation();
  const hub = plus(chassis.translation(), rotate(vehicle.wheelChassisConnectionPointCs(wheel) ?? ZERO, turn));
  const forward = cross(vehicle.wheelAxleCs(wheel) ?? ZERO, vehicle.wheelDirectionCs(wheel) ?? ZERO);
  const ground = vehicle.wheelGroundObject(wheel)?.parent()?.velocityAtPoint(hub) ?? ZERO;
  return dot(minus(chassis.velocityAtPoint(hub), ground), rotate(forward, turn));
}

/** Runs `update` with only the net effect of engine and brake on each wheel that has both. A brake is an impulse for each update. */
export function withNetDrive(vehicle: Vehicle, dt: number, update: () => void): void {
  const contested = wheelsOf(vehicle)
    .map((wheel) => ({
      wheel,
      force: vehicle.wheelEngineForce(wheel) ?? 0,
      brake: vehicle.wheelBrake(wheel) ?? 0,
    }))
    .filter(({ force, brake }) => force * dt !== 0 && brake > 0);
  for (const { wheel, force, brake } of contested) {
    const drive = Math.abs(force * dt);
    // While the wheel rolls against its engine, both slow it.
    const together = rollingSpeed(vehicle, wheel) * force < 0;
    const net = together ? drive + brake : Math.abs(drive - brake);
    if (drive > brake) vehicle.setWheelEngineForce(wheel, (force * net) / drive);
    else {
      vehicle.setWheelEngineForce(wheel, 0);
      vehicle.setWheelBrake(wheel, net);
    }
  }
  update();
  for (const { wheel, force, brake } of contested) {
    vehicle.setWheelEngineForce(wheel, force);
    vehicle.setWheelBrake(wheel, brake);
  }
}
