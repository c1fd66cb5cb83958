// The obstacle course. Every character is a capsule 1.6 m tall, walked by the manual's recipe.
import type { Point } from '../scenes.js';

export const CAPSULE = { halfHeight: 0.5, radius: 0.3 };
export const OPTIONS = { offset: 0.02, stepHeight: 0.3, snapToGround: 0.2, maxSlope: Math.PI / 4, mass: 60 };
export const DT = 1 / 60;
export const TICKS = 600;
/** From the ground to the centre of a character that stands on it. */
export const STANDING = 0.82;

export interface Box {
  readonly at: Point;
  readonly half: Point;
  /** About z, in radians. */
  readonly tilt?: number;
  /** Along x. A box with a speed is kinematic. */
  readonly speed?: number;
}

export interface Walker {
  readonly start: Point;
  velocity(tick: number): readonly [x: number, z: number];
  readonly jumps?: boolean;
}

export interface Level {
  readonly boxes: readonly Box[];
  readonly meshes: readonly (readonly [Float32Array, Uint32Array])[];
  readonly walkers: readonly Walker[];
}

export const rotationOf = ({ tilt = 0 }: Box) => ({
  x: 0,
  y: 0,
  z: Math.sin(tilt / 2),
  w: Math.cos(tilt / 2),
});

/** Where a moving box is when this tick ends. */
export const placeOf = ({ at: [x, y, z], speed = 0 }: Box, tick: number) => ({
  x: x + speed * (tick + 1) * DT,
  y,
  z,
});

/** The next vertical speed. A jump of 0.9 m comes twice a second at most, and only from the ground. */
export function fallOf({ jumps }: Walker, tick: number, fall: number, grounded: boolean): number {
  if (!grounded || fall > 0) return fall - 20 * DT;
  return jumps && tick % 30 === 15 ? 6 : -1;
}

/** Where a character's feet were after each tick, from its lane's origin. */
export type Trail = readonly Point[];

export interface Lane {
  readonly name: string;
  readonly boxes: readonly Box[];
  readonly mesh?: Level['meshes'][number];
  /** Its start is where its feet are. */
  readonly walker: Walker;
  isRight(trail: Trail): boolean;
}

const GROUND: Box = { at: [20, -0.5, 0], half: [50, 0.5, 6] };
const going = (x: number, z = 0, start: Point = [0, 0, 0]): Walker => ({ start, velocity: () => [x, z] });
const end = (trail: Trail) => trail.at(-1) as Point;
const highest = (trail: Trail) => Math.max(...trail.map(([, y]) => y));

/** After it has settled, each tick makes the asked way along x within 10%, and its height holds within 3 cm. */
const isSteady = (speed: number) => (trail: Trail) =>
  trail.every(
    ([x, y], tick) =>
      tick < 10 ||
      (Math.abs(x - (trail[tick - 1] as Point)[0] - speed * DT) < 0.1 * speed * DT && Math.abs(y) < 0.03),
  );

function strip(): Level['meshes'][number] {
  const points = Array.from({ length: 71 }, (_, i) => [i - 5, 0, -6, i - 5, 0, 6]);
  const faces = Array.from({ length: 70 }, (_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner));
  return [Float32Array.from(points.flat()), Uint32Array.from(faces.flat())];
}

function stairs(riser: number, speed: number): Lane {
  const climbs = riser <= OPTIONS.stepHeight;
  const steps = [0, 1, 2, 3, 4, 5].map(
    (i): Box => ({ at: [36 + i * 0.35, riser * (i + 0.5), 0], half: [35, riser / 2, 3] }),
  );
  return {
    name: `${climbs ? 'climbs' : 'stops at'} ${Math.round(riser * 100)} cm steps at ${speed} m/s`,
    boxes: [GROUND, ...steps],
    walker: going(speed),
    isRight: (trail) => Math.abs(end(trail)[1] - (climbs ? 6 * riser : 0)) < 0.05,
  };
}

/** It rises from x = 1. */
function slope(degrees: number): Box[] {
  const tilt = (degrees * Math.PI) / 180;
  const cos = Math.cos(tilt);
  const sin = Math.sin(tilt);
  return [GROUND, { at: [1 + 29 * cos + 0.5 * sin, 29 * sin - 0.5 * cos, 0], half: [30, 0.5, 5], tilt }];
}

const onSlope = (degrees: number) => {
  const tilt = (degrees * Math.PI) / 180;
  return going(0, 0, [1 + 3 / Math.tan(tilt), 3 + 0.33 / Math.cos(tilt) - 0.33, 0]);
};

export const LANES: readonly Lane[] = [
  {
    name: 'crosses a 200 m box on its diagonal',
    boxes: [{ at: [0, -0.5, 0], half: [100, 0.5, 100] }],
    walker: going(3, 3),
    isRight: isSteady(3),
  },
  {
    name: 'crosses tiles',
    boxes: Array.from({ length: 35 }, (_, i) => ({ at: [i * 2, -0.5, 0], half: [1, 0.5, 6] })),
    walker: going(6, 0.4),
    isRight: isSteady(6),
  },
  { name: 'crosses a mesh', boxes: [], mesh: strip(), walker: going(6, 0.4), isRight: isSteady(6) },
  {
    name: 'slides along a wall of panels',
    boxes: [GROUND, ...Array.from({ length: 25 }, (_, i): Box => ({ at: [i * 2, 2, 1], half: [1, 2, 0.5] }))],
    walker: going(4, 2),
    isRight: isSteady(4),
  },
  ...[0.15, 0.28, 0.35].flatMap((riser) => [0.5, 6].map((speed) => stairs(riser, speed))),
  {
    name: 'climbs a 40 degree ramp',
    boxes: slope(40),
    walker: going(2),
    isRight: (trail) => end(trail)[1] > 5,
  },
  {
    name: 'stands still on a 40 degree ramp',
    boxes: slope(40),
    walker: onSlope(40),
    isRight: (trail) => Math.abs(end(trail)[1] - (trail[20] as Point)[1]) < 0.02,
  },
  {
    name: 'is shed by a 50 degree slope',
    boxes: slope(50),
    walker: onSlope(50),
    isRight: (trail) => end(trail)[1] < 0.2,
  },
  {
    name: 'cannot jump up a 60 degree slope',
    boxes: slope(60),
    walker: { ...going(4), jumps: true },
    isRight: (trail) => highest(trail) < 1.5,
  },
  {
    name: 'gets out of the floor that it starts in',
    boxes: [GROUND],
    walker: going(0, 0, [0, -0.4, 0]),
    isRight: (trail) => trail.slice(10).every(([, y]) => Math.abs(y) < 0.03),
  },
  {
    name: 'is pushed by a moving wall',
    boxes: [GROUND, { at: [-1, 2.1, 0], half: [0.1, 2, 3], speed: 2 }],
    walker: going(0),
    isRight: (trail) => Math.abs(end(trail)[0] - 19.42) < 0.1,
  },
  {
    name: 'rides a platform',
    boxes: [{ at: [0, -0.25, 0], half: [2, 0.25, 2], speed: 3 }],
    walker: going(0),
    isRight: (trail) => Math.abs(end(trail)[0] - 30) < 0.2 && Math.abs(end(trail)[1]) < 0.03,
  },
];

/** The large box lies at the origin, and the other lanes side by side above it. */
const originOf = (lane: number): Point => (lane === 0 ? [0, 0, 0] : [0, 10, (lane - LANES.length / 2) * 14]);
const shift = ([x, y, z]: Point, by: Point, times = 1): Point => [
  x + by[0] * times,
  y + by[1] * times,
  z + by[2] * times,
];
const centerOf = (lane: number) => shift(originOf(lane), [0, STANDING, 0]);

export const feetIn = (lane: number, center: Point): Point => shift(center, centerOf(lane), -1);

export const COURSE: Level = {
  boxes: LANES.flatMap(({ boxes }, lane) =>
    boxes.map((box) => ({ ...box, at: shift(box.at, originOf(lane)) })),
  ),
  meshes: LANES.flatMap(({ mesh }, lane) =>
    mesh ? [[mesh[0].map((at, index) => at + (originOf(lane)[index % 3] as number)), mesh[1]] as const] : [],
  ),
  walkers: LANES.map(({ walker }, lane) => ({ ...walker, start: shift(walker.start, centerOf(lane)) })),
};
