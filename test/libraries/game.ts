// Two walkers find their way round a wall, one by navcat and one by recast-navigation, over ground that noise shapes.
import { DEFAULT_QUERY_FILTER, findPath } from 'navcat';
import { generateSoloNavMesh as generateForNavcat } from 'navcat/blocks';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateSoloNavMesh as generateForRecast } from 'recast-navigation/generators';
import { buffer, choice, defineGame } from 'sametick';
import { createNoise2D } from 'simplex-noise';

const GOALS = { east: [6, 0, -6], west: [-6, 0, -6] };
const STEP = 0.25;

/** A floor of 16 x 16 tiles, with a gap for a wall from its north edge to z = 4. */
function floor() {
  const positions = [];
  const indices = [];
  for (let x = -8; x < 8; x++)
    for (let z = -8; z < 8; z++) {
      if ((x === -1 || x === 0) && z < 4) continue;
      indices.push(...[0, 1, 2, 2, 1, 3].map((corner) => positions.length / 3 + corner));
      positions.push(x, 0, z, x, 0, z + 1, x + 1, 0, z, x + 1, 0, z + 1);
    }
  return { positions, indices };
}

const NAVCAT_OPTIONS = {
  cellSize: 0.25,
  cellHeight: 0.25,
  walkableRadiusWorld: 0.25,
  walkableRadiusVoxels: 1,
  walkableClimbWorld: 0.5,
  walkableClimbVoxels: 2,
  walkableHeightWorld: 2,
  walkableHeightVoxels: 8,
  walkableSlopeAngleDegrees: 45,
  borderSize: 0,
  minRegionArea: 8,
  mergeRegionArea: 20,
  maxSimplificationError: 1.3,
  maxEdgeLength: 12,
  maxVerticesPerPoly: 5,
  detailSampleDistance: 1.5,
  detailSampleMaxError: 0.25,
};

const toObject = ([x, y, z]) => ({ x, y, z });

const PATHS = {
  navcat: ({ resources }, from, to) =>
    findPath(resources.navMesh, from, to, [1, 1, 1], DEFAULT_QUERY_FILTER).path.map(
      ({ position }) => position,
    ),
  recast: ({ resources }, from, to) =>
    resources.query.computePath(toObject(from), toObject(to)).path.map(({ x, y, z }) => [x, y, z]),
};

function walk(world, name, goal) {
  const walker = world.state[name];
  const [x, , z] = walker.at;
  const corner = PATHS[name](world, walker.at, goal).find(
    (point) => Math.hypot(point[0] - x, point[2] - z) > 0.01,
  );
  if (!corner) return;
  const share = Math.min(1, STEP / Math.hypot(corner[0] - x, corner[2] - z));
  walker.at = [x + (corner[0] - x) * share, 0, z + (corner[2] - z) * share];
  walker.furthestZ = Math.max(walker.furthestZ, walker.at[2]);
  walker.height = world.resources.noise(x / 4, z / 4);
  const cell = Math.floor((z + 8) * 16) * 256 + Math.floor((x + 8) * 16);
  world.buffer('steps').set(cell, world.buffer('steps').get(cell) + 1);
}

const newWalker = () => ({ at: [...GOALS.west], furthestZ: -6, height: 0 });

export default defineGame({
  name: 'libraries',
  physics: false,
  input: { goal: choice(['east', 'west']) },
  state: () => ({ navcat: newWalker(), recast: newWalker(), builtPolygons: 0 }),
  buffers: { steps: buffer('u16', 256 * 256) },
  async load({ random }) {
    await init();
    const { positions, indices } = floor();
    return {
      navMesh: generateForNavcat({ positions, indices }, NAVCAT_OPTIONS).navMesh,
      query: new NavMeshQuery(generateForRecast(positions, indices, { cs: 0.25, walkableRadius: 1 }).navMesh),
      noise: createNoise2D(random),
    };
  },
  tick(world) {
    const goal = world.players.some((player) => world.input(player).goal === 'west') ? 'west' : 'east';
    for (const name in PATHS) walk(world, name, GOALS[goal]);
    // navcat reads the clock while it builds.
    if (world.tick === 5)
      world.state.builtPolygons = generateForNavcat(floor(), NAVCAT_OPTIONS).intermediates.polyMesh.nPolys;
  },
  observe: (world) => ({ ...world.state, checksum: checksum(world.buffer('steps').read()) }),
});

const checksum = (cells) => cells.reduce((sum, value, index) => sum + value * index, 0);
