// A run as bytes, for the same build. Loading runs setup again, which rebuilds the level, and lays the rest over it.

import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { type Build, compareBuilds } from '../data/build-info.js';
import { concatBytes } from '../data/bytes.js';
import { decodeData } from '../data/decode.js';
import { encodeData } from '../data/encode.js';
import { UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import type { Action } from '../input/actions.js';
import type { History } from '../timeline/keyframes.js';
import { type LoadedGame, startTimeline } from '../timeline/start.js';
import type { Timeline } from '../timeline/timeline.js';
import { readTape } from './read.js';
import { recordCompactTape } from './recorder.js';

const MAGIC = 'sametick checkpoint ';
const HEAD_BYTES = MAGIC.length + 16;

export interface CheckpointOptions {
  /** With `false`, its size does not grow with the run. What resumes from it has no tape, and cannot seek before it. */
  readonly past?: boolean;
}

interface Contents {
  readonly game: string;
  readonly build: Build;
  /** A compact tape. With no past, it has no ticks and holds only the start. */
  readonly tape: Uint8Array;
  readonly engine: Uint8Array;
  /** In place of the past: the commands that were sent and have not run. */
  readonly pending: readonly Action[] | undefined;
}

export function writeCheckpoint(
  timeline: Timeline,
  loaded: LoadedGame,
  options?: CheckpointOptions,
): Uint8Array {
  return compressCheckpoint(encodeCheckpoint(timeline, loaded, options));
}

export const compressCheckpoint = (contents: Uint8Array): Uint8Array =>
  wrapCheckpoint(deflateSync(contents, { level: 1 }));

/** `body` is the contents after raw deflate. */
export function wrapCheckpoint(body: Uint8Array): Uint8Array {
  return concatBytes([strToU8(MAGIC + digest([MAGIC, body])), body]);
}

/** The contents, before compression. A match leaves the `pending` commands out, because it sends them with their tick. */
export function encodeCheckpoint(
  timeline: Timeline,
  { game, build }: LoadedGame,
  { past = true, pending = true }: CheckpointOptions & { readonly pending?: boolean } = {},
): Uint8Array {
  const engine = timeline.export(encodeData);
  const { tick, log, firstTick } = timeline;
  const actions = pending ? log.at(tick).actions : [];
  const hasPast = past && firstTick === 0;
  // With a past, the pending commands are stored as one more tick of the tape.
  const tape = recordCompactTape(timeline, build, hasPast ? tick + Math.sign(actions.length) : 0);
  const contents: Contents = { game: game.name, build, tape, engine, pending: hasPast ? undefined : actions };
  return encodeData(contents);
}

function open(bytes: Uint8Array, { game, build }: LoadedGame): Contents {
  const head = bytes instanceof Uint8Array ? strFromU8(bytes.subarray(0, HEAD_BYTES), true) : '';
  if (!head.startsWith(MAGIC))
    throw new UsageError('this is not a checkpoint; pass the Uint8Array that checkpoint() returned');
  const body = bytes.subarray(HEAD_BYTES);
  if (head !== MAGIC + digest([MAGIC, body]))
    throw new UsageError(
      'this checkpoint is cut short, damaged, or from another version of sametick; replay its tape instead',
    );
  const contents = decodeData(inflateSync(body)) as Contents;
  if (contents.game !== game.name)
    throw new UsageError(`this checkpoint is of the game "${contents.game}", not "${game.name}"`);
  const [change] = compareBuilds(contents.build, build);
  if (change)
    throw new UsageError(`a checkpoint holds for one build, and ${change.detail}; replay its tape instead`);
  return contents;
}

/** The compact tape in a checkpoint that a tool has just made. */
export function tapeInCheckpoint(bytes: Uint8Array): Uint8Array {
  return (decodeData(inflateSync(bytes.subarray(HEAD_BYTES))) as Contents).tape;
}

export async function resumeTimeline(
  loaded: LoadedGame,
  checkpoint: Uint8Array,
  history?: History,
): Promise<Timeline> {
  const contents = open(checkpoint, loaded);
  const tape = readTape(contents.tape, loaded.game);
  const timeline = await startTimeline(loaded, tape.start, history);
  try {
    timeline.import(contents.engine, contents.pending ? undefined : tape);
    for (const action of contents.pending ?? []) timeline.add(timeline.tick, action);
  } catch (error) {
    timeline.engine.dispose();
    throw error;
  }
  return timeline;
}
