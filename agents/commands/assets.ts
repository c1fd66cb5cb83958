import { z } from 'zod';
import { defineCommand } from './command.js';
import { table } from './format.js';

const size = (bytes: number) =>
  bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;

export const assets = defineCommand({
  name: 'assets',
  summary: 'write smaller copies of glTF files, with levels of detail',
  positional: ['files'],
  args: z.object({
    files: z.array(z.string()).min(1).describe('.glb or .gltf files, which are never changed'),
    out: z.string().default('public/models').describe('the folder for the copies'),
    textures: z.enum(['ktx2', 'webp', 'keep']).default('ktx2').describe('the format of textures'),
    textureSize: z
      .int()
      .min(4)
      .max(16_384)
      .default(2048)
      .describe('the longest side of a texture, in pixels'),
    lods: z.int().min(0).max(4).default(2).describe('how many coarser levels of detail to write'),
  }),
  async run({ files, ...options }, { say }) {
    const { optimiseFiles } = await import('../project/assets/optimise.js');
    return { ok: true, files: await optimiseFiles(files, options, say) };
  },
  format({ files }) {
    const rows = files.flatMap(({ source, levels }) =>
      [source, ...levels].map((file) => [
        file === source ? file.path : `  ${file.path}`,
        size(file.bytes),
        file === source ? '' : `${Math.round((100 * file.bytes) / source.bytes)}%`,
        file.triangles,
        size(file.textureBytes),
      ]),
    );
    return table([['file', 'size', 'of source', 'triangles', 'texture memory'], ...rows]);
  },
});
