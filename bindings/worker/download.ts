import { UsageError } from '../../kernel/data/errors.js';

/** Told of each chunk that arrives, for a progress bar. */
export const downloads: { onBytes?: ((bytes: number) => void) | undefined } = {};

export async function download(url: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok || !response.body)
    throw new UsageError(`cannot load ${url} (HTTP ${response.status}); upload the whole build folder`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      downloads.onBytes?.(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}
