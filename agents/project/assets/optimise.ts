import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { type Document, ImageUtils, Logger, type NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { cloneDocument, getGLPrimitiveCount } from '@gltf-transform/functions';
import { MeshoptEncoder } from 'meshoptimizer';
import { requireFile, writeAtomically } from '../../../bindings/node/files.js';
import { decodeParts, gltfIO, outsideUris, readParts } from '../../../bindings/node/gltf/io.js';
import { instanceCount, surfacesOf } from '../../../bindings/node/gltf/triangles.js';
import { messageOf, UsageError } from '../../../kernel/data/errors.js';
import { coarsen, compressMeshes, tidy } from './meshes.js';
import { convertTextures, type TextureOptions } from './textures.js';

const MAX_SOURCE_BYTES = 1024 * 1024 * 1024;
/** Marks a copy as ours, and so safe to replace. An editor that saves the file overwrites the mark. */
const GENERATOR = 'sametick assets';

interface OptimiseOptions extends TextureOptions {
  readonly out: string;
  readonly lods: number;
}

export interface FileStats {
  readonly path: string;
  /** With the buffers and pictures beside a .gltf. */
  readonly bytes: number;
  readonly triangles: number;
  /** An estimate for the GPU, with mipmaps. */
  readonly textureBytes: number;
}

function measure(document: Document, path: string, bytes: number): FileStats {
  const root = document.getRoot();
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const triangles = root
    .listNodes()
    .map((node) => sum(surfacesOf(node).map(getGLPrimitiveCount)) * instanceCount(node));
  const memory = root
    .listTextures()
    .map(
      (texture) =>
        ImageUtils.getVRAMByteLength(texture.getImage() ?? new Uint8Array(), texture.getMimeType()) ?? 0,
    );
  return {
    path,
    bytes,
    triangles: sum(triangles),
    textureBytes: Math.round(sum(memory)),
  };
}

/** Refuses, before anything is written, to replace any file but an earlier copy. */
async function requireSafeTargets(
  io: NodeIO,
  plan: readonly { source: string; targets: string[] }[],
): Promise<void> {
  const identity = (path: string) => stat(path, { bigint: true }).then(({ dev, ino }) => `${dev} ${ino}`);
  const sources = new Set(await Promise.all(plan.map(({ source }) => identity(source))));
  const claims = new Map<string, string>();
  for (const { source, targets } of plan)
    for (const target of targets) {
      // Some file systems ignore case.
      const other = claims.get(target.toLowerCase());
      if (other)
        throw new UsageError(
          `${other} and ${source} would both be written to ${target}; rename one, or give each its own --out`,
        );
      claims.set(target.toLowerCase(), source);
      if (!existsSync(target)) continue;
      if (sources.has(await identity(target)))
        throw new UsageError(`${target} is a source, and would be replaced; choose another --out`);
      const generator = await io.readAsJSON(target).then(
        ({ json }) => json.asset?.generator,
        () => {},
      );
      if (generator !== GENERATOR)
        throw new UsageError(
          `${target} exists, and sametick assets did not write it; move it, or choose another --out`,
        );
    }
}

async function optimiseFile(io: NodeIO, path: string, targets: readonly string[], options: OptimiseOptions) {
  const parts = await readParts(io, path);
  const { buffers = [], images = [], extensionsUsed = [] } = parts.json;
  const known = new Set(ALL_EXTENSIONS.map(({ EXTENSION_NAME }) => EXTENSION_NAME));
  const unknown = extensionsUsed.filter((name) => !known.has(name));
  if (unknown.length > 0)
    throw new Error(
      `a copy would lose the data of ${unknown.join(', ')}; export it without, or use the file as it is`,
    );
  const beside = new Set(outsideUris([...buffers, ...images]));
  const bytes = [...beside].reduce(
    (total, uri) => total + (parts.resources[uri]?.length ?? 0),
    (await stat(path)).size,
  );
  const original = await decodeParts(io, parts);
  const source = measure(original, path, bytes);
  await tidy(original);

  const written = [];
  for (const [level, target] of targets.entries()) {
    const document = cloneDocument(original).setLogger(new Logger(Logger.Verbosity.ERROR));
    Object.assign(document.getRoot().getAsset(), original.getRoot().getAsset(), { generator: GENERATOR });
    if (level > 0) await coarsen(document, level);
    await convertTextures(document, options, level);
    await compressMeshes(document);
    const contents = await io.writeBinary(document);
    written.push({ level: measure(document, target, contents.length), contents });
  }
  for (const { level, contents } of written) await writeAtomically(level.path, contents);
  return { source, levels: written.map(({ level }) => level) };
}

/** For each source, writes NAME.glb, NAME.lod1.glb and so on. */
export async function optimiseFiles(
  sources: readonly string[],
  options: OptimiseOptions,
  say: (line: string) => void,
) {
  for (const source of sources) await requireFile(source, MAX_SOURCE_BYTES);
  await MeshoptEncoder.ready;
  const io = (await gltfIO()).registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
  const plan = [...new Set(sources)].map((source) => ({
    source,
    targets: Array.from({ length: options.lods + 1 }, (_, level) =>
      join(options.out, `${parse(source).name}${level ? `.lod${level}` : ''}.glb`),
    ),
  }));
  await requireSafeTargets(io, plan);
  const files = [];
  for (const { source, targets } of plan) {
    say(`optimising ${source}`);
    files.push(
      await optimiseFile(io, source, targets, options).catch((error) => {
        throw error instanceof UsageError
          ? error
          : new UsageError(`cannot optimise ${source}: ${messageOf(error)}`);
      }),
    );
  }
  return files;
}
