// The Vite plugin replaces this file in development, or when asked to. Otherwise the page's bundle holds no kernel.
import { UsageError } from '../../kernel/data/errors.js';
import type { LocalHost } from '../worker/host.js';

export function createInlineHost(): Promise<LocalHost> {
  return Promise.reject(
    new UsageError(
      '`worker: false` works in development; for a build, pass `inline: true` to the Vite plugin',
    ),
  );
}
