// A run as bytes, for the same build. Loading runs setup again, which rebuilds the level, and lays the rest over it.
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import type { PortableChart } from '../charts/charts.js';
import { compareBuilds } from '../data/build-info.js';
import { decodeData, encodeData } from '../data/codec.js';
import { copyData, type Tree } from '../data/data.js';
import { UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import { compareImages } from '../data/table.js';
import type { EngineImage } from '../game/engine.js';
import type { PortablePhysics } from '../physics/snapshots/snapshots.js';
import type { History } from '../timeline/keyframes.js';
import { type LoadedGame, startTimeline } from '../timeline/session.js';
import type { Timeline } from '../timeline/timeline.js';
import type { EntityLook } from '../world/entities.js';
import type { Tape } from './format.js';
import { readTape } from './read.js';
import { recordTape } from './write.js';

const MAGIC = 'sametick checkpoint ';
const HEAD_BYTES = MAGIC.length + 16;

interface Contents extends Pick<EngineImage, 'tick' | 'hash' | 'state' | 'seats' | 'bytes' | 'storeAt'> {
  readonly tape: Tape;
  /** Null while they are the start's. */
  readonly params: Readonly<Tree> | null;
  /** The slots whose entity is not the one that setup left there. */
  readonly looks: readonly [number, EntityLook | undefined][];
  readonly charts: readonly PortableChart[];
  readonly physics: PortablePhysics | undefined;
}

/** Without its `past`, its size does not grow with the run, and what resumes from it has no tape. */
export function writeCheckpoint(timeline: Timeline, { build }: LoadedGame, { past = true } = {}): Uint8Array {
  const { engine } = timeline;
  const { image } = timeline.mark();
  const { tick, hash, state, seats, storeAt } = image;
  const looks: [number, EntityLook | undefined][] = [];
  compareImages(engine.setupLooks, image.looks, (slot, _, look) => looks.push([slot, look]));
  const contents: Contents = {
    ...{ tick, hash, state, seats, storeAt, looks },
    bytes: image.bytes.subarray(0, image.length),
    // One tick more holds the commands that were sent and have not run.
    tape: recordTape(timeline, build, !past ? 0 : timeline.log.at(tick).actions.length > 0 ? tick + 1 : tick),
    params: image.params === engine.start.params ? null : image.params,
    charts: engine.charts.export(),
    physics: engine.physics?.images.export(),
  };
  const body = deflateSync(encodeData(contents), { level: 1 });
  engine.release(image);
  const bytes = new Uint8Array(HEAD_BYTES + body.length);
  bytes.set(strToU8(MAGIC + digest([body])));
  bytes.set(body, HEAD_BYTES);
  return bytes;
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
  const { engine } = timeline;
  try {
    // A run that can seek needs its start.
    if (history?.keep === 'keyframes' && contents.tick > 0) timeline.advanceTo(1);
    timeline.events.take();
    engine.store.restore(contents.bytes.subarray(contents.storeAt));
    engine.entities.looks.restore(engine.setupLooks);
    for (const [slot, look] of contents.looks) engine.entities.looks.set(slot, look);
    engine.charts.import(contents.charts);
    if (contents.physics) engine.physics?.images.import(contents.bytes, contents.physics);
    engine.players.restore({
      ...contents.seats,
      present: Object.freeze(contents.seats.present),
      away: Object.freeze(contents.seats.away),
    });
    engine.params = contents.params
      ? copyData('params', contents.params, { freeze: true })
      : engine.start.params;
    Object.assign(engine, { tick: contents.tick, hash: contents.hash, state: contents.state });
  } catch (error) {
    engine.dispose();
    throw error;
  }
  timeline.log.restore(tape.log.save());
  tape.hashes?.forEach((word, index) => timeline.hashes.set(index, word));
  timeline.resumed();
  return timeline;
}
