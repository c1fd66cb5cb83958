// The circuit, as plain numbers. The rules build colliders from it, and the page builds scenery.

/** The road passes through these points, as x, height and z. Move them to make another circuit. */
const CORNERS = [
  [0, 0, 44],
  [32, 0, 44],
  [58, 1, 30],
  [60, 3.5, 2],
  [40, 5, -14],
  [24, 2, -38],
  [-2, 0.5, -42],
  [-20, 2.5, -22],
  [-46, 1, -20],
  [-64, 0, 4],
  [-56, 0, 32],
  [-30, 0, 44],
] as const;

export const HALF_WIDTH = 6.5;
/** A place on the road is a number of nodes from the start line. It keeps counting from lap to lap. */
export const NODES = CORNERS.length * 10;

export interface Spot {
  x: number;
  y: number;
  z: number;
  /** The turn about y that points +z along the road. */
  heading: number;
}

const wrap = (value: number, count: number) => ((value % count) + count) % count;

/** The middle of the road: a Catmull-Rom spline through the corners. */
function middle(along: number, axis: 0 | 1 | 2): number {
  const place = (along / NODES) * CORNERS.length;
  const t = wrap(place, 1);
  const corner = (step: number) => CORNERS[wrap(Math.floor(place) + step, CORNERS.length)][axis];
  const a = corner(-1);
  const b = corner(0);
  const c = corner(1);
  const d = corner(2);
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/** The point this far along the road, and this many metres to the right of its middle. */
export function spot(along: number, across = 0): Spot {
  const heading = Math.atan2(
    middle(along + 0.1, 0) - middle(along - 0.1, 0),
    middle(along + 0.1, 2) - middle(along - 0.1, 2),
  );
  return {
    x: middle(along, 0) - Math.cos(heading) * across,
    y: middle(along, 1),
    z: middle(along, 2) + Math.sin(heading) * across,
    heading,
  };
}

const nodes = Array.from({ length: NODES }, (_, node) => spot(node));

/** How far along a point is, given roughly where it was. It looks only nearby, so no lap can be skipped. */
export function follow(along: number, { x, z }: { x: number; z: number }): number {
  const node = Math.round(along);
  const here = nodes[wrap(node, NODES)];
  const next = nodes[wrap(node + 1, NODES)];
  const ahead = (x - here.x) * Math.sin(here.heading) + (z - here.z) * Math.cos(here.heading);
  return node + Math.max(-1, Math.min(1, ahead / Math.hypot(next.x - here.x, next.z - here.z)));
}

/** A pose that faces along the road, this high above it. */
export function poseAt(along: number, across: number, height: number) {
  const { x, y, z, heading } = spot(along, across);
  return {
    position: [x, y + height, z],
    rotation: [0, Math.sin(heading / 2), 0, Math.cos(heading / 2)],
  } as const;
}
