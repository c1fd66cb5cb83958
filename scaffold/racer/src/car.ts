// One buggy: its body and wheels, how the controls move it, and the driver that takes an empty seat.
import type { Entity, Rapier, World } from 'sametick';
import { follow, poseAt, spot } from './track.js';

export const NOBODY = -1;
export const WHEEL_RADIUS = 0.45;
/** Where each wheel hangs, as x and z. The first two steer. */
export const WHEELS = [
  [0.9, 1.05],
  [-0.9, 1.05],
  [0.9, -1.05],
  [-0.9, -1.05],
] as const;

/** Rapier's collision groups: 16 bits of membership, then 16 of filter. Walls are group 2 alone, which wheels ignore. */
export const WALL_GROUPS = 0x0002_ffff;
const WHEEL_GROUPS = 0xffff_0001;
const MASS = 100;
const STILL = { x: 0, y: 0, z: 0 };
const RESCUE_TICKS = 70;

export interface Car {
  entity: Entity;
  /** The player at the wheel, or NOBODY for a rival. */
  player: number;
  along: number;
  /** The furthest node that it has passed. Each is worth a point. */
  furthest: number;
  /** Forwards, in metres a second. */
  speed: number;
  steer: number;
  /** Boost in the tank, 0 to 1. */
  charge: number;
  boosting: boolean;
  stuckTicks: number;
  score: number;
  /** Its time, or 0 while it still races. */
  finishTicks: number;
}

export interface Pedals {
  /** Right is positive. */
  steer: number;
  /** Below 0 it brakes, then reverses. */
  gas: number;
  boost: boolean;
}

export const PARKED: Pedals = { steer: 0, gas: 0, boost: false };

const clamp = (value: number) => Math.max(-1, Math.min(1, value));

export function spawnCar(world: World, seat: number, player: number): Car {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const along = -1 - (3 - seat) * 0.7;
  const entity = world.spawn({
    kind: 'car',
    view: { seat },
    pose: poseAt(along, [-1.5, 1.5, -4.2, 4.2][seat], 0.8),
    body: Body.dynamic().setAngularDamping(2.5).setCanSleep(false),
    colliders: [
      Shape.roundCuboid(0.85, 0.25, 1.3, 0.2)
        .setTranslation(0, 0.1, 0)
        .setFriction(0)
        .setRestitution(0.3)
        // The weight sits near the road, so that a hard turn does not roll it.
        .setMassProperties(
          MASS,
          { x: 0, y: -0.6, z: 0 },
          { x: 400, y: 110, z: 400 },
          { x: 0, y: 0, z: 0, w: 1 },
        ),
    ],
  });
  const vehicle = world.vehicle(entity);
  vehicle.setIndexForwardAxis = 2;
  WHEELS.forEach(([x, z], wheel) => {
    vehicle.addWheel({ x, y: 0, z }, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, 0.4, WHEEL_RADIUS);
    vehicle.setWheelSuspensionStiffness(wheel, 50);
    vehicle.setWheelSuspensionCompression(wheel, 4);
    vehicle.setWheelSuspensionRelaxation(wheel, 5);
    vehicle.setWheelFrictionSlip(wheel, wheel < 2 ? 2.6 : 3);
  });
  return {
    entity,
    player,
    along,
    furthest: 0,
    speed: 0,
    steer: 0,
    charge: 0.4,
    boosting: false,
    stuckTicks: 0,
    score: 0,
    finishTicks: 0,
  };
}

function headingOf(world: World, car: Car): number {
  const { x, y, z, w } = world.body(car.entity).rotation();
  return Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
}

/** Full gas towards a point, with boost when it is straight ahead. */
export function aim(world: World, car: Car, target: { x: number; z: number }): Pedals {
  const { x, z } = world.body(car.entity).translation();
  const turn = headingOf(world, car) - Math.atan2(target.x - x, target.z - z);
  const error = Math.atan2(Math.sin(turn), Math.cos(turn));
  return {
    steer: clamp(error * 2.6),
    gas: 1,
    boost: Math.abs(error) < 0.15 && car.charge > (car.boosting ? 0 : 0.6),
  };
}

/** Follows the road, this many metres to the right of its middle. */
export const autopilot = (world: World, car: Car, lane: number) =>
  aim(world, car, spot(car.along + 2.2 + car.speed * 0.07, lane));

/** Rights a car that leans more than any slope would make it. A crash should cost time, and not the race. */
function keepUpright(body: Rapier.RigidBody): void {
  const { x, y, z, w } = body.rotation();
  const upX = 2 * (x * y - w * z);
  const upZ = 2 * (y * z + w * x);
  if (Math.hypot(upX, upZ) > 0.25) body.setAngvel({ x: -upZ * 3, y: body.angvel().y, z: upX * 3 }, true);
}

/** Puts a car that is wedged, upside down or over the wall back on the road. */
function rescue(world: World, car: Car): void {
  const body = world.body(car.entity);
  world.teleport(car.entity, poseAt(car.along, 0, 1.8));
  body.setLinvel(STILL, true);
  body.setAngvel(STILL, true);
  car.stuckTicks = 0;
  world.emit('rescue', { car: car.entity });
}

export function drive(world: World, car: Car, { steer, gas, boost }: Pedals, topSpeed: number): void {
  const body = world.body(car.entity);
  const vehicle = world.vehicle(car.entity);
  const position = body.translation();
  const velocity = body.linvel();
  const heading = headingOf(world, car);
  car.along = follow(car.along, position);
  car.speed = velocity.x * Math.sin(heading) + velocity.z * Math.cos(heading);
  car.steer += (steer - car.steer) * 0.2;

  const boosting = boost && car.charge > 0;
  if (boosting && !car.boosting) world.emit('boost', { car: car.entity });
  if (boosting) car.charge = Math.max(0, car.charge - world.dt * 0.5);
  car.boosting = boosting;

  const pedal = boosting ? 1.6 : gas;
  const limit = topSpeed * (boosting ? 1.35 : pedal < 0 ? 0.4 : 1);
  // The push fades to nothing at the limit.
  const push = pedal * MASS * 5 * clamp(2.5 * (1 - (car.speed * Math.sign(pedal)) / limit));
  const lock = 0.6 / (1 + Math.abs(car.speed) * 0.13);
  for (let wheel = 0; wheel < WHEELS.length; wheel++) {
    vehicle.setWheelSteering(wheel, wheel < 2 ? -car.steer * lock : 0);
    vehicle.setWheelEngineForce(wheel, push);
    vehicle.setWheelBrake(wheel, pedal === 0 ? 3 : 0);
  }
  // The wheels' rays hit only the road. Otherwise they would climb barrels, walls and other cars.
  const { EXCLUDE_DYNAMIC, EXCLUDE_SENSORS } = world.rapier.QueryFilterFlags;
  vehicle.updateVehicle(world.dt, EXCLUDE_DYNAMIC | EXCLUDE_SENSORS, WHEEL_GROUPS);
  keepUpright(body);

  car.stuckTicks = pedal !== 0 && Math.abs(car.speed) < 2 ? car.stuckTicks + 1 : 0;
  if (car.stuckTicks > RESCUE_TICKS || position.y < -6) rescue(world, car);
}
