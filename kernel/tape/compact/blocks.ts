// The envelope of a compact tape: a signature, then blocks that each carry their own checksums. See docs/tapes.md.
import { strFromU8, strToU8 } from 'fflate';
import { type ByteQueue, wordBytes } from '../../data/bytes.js';
import { crc32 } from '../../data/crc32.js';
import { UsageError } from '../../data/errors.js';

const COMPACT_VERSION = 2;
/** As in PNG, the first byte is no text, and the line ends show a transfer that changed them. */
const SIGNATURE = '\x89sametick\r\n\x1a\n';
const NAME_BYTES = 9;
/** A block's kind, its length, and their checksum. */
const HEADER_BYTES = 9;

export const HEAD = 1;
export const TICKS = 2;
export const END = 3;

export interface Block {
  readonly kind: number;
  readonly body: Uint8Array;
  /** Where it begins in the file. */
  readonly offset: number;
}

export function isCompactTape(source: unknown): source is Uint8Array {
  return source instanceof Uint8Array && strFromU8(source.subarray(1, NAME_BYTES), true) === 'sametick';
}

export function damaged(offset: number, problem: string): UsageError {
  return new UsageError(`this tape is damaged at byte ${offset}: ${problem}; use another copy of it`);
}

export function writeSignature(out: ByteQueue): void {
  out.append(strToU8(SIGNATURE, true)).byte(COMPACT_VERSION);
}

export function writeBlock(out: ByteQueue, kind: number, body: Uint8Array): void {
  const header = Uint8Array.of(kind, ...wordBytes(body.length));
  for (const part of [header, body]) out.append(part).append(wordBytes(crc32(part)));
}

/** The whole blocks. A last one that a crash cut short, or left as zeros, is left out. */
export function readBlocks(bytes: Uint8Array): Block[] {
  const version = bytes[SIGNATURE.length];
  if (version === undefined || strFromU8(bytes.subarray(0, SIGNATURE.length), true) !== SIGNATURE)
    throw damaged(0, 'its signature is cut short, or was changed as if it were text');
  if (version !== COMPACT_VERSION)
    throw new UsageError(
      `this tape has format ${version}, and this release reads formats 1 and ${COMPACT_VERSION}; upgrade sametick`,
    );
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const writtenBytes = bytes.findLastIndex((byte) => byte !== 0) + 1;
  const checks = (from: number, to: number) => crc32(bytes.subarray(from, to)) === view.getInt32(to, true);
  const blocks: Block[] = [];
  let offset = SIGNATURE.length + 1;
  while (offset < writtenBytes && blocks.at(-1)?.kind !== END) {
    const bodyAt = offset + HEADER_BYTES;
    const isWhole = bodyAt <= bytes.length && checks(offset, bodyAt - 4);
    const bodyEnd = isWhole ? bodyAt + view.getUint32(offset + 1, true) : bodyAt - 4;
    if (!isWhole || bodyEnd + 4 > bytes.length || !checks(bodyAt, bodyEnd)) {
      if (bodyEnd + 4 > writtenBytes) return blocks;
      throw damaged(offset, "a block's checksum is wrong");
    }
    blocks.push({ kind: bytes[offset] as number, body: bytes.subarray(bodyAt, bodyEnd), offset });
    offset = bodyEnd + 4;
  }
  if (offset < writtenBytes) throw damaged(offset, 'it goes on after its end');
  return blocks;
}
