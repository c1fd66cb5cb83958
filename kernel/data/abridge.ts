// Shrinks a dump to a size, by putting digests in place of its largest parts. Two dumps that are cut in the same places
// still show where they differ.
import type { Tree } from './data.js';
import { digest } from './hasher.js';

const digestOf = (value: unknown) => `digest ${digest([JSON.stringify(value)])}`;
export const isDigest = (value: unknown): boolean =>
  typeof value === 'string' && /^digest \w{16}$/.test(value);

const isBranch = (value: unknown): value is Tree => typeof value === 'object' && value !== null;

/** At least the bytes of its JSON in UTF-8. */
function sizeOf(value: unknown): number {
  const text = JSON.stringify(value);
  return text.length + 2 * (text.match(/[^ -~]/g)?.length ?? 0);
}

/** A digest as JSON, with its quotes. */
const DIGEST_BYTES = 25;

function mapChildren(branch: Tree, map: (child: unknown, key: string) => unknown): unknown {
  if (Array.isArray(branch)) return branch.map((child, index) => map(child, String(index)));
  return Object.fromEntries(Object.entries(branch).map(([key, child]) => [key, map(child, key)]));
}

/** Small parts stay whole, and the large ones share the bytes that are left. */
export function abridge(value: unknown, maxBytes: number, size = sizeOf(value)): unknown {
  if (size <= maxBytes) return value;
  if (!isBranch(value)) return digestOf(value);
  // A list of a million numbers is ruled out before its keys are made.
  if (Array.isArray(value) && value.length * DIGEST_BYTES > maxBytes) return digestOf(value);
  const keys = Object.keys(value);
  let left = maxBytes - sizeOf(keys) - keys.length;
  if (left < keys.length * DIGEST_BYTES) return digestOf(value);
  const parts = keys.map((key) => ({ key, size: sizeOf(value[key]) })).sort((a, b) => a.size - b.size);
  const abridged = new Map<string, unknown>();
  for (const part of parts) {
    const share = Math.min(part.size, Math.floor(left / (parts.length - abridged.size)));
    abridged.set(part.key, abridge(value[part.key], share, part.size));
    left -= share;
  }
  return mapChildren(value, (_, key) => abridged.get(key));
}

/** `value`, with a digest wherever `other` has one. */
export function abridgeLike(value: unknown, other: unknown): unknown {
  if (isDigest(other)) return value === other ? value : digestOf(value);
  if (!isBranch(value) || !isBranch(other)) return value;
  return mapChildren(value, (child, key) => abridgeLike(child, other[key]));
}
