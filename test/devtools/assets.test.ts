import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSim, defineGame, gltf } from 'sametick';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';
import { ballModel, io } from './models.js';

const folder = scratchFolder();
const at = (name) => join(folder.path, name);
const assets = (...args) => sametick(['assets', ...args], { cwd: folder.path });
const texturesOf = async (name) => (await io.read(at(name))).getRoot().listTextures();

/** The nodes that a game's rules get from a file. */
async function nodesOf(name) {
  let nodes = [];
  const setup = (world) => {
    nodes = world.assets.model.nodes;
  };
  const sim = await createSim(
    defineGame({ name: 'reader', physics: false, assets: { model: gltf(at(name)) }, setup, tick() {} }),
  );
  sim.dispose();
  return nodes;
}

beforeAll(async () => {
  folder.write('art/ball.glb', await io.writeBinary(await ballModel({ width: 302, height: 150 })));
  folder.write('art/rock.glb', await io.writeBinary(await ballModel({ flat: true })));
});

test('writes smaller levels with KTX2 textures, and reports their true sizes', async () => {
  const before = readFileSync(at('art/ball.glb'));
  const { status, stderr, json } = await assets(
    'art/ball.glb',
    'art/rock.glb',
    '--texture-size',
    '128',
    '--json',
  );
  expect([status, stderr]).toEqual([0, 'optimising art/ball.glb\noptimising art/rock.glb\n']);
  expect(readFileSync(at('art/ball.glb')).equals(before)).toBe(true);
  for (const { source, levels } of json.files) {
    expect(levels).toHaveLength(3);
    for (const { path, bytes } of [source, ...levels]) expect(statSync(at(path)).size).toBe(bytes);
    expect(levels[0].bytes).toBeLessThan(source.bytes / 2);
    expect(levels[0].triangles).toBe(source.triangles);
    for (const level of [1, 2]) expect(levels[level].triangles).toBeLessThan(levels[level - 1].triangles / 2);
  }
  expect(json.files[0].levels[0].textureBytes).toBeLessThan(json.files[0].source.textureBytes / 8);
  const described = async (name) =>
    (await texturesOf(`public/models/${name}`)).map((each) => `${each.getMimeType()} ${each.getSize()}`);
  expect(await described('ball.glb')).toEqual(['image/ktx2 128,64', 'image/ktx2 32,32']);
  expect(await described('ball.lod2.glb')).toEqual(['image/ktx2 32,16', 'image/ktx2 8,8']);
});

test('the simulation reads the same nodes and triangles from a copy, and a copy may be written again', async () => {
  const { stdout } = await assets('art/ball.glb', '--out', 'same', '--lods', '0', '--textures', 'webp');
  expect(stdout).toMatch(/art\/ball\.glb +[\d.]+ kB.*\n +same.ball\.glb +[\d.]+ kB +\d+%/);
  const summary = async (name) =>
    (await nodesOf(name)).map(({ vertices, indices, ...node }) => ({
      ...node,
      corners: Array.from(indices, (index) => vertices.subarray(index * 3, index * 3 + 3).join()).sort(),
    }));
  expect(await summary('same/ball.glb')).toEqual(await summary('art/ball.glb'));
  expect((await assets('art/ball.glb', '--out', 'same', '--lods', '0', '--textures', 'keep')).status).toBe(0);
  expect((await texturesOf('same/ball.glb'))[0].getMimeType()).toBe('image/png');
});

test('reads a .gltf with its files, and keeps the colour under transparent pixels', async () => {
  const { json, resources } = await io.writeJSON(await ballModel({ alpha: 0 }));
  let bytes = statSync(folder.write('loose/clear.gltf', `\uFEFF${JSON.stringify(json)}`)).size;
  for (const [name, contents] of Object.entries(resources))
    bytes += statSync(folder.write(`loose/${name}`, contents)).size;
  const result = await assets(
    'loose/clear.gltf',
    '--out',
    'loose',
    '--lods',
    '0',
    '--textures',
    'keep',
    '--texture-size',
    '64',
    '--json',
  );
  expect(result.json.files[0].source.bytes).toBe(bytes);
  const [red, , blue, alpha] = await sharp((await texturesOf('loose/clear.glb'))[0].getImage())
    .raw()
    .toBuffer();
  expect([red, blue, alpha]).toEqual([200, 20, 0]);
});

test('replaces no source and no file of another, and names a bad file', async () => {
  const before = readFileSync(at('art/ball.glb'));
  symlinkSync(at('art'), at('link'), 'junction');
  folder.write('other/ball.glb', before);
  folder.write('art/notes.glb', 'not a model');
  for (const [args, message] of [
    [['art/ball.glb', '--out', 'link'], /is a source/],
    [['art/rock.glb', 'art/ball.glb', '--out', 'other'], /sametick assets did not write it/],
    [['art/ball.glb', 'other/ball.glb', '--out', 'both'], /would both be written/],
    [['art/notes.glb', '--out', 'both'], /cannot optimise art\/notes\.glb/],
  ]) {
    const { status, stderr } = await assets(...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
  for (const name of ['art/ball.glb', 'other/ball.glb'])
    expect(readFileSync(at(name)).equals(before)).toBe(true);
  expect([existsSync(at('other/rock.glb')), existsSync(at('both'))]).toEqual([false, false]);
});
