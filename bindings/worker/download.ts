import { messageOf, UsageError } from '../../kernel/data/errors.js';

/** Told of each chunk that arrives, for a progress bar. */
export const downloads: { onBytes?: ((bytes: number) => void) | undefined } = {};

export async function download(url: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  const interrupted = (error: unknown) => {
    throw new UsageError(`cannot load ${url} (${messageOf(error)}); check the connection, and try again`);
  };
  const response = await fetch(url).catch(interrupted);
  // Hosts of single-page apps answer for a missing file with their front page.
  const isPage = response.ok && response.headers.get('content-type')?.startsWith('text/html');
  if (!response.ok || !response.body || isPage) {
    const reason = isPage ? 'the server sent a web page' : `HTTP ${response.status}`;
    throw new UsageError(`cannot load ${url} (${reason}); upload the whole build folder`);
  }
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      downloads.onBytes?.(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(
    await new Response(response.body.pipeThrough(counter)).arrayBuffer().catch(interrupted),
  );
}
