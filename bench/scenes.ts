// The scenes as plain data, so that every contestant builds the same one.
export type Point = readonly [x: number, y: number, z: number];

interface Box {
  readonly at: Point;
  readonly half: Point;
}

export interface Scene {
  readonly name: string;
  /** Unit cubes that never sleep, so that every engine has the same bodies awake. */
  readonly cubes: readonly Point[];
  readonly fixed: readonly Box[];
  readonly sleeping?: readonly Point[];
  readonly mesh?: readonly [vertices: Float32Array, indices: Uint32Array];
  /** How many of the oldest cubes are replaced in each tick. */
  readonly churn?: number;
}

/** Ticks run before any timing, for the cubes to land. */
export const SETTLE_TICKS = 90;
export const ROLLBACK_TICKS = 8;

const FLOOR: Box = { at: [0, -0.5, 0], half: [400, 0.5, 400] };
const wobble = (index: number, salt: number) => (((index * 7919 + salt * 104729) % 101) / 101 - 0.5) * 0.3;

function grid(count: number, side: number, spacing: number, y: number): Point[] {
  return Array.from({ length: count }, (_, index) => [
    ((index % side) - side / 2) * spacing + wobble(index, 1),
    y + Math.floor(index / (side * side)) * 1.1,
    ((Math.floor(index / side) % side) - side / 2) * spacing + wobble(index, 2),
  ]);
}

/** Five cubes deep, in a pen that keeps it a pile. */
export function pile(count: number): Scene {
  const side = Math.ceil(Math.sqrt(count / 5));
  const reach = side * 0.65 + 1.5;
  const walls = [-reach, reach].flatMap((offset): Box[] => [
    { at: [offset, 5, 0], half: [0.5, 5, reach] },
    { at: [0, 5, offset], half: [reach, 5, 0.5] },
  ]);
  return {
    name: `pile of ${count.toLocaleString('en')}`,
    cubes: grid(count, side, 1.3, 0.6),
    fixed: [FLOOR, ...walls],
  };
}

/** Piles in a row, well apart. */
export function piles(count: number, cubesEach: number): Scene {
  const { cubes, fixed } = pile(cubesEach);
  const offsets = Array.from({ length: count }, (_, index) => (index - Math.floor(count / 2)) * 30);
  const shift = ([x, y, z]: Point, offset: number): Point => [x + offset, y, z];
  const walls = fixed.filter((box) => box !== FLOOR);
  return {
    name: `${count} piles of ${cubesEach}`,
    cubes: offsets.flatMap((offset) => cubes.map((at) => shift(at, offset))),
    fixed: [
      FLOOR,
      ...offsets.flatMap((offset) => walls.map(({ at, half }) => ({ at: shift(at, offset), half }))),
    ],
  };
}

export const apart = (count: number): Scene => ({
  name: `${count.toLocaleString('en')} apart`,
  cubes: grid(count, Math.ceil(Math.sqrt(count)), 3, 0.6),
  fixed: [FLOOR],
});

/** Spread out beside the cubes, touching nothing. */
export function aside(count: number, y: number): Point[] {
  return grid(count, Math.ceil(Math.sqrt(count)), 2, y).map(([x, y, z]) => [x + 200, y, z]);
}

export const fixedBoxes = (count: number): Box[] =>
  aside(count, 0.6).map((at) => ({ at, half: [0.5, 0.5, 0.5] }));

function terrain(triangles: number): [Float32Array, Uint32Array] {
  const cells = Math.round(Math.sqrt(triangles / 2));
  const side = cells + 1;
  const vertices = new Float32Array(side * side * 3);
  const indices = new Uint32Array(cells * cells * 6);
  for (let z = 0; z < side; z++)
    for (let x = 0; x < side; x++) {
      const corner = z * side + x;
      vertices.set([(x - cells / 2) * 2, wobble(corner, 3), (z - cells / 2) * 2], corner * 3);
      if (x < cells && z < cells)
        indices.set(
          [corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1],
          (z * cells + x) * 6,
        );
    }
  return [vertices, indices];
}

/** 100 cubes on the ground: a mesh of this many triangles or, with 0, one box. */
export function level(triangles: number): Scene {
  const cubes = grid(100, 10, 3, 1);
  return triangles === 0
    ? { name: 'no triangles', cubes, fixed: [FLOOR] }
    : { name: `100 bodies, ${triangles / 1000}k triangles`, cubes, fixed: [], mesh: terrain(triangles) };
}

export const boxField = (): Scene => ({
  name: '30 bodies, 10,000 fixed boxes',
  cubes: grid(30, 6, 3, 0.6),
  fixed: [FLOOR, ...fixedBoxes(10_000)],
});

export const spawning = (): Scene => ({
  name: '200 bodies, 600 spawns a second',
  cubes: grid(200, 15, 2, 0.6),
  fixed: [FLOOR],
  churn: 10,
});

/** The rules of every scene: one cube a tick hops, by the input, so that contacts keep changing. */
export function hop(tick: number, pressed: boolean, cubes: number): { cube: number; impulse: number } {
  return { cube: (tick * 37) % cubes, impulse: pressed ? 2.5 : 2 };
}
