// How the dev server's linker and a game file follow an asset's parts.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { Linker } from '#dist/bindings/vite/linker.js';
import { scratchFolder } from '../support/cli.js';
import { SHAPES, sketch } from './shapes.js';

const folder = scratchFolder();
const at = (name) => join(folder.path, name);

function saveModel() {
  const tools = sketch();
  SHAPES.strips(tools);
  return new NodeIO().write(at('late.gltf'), tools.document);
}

test("a .gltf's buffer is watched, and one that was missing is read once it is there", async () => {
  await saveModel();
  const linker = new Linker(
    folder.write(
      'game.ts',
      `import { defineGame, gltf } from 'sametick';
       export default defineGame({ name: 'late', assets: { level: gltf('late.gltf') }, tick() {} });`,
    ),
    undefined,
    () => {},
  );
  const { bundle } = await linker.open();
  expect([linker.dependsOn(at('late.bin'), false), linker.dependsOn(at('other.bin'), false)]).toEqual([
    true,
    false,
  ]);

  const file = new GameFile(bundle);
  rmSync(at('late.bin'));
  await expect(file.readAsset('level')).rejects.toThrow(/late\.bin/);
  await saveModel();
  expect((await file.readAsset('level')).length).toBeGreaterThan(100);
});
