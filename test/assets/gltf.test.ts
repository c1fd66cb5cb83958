import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { draco, meshopt } from '@gltf-transform/functions';
import draco3d from 'draco3d';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { createSim, defineGame, gltf } from 'sametick';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { beforeAll, expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';
import { SHAPES, sketch, TURN } from './shapes.js';

const folder = scratchFolder();
const at = (name) => join(folder.path, name);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco3d.createEncoderModule(),
  'meshopt.encoder': MeshoptEncoder,
});
const NAMES = Object.keys(SHAPES);

function build(draw) {
  const tools = sketch();
  draw(tools);
  return tools.document;
}

async function save(name, document) {
  await io.write(at(name), document);
  return at(name);
}

/** Writes a .gltf whose JSON has been edited. */
async function saveEdited(name, document, edit) {
  const json = JSON.parse(readFileSync(await save(name, document), 'utf8'));
  return folder.write(name, edit(json) ?? json);
}

/** What a game gets. Rapier must take each mesh. */
async function nodesOf(path) {
  let nodes = [];
  const game = defineGame({
    name: 'level',
    assets: { level: gltf(path) },
    setup(world) {
      nodes = world.assets.level.nodes;
      for (const { vertices, indices } of nodes.filter((node) => node.indices.length > 0))
        world.spawn({ kind: 'level', colliders: [world.rapier.ColliderDesc.trimesh(vertices, indices)] });
    },
    tick() {},
  });
  const sim = await createSim(game);
  sim.step();
  sim.dispose();
  return nodes;
}

const inThrees = (list) =>
  Array.from({ length: list.length / 3 }, (_, index) => list.slice(index * 3, index * 3 + 3));

async function collided(path) {
  return (await nodesOf(path)).flatMap(({ vertices, indices }) =>
    inThrees([...indices].map((index) => new Vector3().fromArray(vertices, index * 3))),
  );
}

async function loadScene(path) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const { scene } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  scene.updateMatrixWorld(true);
  return scene;
}

/** The front faces that three.js draws, in world space. */
async function drawn(path) {
  const triangles = [];
  (await loadScene(path)).traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    const order = index ? [...index.array] : [...Array(attributes.position.count).keys()];
    for (let copy = 0; copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, matrix);
      matrix.premultiply(mesh.matrixWorld);
      const corners = order.map((vertex) =>
        mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix),
      );
      for (const triangle of inThrees(corners))
        triangles.push(mesh.matrixWorld.determinant() < 0 ? triangle.reverse() : triangle);
    }
  });
  return triangles;
}

/** In any order, and from any corner, but with the same winding. */
function expectSameTriangles(actual, expected, tolerance = 1e-3) {
  expect(expected.length).toBeGreaterThan(0);
  const left = [...actual];
  const missing = expected.filter((wanted) => {
    const found = left.findIndex((triangle) =>
      [0, 1, 2].some((turn) =>
        wanted.every((corner, k) => corner.distanceTo(triangle[(k + turn) % 3]) < tolerance),
      ),
    );
    return found < 0 || !left.splice(found, 1);
  });
  expect({ missing, extra: left }).toEqual({ missing: [], extra: [] });
}

beforeAll(async () => {
  for (const name of NAMES) await save(`${name}.glb`, build(SHAPES[name]));
  await MeshoptEncoder.ready;
  await save('draco.glb', await build(SHAPES['nested nodes']).transform(draco()));
  const sources = [...NAMES, 'draco'].map((name) => `${name}.glb`);
  const { status, stderr } = await sametick(['assets', ...sources, '--out', 'copies'], { cwd: folder.path });
  expect(status, stderr).toBe(0);
});

test.each(NAMES)('colliders are where three.js draws %s, also in an optimised copy', async (name) => {
  const expected = await drawn(at(`${name}.glb`));
  expectSameTriangles(await collided(at(`${name}.glb`)), expected);
  expectSameTriangles(await collided(at(`copies/${name}.glb`)), expected);
  expectSameTriangles(await drawn(at(`copies/${name}.glb`)), expected);

  const scene = await loadScene(at(`${name}.glb`));
  for (const node of await nodesOf(at(`${name}.glb`))) {
    const object = scene.getObjectByName(node.name);
    expect(object.getWorldPosition(new Vector3()).distanceTo(new Vector3(...node.position))).toBeLessThan(
      1e-5,
    );
    expect(Math.hypot(...node.rotation)).toBeCloseTo(1, 6);
    if (name === 'a zero scale') continue;
    expect(object.getWorldScale(new Vector3()).distanceTo(new Vector3(...node.scale))).toBeLessThan(1e-5);
    const rotation = object.getWorldQuaternion(new Quaternion()).normalize();
    expect(rotation.angleTo(new Quaternion(...node.rotation))).toBeLessThan(1e-3);
  }
});

test('a flattened node keeps its rotation, and a flat matrix is read as three.js reads it', async () => {
  const flat = build(({ node, solid }) => node([solid()]).setScale([2, 0, 2]));
  const [{ rotation, scale }] = await nodesOf(await save('flat.glb', flat));
  expect([rotation, scale]).toEqual([TURN.map(Math.fround), [2, 0, 2]]);

  const matrix = [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
  const path = await saveEdited('matrix.gltf', flat, (json) => {
    json.nodes = [{ mesh: 0, matrix }];
  });
  const unscaled = build(({ node, solid }) => node([solid()]).setRotation([0, 0, 0, 1]));
  expectSameTriangles(await collided(path), await drawn(await save('unscaled.glb', unscaled)));
});

test('a mirrored instance still faces outwards', async () => {
  const instanced = build(({ node, solid, instances }) =>
    node([solid()]).setExtension(...instances({ SCALE: [-1, 1, 1] })),
  );
  const plain = build(({ node, solid }) => node([solid()]).setScale([-1, 1, 1]));
  expectSameTriangles(
    await collided(await save('mirror.glb', instanced)),
    await drawn(await save('plain.glb', plain)),
  );
});

test('the triangles that join two strips make no wire between them', async () => {
  const corners = [0, 0, 0, 0, 0, 1, 1, 0, 0, 9, 0, 0, 9, 0, 1, 10, 0, 0];
  const joined = build(({ node, primitive }) =>
    node([primitive(corners, [0, 1, 2, 2, 3, 3, 4, 5]).setMode(5)]),
  );
  expect(await collided(await save('joined.glb', joined))).toHaveLength(2);
});

test('Draco and both names of meshopt give the triangles of the plain file', async () => {
  const expected = await drawn(at('nested nodes.glb'));
  expect(readFileSync(at('draco.glb'), 'latin1')).toContain('DRACO');
  const packed = await build(SHAPES['nested nodes']).transform(meshopt({ encoder: MeshoptEncoder }));
  const bytes = readFileSync(await save('ext.glb', packed), 'latin1');
  folder.write('khr.glb', Buffer.from(bytes.replaceAll('EXT_meshopt', 'KHR_meshopt'), 'latin1'));
  for (const name of ['draco.glb', 'copies/draco.glb', 'ext.glb', 'khr.glb'])
    expectSameTriangles(await collided(at(name)), expected, 2e-3);
  expectSameTriangles(await drawn(at('copies/draco.glb')), expected, 2e-3);
});

test.each(
  Object.entries({
    'a buffer beside it': () => {},
    'a BOM and CRLF': (json) => `\uFEFF${JSON.stringify(json, null, 2).replaceAll('\n', '\r\n')}`,
    'a buffer in a data URI': ({ buffers: [buffer] }) => {
      buffer.uri = `data:application/octet-stream;base64,${readFileSync(at(buffer.uri), 'base64')}`;
    },
    'a space in the name of its buffer': ({ buffers: [buffer] }) => {
      folder.write('my level.bin', readFileSync(at(buffer.uri)));
      buffer.uri = 'my%20level.bin';
    },
    'a missing picture of an unknown kind': (json) => {
      json.images = [{ uri: 'gone.dds' }];
      json.textures = [{ extensions: { MSFT_texture_dds: { source: 0 } } }];
      json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
      json.meshes[0].primitives[0].material = 0;
      json.extensionsUsed = json.extensionsRequired = ['MSFT_texture_dds'];
    },
  }),
)('a .gltf with %s gives the nodes of the .glb', async (_, edit) => {
  const path = await saveEdited('text.gltf', build(SHAPES['nested nodes']), edit);
  expect(await nodesOf(path)).toEqual(await nodesOf(at('nested nodes.glb')));
});

test.each([
  [
    /node "n0": it uses vertex 7 of 3/,
    ({ node, primitive }) => node([primitive(Array(9).fill(0), [0, 1, 7])]),
  ],
  [/node "n0": .* not a finite number/, ({ node, primitive }) => node([primitive(Array(9).fill(NaN))])],
  [
    /over 20 million triangles/,
    ({ node, primitive, instances }) =>
      node([primitive(Array(27_000).fill(0))]).setExtension(...instances({ SCALE: Array(27_000).fill(1) })),
  ],
])('a broken model is refused: %s', async (message, draw) => {
  await expect(nodesOf(await save('broken.glb', build(draw)))).rejects.toThrow(message);
});
