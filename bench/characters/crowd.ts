// The levels that are timed: characters that walk in circles among boxes, and meet them and each other.
import { type Box, type Level, STANDING, type Walker } from './course.js';

/** Spreads numbers evenly over 0 to 1. */
const scatter = (index: number, step: number) => (index * step) % 1;

const TURN_TICKS = 360;
const CIRCLE = Array.from({ length: TURN_TICKS }, (_, tick) => {
  const angle = (2 * Math.PI * tick) / TURN_TICKS;
  return [4 * Math.cos(angle), 4 * Math.sin(angle)] as const;
});

/** Rolling ground of 1 m cells, at most 0.5 m below zero. */
function hills(size: number): Level['meshes'][number] {
  const side = size + 1;
  const points = Array.from({ length: side * side }, (_, index) => {
    const x = Math.floor(index / side) - size / 2;
    const z = (index % side) - size / 2;
    return [x, 0.25 * Math.sin(x * 0.7) * Math.cos(z * 0.9) - 0.25, z];
  });
  const faces = Array.from({ length: size * size }, (_, cell) =>
    [0, 1, side, side, 1, side + 1].map((corner) => cell + Math.floor(cell / size) + corner),
  );
  return [Float32Array.from(points.flat()), Uint32Array.from(faces.flat())];
}

/** Two boxes for each character, a third of them low enough to step onto. */
export function crowd(count: number, ground: 'box' | 'mesh'): Level {
  const side = Math.ceil(Math.sqrt(count));
  const cellOf = (index: number) =>
    [((index % side) - side / 2) * 5, (Math.floor(index / side) - side / 2) * 5] as const;
  const boxes = Array.from({ length: 2 * count }, (_, index): Box => {
    const [x, z] = cellOf(index >> 1);
    const height = index % 3 === 0 ? 0.2 : 1 + scatter(index, 0.618);
    const along = 4 * scatter(index, 0.755);
    return {
      at: [x + (index % 2 ? 2.5 : along), height / 2 - 0.25, z + (index % 2 ? along : 2.5)],
      half: [0.5, height / 2 + 0.25, 0.5],
    };
  });
  const walkers = Array.from({ length: count }, (_, index): Walker => {
    const [x, z] = cellOf(index);
    return {
      start: [x, STANDING, z],
      velocity: (tick) => CIRCLE[(tick + index * 37) % TURN_TICKS] as [number, number],
    };
  });
  const half = side * 2.5 + 10;
  const walls = [-half, half].flatMap((at): Box[] => [
    { at: [at, 1, 0], half: [0.5, 2, half] },
    { at: [0, 1, at], half: [half, 2, 0.5] },
  ]);
  return ground === 'mesh'
    ? { boxes: [...boxes, ...walls], meshes: [hills(2 * Math.ceil(half))], walkers }
    : { boxes: [{ at: [0, -0.5, 0], half: [half, 0.5, half] }, ...boxes, ...walls], meshes: [], walkers };
}
