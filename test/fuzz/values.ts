// Seeded values of each type that Rapier's methods take. Most are ordinary, and some are at an edge.

/** Draws from a stream of its own, so that leaving one call out does not change the next. */
export function createDice(seed) {
  let state = Math.floor(seed * 2 ** 32);
  const unit = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return ((state ^ (state >>> 15)) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => Math.round((low + unit() * (high - low)) * 100) / 100;
  const below = (count) => Math.floor(unit() * count);
  const pick = (list) => list[below(list.length)];
  const chance = (odds) => unit() < odds;
  const vector = (reach = 2) =>
    chance(0.1)
      ? { x: 0, y: pick([0, 1, -1]), z: 0 }
      : { x: between(-reach, reach), y: between(-reach / 4, reach), z: between(-reach, reach) };
  const rotation = () => {
    if (chance(0.4)) return { x: 0, y: 0, z: 0, w: chance(0.05) ? pick([0, 2]) : 1 };
    const parts = [0, 1, 2, 3].map(() => between(-1, 1) || 1);
    const [x, y, z, w] = parts.map((part) => part / Math.hypot(...parts));
    return { x, y, z, w };
  };
  const size = () => (chance(0.02) ? 0 : between(0.2, 0.9));
  const amount = () => (chance(0.1) ? pick([0, 0, -1, 20]) : between(0.05, 2));
  return { between, below, pick, chance, vector, rotation, size, amount };
}

const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
const FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const tetrahedron = (scale) => [Float32Array.from(CORNERS, (at) => at * scale), Uint32Array.from(FACES)];
const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function voxels(R, d) {
  const cells = several(32, (at) => [(at & 3) - 2, (at >> 4) - 1, ((at >> 2) & 3) - 2]);
  const odds = d.pick([0.05, 0.5, 1]);
  return new R.Voxels(Int32Array.from(cells.filter(() => d.chance(odds)).flat()), { x: 0.7, y: 0.5, z: 0.7 });
}

/** By the name of Rapier's `ShapeType`. */
export const SHAPES = {
  Ball: (R, d) => new R.Ball(d.size()),
  Cuboid: (R, d) => new R.Cuboid(d.size(), d.size(), d.size()),
  Capsule: (R, d) => new R.Capsule(d.size(), d.size()),
  Cylinder: (R, d) => new R.Cylinder(d.size(), d.size()),
  Cone: (R, d) => new R.Cone(d.size(), d.size()),
  Segment: (R, d) => new R.Segment(d.vector(1), d.vector(1)),
  Triangle: (R, d) => new R.Triangle(d.vector(1), d.vector(1), d.vector(1)),
  RoundCuboid: (R, d) => new R.RoundCuboid(d.size(), d.size(), d.size(), 0.1),
  RoundCylinder: (R, d) => new R.RoundCylinder(d.size(), d.size(), 0.1),
  RoundCone: (R, d) => new R.RoundCone(d.size(), d.size(), 0.1),
  RoundTriangle: (R, d) => new R.RoundTriangle(d.vector(1), d.vector(1), d.vector(1), 0.1),
  ConvexPolyhedron: (R, d) => new R.ConvexPolyhedron(Float32Array.from(several(18, () => d.between(-1, 1)))),
  RoundConvexPolyhedron: (R, d) => new R.RoundConvexPolyhedron(...tetrahedron(d.size()), 0.1),
  Polyline: (R, d) => new R.Polyline(Float32Array.from(several(12, () => d.between(-1, 1)))),
  TriMesh: (R, d) => new R.TriMesh(...tetrahedron(d.size() * 3)),
  HeightField(R, d) {
    // The larger one is static, if setup makes it.
    const cells = d.pick([2, 17]);
    const heights = Float32Array.from(several((cells + 1) ** 2, () => d.between(0, 0.5)));
    return new R.Heightfield(cells, cells, heights, { x: 12, y: 1, z: 12 });
  },
  HalfSpace: (R) => new R.HalfSpace({ x: 0, y: 1, z: 0 }),
  Voxels: voxels,
  Compound: (R, d) =>
    new R.Compound(
      several(2, () => (d.chance(0.1) ? shape(R, d) : SHAPES[d.pick(['Ball', 'Cuboid', 'Cone'])](R, d))),
      several(2, () => d.vector(0.5)),
      several(2, d.rotation),
    ),
};

export const shape = (R, d) =>
  SHAPES[d.pick(d.chance(0.5) ? ['Ball', 'Cuboid', 'Capsule', 'Voxels'] : Object.keys(SHAPES))](R, d);

/** Calls a few of a descriptor's setters. */
function configure(descriptor, d, setters) {
  for (const [name, args] of Object.entries(setters)) if (d.chance(0.08)) descriptor[name](...args);
  return descriptor;
}

const massProperties = (d) => [d.amount(), d.vector(0.3), { x: 1, y: d.amount(), z: 1 }, d.rotation()];
export const groups = (d) => d.pick([0xffffffff, 0xffffffff, 0x00010001, 0x00020002]);

export function colliderDesc(R, d, form = shape(R, d)) {
  return configure(new R.ColliderDesc(form), d, {
    setTranslation: Object.values(d.vector(1)),
    setRotation: [d.rotation()],
    setSensor: [true],
    setEnabled: [false],
    setContactSkin: [d.size() / 10],
    setDensity: [d.amount()],
    setMass: [d.amount()],
    setMassProperties: massProperties(d),
    setRestitution: [d.size()],
    setFriction: [d.amount()],
    setCollisionGroups: [groups(d)],
    setSolverGroups: [groups(d)],
    setActiveHooks: [d.below(4)],
    setActiveEvents: [d.below(4)],
    setActiveCollisionTypes: [R.ActiveCollisionTypes.ALL],
  });
}

export function bodyDesc(R, d) {
  const type = d.pick([
    'dynamic',
    'dynamic',
    'dynamic',
    'fixed',
    'kinematicPositionBased',
    'kinematicVelocityBased',
  ]);
  return configure(R.RigidBodyDesc[type]().setTranslation(...Object.values(d.vector())), d, {
    setRotation: [d.rotation()],
    setLinvel: Object.values(d.vector(20)),
    setAngvel: [d.vector(5)],
    setEnabled: [false],
    setSleeping: [true],
    setCanSleep: [false],
    setCcdEnabled: [true],
    setSoftCcdPrediction: [d.amount()],
    setDominanceGroup: [d.below(3) - 1],
    setAdditionalSolverIterations: [d.below(3)],
    setAdditionalMass: [d.amount()],
    setAdditionalMassProperties: massProperties(d),
    setLinearDamping: [d.amount()],
    lockRotations: [],
    lockTranslations: [],
    setUserData: [{ tag: d.below(9) }],
  });
}

export function jointData({ JointData }, d) {
  const anchors = [d.vector(0.7), d.vector(0.7)];
  const data = d.pick([
    () => JointData.fixed(anchors[0], d.rotation(), anchors[1], d.rotation()),
    () => JointData.spring(d.size(), d.amount(), d.amount(), ...anchors),
    () => JointData.rope(d.amount(), ...anchors),
    () => JointData.generic(...anchors, d.vector(), d.below(64)),
    () => JointData.spherical(...anchors),
    () => JointData.prismatic(...anchors, d.vector()),
    () => JointData.revolute(...anchors, d.vector()),
    () => JointData.revoluteWithAxes(...anchors, d.vector(), d.vector()),
  ])();
  return d.chance(0.2) ? Object.assign(data, { limitsEnabled: true, limits: [-d.size(), d.size()] }) : data;
}

export function material(R, d) {
  const tearStrain = d.pick([null, 0.05, 0.5]);
  return Object.assign(R.SoftBodyMaterial.uniform(d.between(5, 40), 1), { tearStrain });
}

export function softBodyDesc(R, d) {
  const { SoftBodyDesc } = R;
  const at = d.vector();
  const across = { x: 0.4, y: 0, z: 0 };
  const descriptor = d.pick([
    () => SoftBodyDesc.rope(at, { ...at, x: at.x + 1 }, 5),
    () => SoftBodyDesc.cloth(at, across, { x: 0, y: 0, z: 0.4 }, 3, 3),
    () => SoftBodyDesc.clothTube(at, across, 0.3, 0.4, 4, 2),
    () => SoftBodyDesc.cuboid(at, { x: 0.4, y: 0.4, z: 0.4 }, d.pick([2, 3]), 2, 2),
    () => SoftBodyDesc.sphere(at, 0.5, 0),
    () => SoftBodyDesc.trimesh(...tetrahedron(1)),
    () => SoftBodyDesc.volumetric(...tetrahedron(1), 2, d.chance(0.5)),
  ])();
  return configure(descriptor, d, {
    setMaterial: [material(R, d)],
    setPinnedParticles: [[0]],
    setSelfContacts: [true],
    setShapeMatching: [true],
    setVolumePreservation: [true],
    setSolver: [R.SoftBodySolver.Fem],
    setCellModel: [d.below(3)],
    setNoSurfaceCollider: [],
    setSurfaceCollider: [R.ColliderDesc.ball(0.1).setSensor(d.chance(0.5))],
    setCanSleep: [false],
    setUserData: [d.below(9)],
  });
}

export const deformableDesc = (R) => R.ColliderDesc.trimesh(...tetrahedron(0.3));
