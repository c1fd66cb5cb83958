import { type Document, type GLTF, type JSONDocument, Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer';

const DRACO = 'KHR_draco_mesh_compression';
const KHR_MESHOPT = 'KHR_meshopt_compression';
const EXT_MESHOPT = 'EXT_meshopt_compression';

export async function gltfIO(): Promise<NodeIO> {
  await MeshoptDecoder.ready;
  return new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder })
    .setLogger(new Logger(Logger.Verbosity.ERROR));
}

/** gltf-transform knows meshopt only by its older name. The layout is the same, and the decoder reads both. */
function renameMeshopt(json: GLTF.IGLTF): void {
  for (const names of [json.extensionsUsed, json.extensionsRequired])
    if (names?.includes(KHR_MESHOPT)) names[names.indexOf(KHR_MESHOPT)] = EXT_MESHOPT;
  for (const { extensions } of [...(json.buffers ?? []), ...(json.bufferViews ?? [])])
    if (extensions?.[KHR_MESHOPT]) extensions[EXT_MESHOPT] = extensions[KHR_MESHOPT];
}

/** A file's JSON, with its buffers and pictures. */
export async function readParts(io: NodeIO, file: string): Promise<JSONDocument> {
  const parts = await io.readAsJSON(file);
  if (!parts.json?.asset) throw new Error('it has no "asset" entry; export it as glTF 2.0');
  renameMeshopt(parts.json);
  return parts;
}

/** The URIs of those buffers or pictures that are files of their own. gltf-transform renames data URIs to `__...`. */
export function outsideUris(resources: readonly { uri?: string }[] = []): string[] {
  return resources.flatMap(({ uri }) => (uri && !uri.startsWith('__') ? [uri] : []));
}

/** Decodes the parts into a document without Draco compression. */
export async function decodeParts(io: NodeIO, parts: JSONDocument): Promise<Document> {
  if (parts.json.extensionsUsed?.includes(DRACO)) {
    const { createDecoderModule } = await import('draco3d');
    io.registerDependencies({ 'draco3d.decoder': await createDecoderModule() });
  }
  const document = await io.readJSON(parts);
  document.disposeExtension(DRACO);
  // A `matrix` with a zero scale decomposes to NaN. three.js keeps only its translation.
  for (const node of document.getRoot().listNodes())
    if (node.getRotation().some(Number.isNaN)) node.setRotation([0, 0, 0, 1]).setScale([1, 1, 1]);
  return document;
}
