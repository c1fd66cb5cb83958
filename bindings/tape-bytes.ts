import { UsageError } from '../kernel/data/errors.js';
import { isCompactTape } from '../kernel/tape/compact/blocks.js';
import { parseTape } from '../kernel/tape/read.js';

/** A tape file's bytes, in either format, as `readTape` takes them. */
export function parseTapeBytes(bytes: Uint8Array): unknown {
  if (isCompactTape(bytes)) return bytes;
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError('this is not UTF-8 text, nor a compact tape; save it as UTF-8');
  }
  return parseTape(text);
}
