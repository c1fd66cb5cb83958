// Shapes for characters and floors, and the manual's recipe for walking.

export const v = (x, y, z) => ({ x, y, z });
export const turnAbout = (axis, angle) => [
  ...axis.map((part) => part * Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

const prism = (half, radius) =>
  Float32Array.from(
    [-half, half].flatMap((y) =>
      [0, 1, 2, 3, 4, 5].flatMap((i) => [radius * Math.cos(i * 1.047), y, radius * Math.sin(i * 1.047)]),
    ),
  );

/** Each is `2 * half` tall and at most `radius` from its axis in x and z, less `inset` all round. */
export const FIGURES = {
  capsule: (Shape, half, radius, inset = 0) => Shape.capsule(half - radius, radius - inset),
  ball: (Shape, half, _radius, inset = 0) => Shape.ball(half - inset),
  cuboid: (Shape, half, radius, inset = 0) => Shape.cuboid(radius - inset, half - inset, radius - inset),
  cylinder: (Shape, half, radius, inset = 0) => Shape.cylinder(half - inset, radius - inset),
  roundCuboid: (Shape, half, radius, inset = 0) =>
    Shape.roundCuboid(radius * 0.7, half - radius * 0.3, radius * 0.7, radius * 0.3 - inset),
  hull: (Shape, half, radius, inset = 0) => Shape.convexHull(prism(half - inset, radius - inset * 1.16)),
};

/** A square of `cells` by `cells`, whose height is given. */
export function gridMesh(size, cells, heightAt = (_x, _z) => 0) {
  const [points, faces] = [[], []];
  for (let i = 0; i <= cells; i++)
    for (let j = 0; j <= cells; j++) {
      const [x, z, a] = [(i / cells - 0.5) * size, (j / cells - 0.5) * size, i * (cells + 1) + j];
      points.push(x, heightAt(x, z), z);
      if (i < cells && j < cells) faces.push(a, a + 1, a + cells + 1, a + cells + 1, a + 1, a + cells + 2);
    }
  return [Float32Array.from(points), Uint32Array.from(faces)];
}

/** Collision groups: what is `UNSEEN` by a `WALKER` still shows in the `ORACLE`'s queries. */
export const [WALKER, UNSEEN, ORACLE] = [0x0001ffff, 0x00040002, 0x0003ffff];

/** Rapier's overlap test does not know heightfields, so each has a twin mesh for the oracle. */
export function gridField(Shape, size, cells, heightAt = (_x, _z) => 0) {
  const [points, faces] = gridMesh(size, cells, heightAt);
  const heights = points.filter((_, index) => index % 3 === 1);
  return [
    Shape.heightfield(cells, cells, heights, v(size, 1, size)),
    Shape.trimesh(points, faces).setCollisionGroups(UNSEEN),
  ];
}

/** Each has its top at y = 0, and covers a square of this size. */
export const FLOORS = {
  box: (Shape, size) => [Shape.cuboid(size / 2, 0.5, size / 2).setTranslation(0, -0.5, 0)],
  hugeBox: (Shape) => [Shape.cuboid(500, 5, 500).setTranslation(0, -5, 0)],
  tiles: (Shape, size) =>
    Array.from({ length: 144 }, (_, i) =>
      Shape.cuboid(size / 24, 0.25, size / 24).setTranslation(
        (((i % 12) - 5.5) * size) / 12,
        -0.25,
        ((Math.floor(i / 12) - 5.5) * size) / 12,
      ),
    ),
  mesh: (Shape, size) => [Shape.trimesh(...gridMesh(size, 23))],
  heightfield: (Shape, size) => gridField(Shape, size, 17),
  halfSpace: (Shape, _size, rapier) => [new Shape(new rapier.HalfSpace(v(0, 1, 0)))],
  voxels: (Shape, size) => [
    Shape.voxels(
      Int32Array.from(
        { length: 300 },
        (_, i) => [(Math.floor(i / 3) % 10) - 5, -1, Math.floor(i / 30) - 5][i % 3],
      ),
      v(size / 10, 1, size / 10),
    ),
  ],
};
