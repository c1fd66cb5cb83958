import { randomUUID } from 'node:crypto';
import { UsageError } from '../../kernel/data/errors.js';

/** In base64 this is still under the 100 MB that Chromium takes in one message. */
const MAX_BYTES = 64 * 1024 * 1024;

/** A value as source text for a page: its JSON, but that a Uint8Array, such as a compact tape, stays one. */
export function toLiteral(value: unknown): string {
  const mark = randomUUID();
  const json: string | undefined = JSON.stringify(value, (_, item: unknown) => {
    if (!(item instanceof Uint8Array)) return item;
    if (item.length > MAX_BYTES)
      throw new UsageError(
        `a browser takes a tape of at most ${MAX_BYTES >>> 20} MB; cut it short with convert --until`,
      );
    return mark + Buffer.from(item).toString('base64');
  });
  const marked = new RegExp(`"${mark}([^"]*)"`, 'g');
  return String(json).replace(marked, 'Uint8Array.from(atob("$1"), (char) => char.charCodeAt(0))');
}
