import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';

/** Away from the route of the game's own bot, so that only exploring finds it. */
export const HOLE = { x: [1.5, 2.9], z: [-2.9, -1.5] } as const;

/** Copies the platformer into a folder, cuts a hole in the first island of its level file, and returns the game file. */
export async function plantHole(folder: string): Promise<string> {
  for (const name of ['platformer', 'common'])
    cpSync(join('scaffold', name, 'src'), join(folder, name, 'src'), { recursive: true });
  const io = new NodeIO();
  const level = join(folder, 'platformer/src/levels/morning.glb');
  const document = await io.read(level);
  const island = document
    .getRoot()
    .listNodes()
    .find((node) => node.getExtras().role === 'solid');
  if (!island) throw new Error(`${level} has no solid node`);
  const { x, z } = HOLE;
  const reach = 8;
  const slabs = [
    [-reach, x[0], -reach, reach],
    [x[1], reach, -reach, reach],
    [x[0], x[1], -reach, z[0]],
    [x[0], x[1], z[1], reach],
  ];
  for (const [index, slab] of slabs.entries()) {
    const corners = Array.from({ length: 8 }, (_, bits) => [
      slab[bits & 1] ?? 0,
      bits & 2 ? -4 : 0,
      slab[2 + (bits >> 2)] ?? 0,
    ]);
    const accessor = () => document.createAccessor('', document.getRoot().listBuffers()[0]);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor().setType('VEC3').setArray(Float32Array.from(corners.flat())))
      .setIndices(accessor().setArray(Uint16Array.of(0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6)));
    const node =
      index === 0
        ? island
        : document
            .createNode(`slab-${index}`)
            .setTranslation(island.getTranslation())
            .setExtras(island.getExtras());
    node.setMesh(document.createMesh().addPrimitive(primitive));
    if (index > 0) document.getRoot().getDefaultScene()?.addChild(node);
  }
  await io.write(level, document);
  return join(folder, 'platformer/src/game.ts');
}
