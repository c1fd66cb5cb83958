// A run as bytes, for the same build. Loading runs setup again, which rebuilds the level, and lays the rest over it.

import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { compareBuilds } from '../data/build-info.js';
import { concatBytes } from '../data/bytes.js';
import { decodeData } from '../data/decode.js';
import { encodeData } from '../data/encode.js';
import { UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import type { Action } from '../input/actions.js';
import type { History } from '../timeline/keyframes.js';
import { type LoadedGame, startTimeline } from '../timeline/start.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Tape } from './format.js';
import { readTape } from './read.js';
import { recordTape } from './write.js';

const MAGIC = 'sametick checkpoint ';
const HEAD_BYTES = MAGIC.length + 16;

export interface CheckpointOptions {
  /** With `false`, its size does not grow with the run. What resumes from it has no tape, and cannot seek before it. */
  readonly past?: boolean;
}

interface Contents {
  readonly tape: Tape;
  readonly engine: Uint8Array;
  /** In place of the past: the commands that were sent and have not run. */
  readonly pending?: readonly Action[];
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
  return concatBytes([strToU8(MAGIC + digest([body])), body]);
}

/** The contents, before compression. A match leaves the `pending` commands out, because it sends them with their tick. */
export function encodeCheckpoint(
  timeline: Timeline,
  { build }: LoadedGame,
  { past = true, pending = true }: CheckpointOptions & { readonly pending?: boolean } = {},
): Uint8Array {
  const engine = timeline.export(encodeData);
  const { tick, log, firstTick } = timeline;
  const actions = pending ? log.at(tick).actions : [];
  // With a past, the pending commands are stored as one more tick of the tape.
  const contents: Contents =
    past && firstTick === 0
      ? { tape: recordTape(timeline, build, actions.length > 0 ? tick + 1 : tick), engine }
      : { tape: recordTape(timeline, build, 0), engine, pending: actions };
  return encodeData(contents);
}

function open(bytes: Uint8Array, { game, build }: LoadedGame): Contents {
  const head = bytes instanceof Uint8Array ? strFromU8(bytes.subarray(0, HEAD_BYTES), true) : '';
  if (!head.startsWith(MAGIC))
    throw new UsageError('this is not a checkpoint; pass the Uint8Array that checkpoint() returned');
  const body = bytes.subarray(HEAD_BYTES);
  if (head !== MAGIC + digest([body]))
    throw new UsageError(
      'this checkpoint is cut short, damaged, or from another version of sametick; replay its tape instead',
    );
  const contents = decodeData(inflateSync(body)) as Contents;
  if (contents.tape.game !== game.name)
    throw new UsageError(`this checkpoint is of the game "${contents.tape.game}", not "${game.name}"`);
  const [change] = compareBuilds(contents.tape.build ?? {}, build);
  if (change)
    throw new UsageError(`a checkpoint holds for one build, and ${change.detail}; replay its tape instead`);
  return contents;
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
