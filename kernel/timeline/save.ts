// A game's own data as bytes that outlive builds. This is a stored format: see docs/saves.md.

import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { fromBase64, toBase64 } from '../data/base64.js';
import { concatBytes, wordBytes } from '../data/bytes.js';
import { crc32 } from '../data/crc32.js';
import { copyData, isPlainObject, type Tree } from '../data/data.js';
import { decodeData } from '../data/decode.js';
import { encodeData } from '../data/encode.js';
import {
  messageOf,
  requireInteger,
  requireKnownKeys,
  requireObject,
  SaveError,
  show,
  UsageError,
} from '../data/errors.js';
import { MAX_SAVE_BYTES } from '../data/limits.js';
import type { Engine } from '../game/engine.js';
import type { GameDescription } from '../game/game.js';
import type { SavedData } from '../game/start.js';
import { readParams } from '../input/actions.js';

const SIGNATURE = 'sametick save\n';
const FORMAT = 1;
const FORMAT_AT = SIGNATURE.length;
const CHECKSUM_AT = FORMAT_AT + 1;
const LENGTH_AT = CHECKSUM_AT + 4;
const BODY_AT = LENGTH_AT + 4;

/** The bytes that `saveGame` gave, or their base64, or data as the game's `save.write` gave it at some version. */
export type SaveSource =
  Uint8Array | ArrayBuffer | string | { readonly version: number; readonly data: unknown };

interface Save extends SavedData {
  readonly game: string;
  readonly seed?: number;
  /** Those that the run started with, where they were not the defaults. */
  readonly params?: Readonly<Tree>;
}

/** Defaults stay out of a save, so that tuning them reaches games that were saved before. */
function changedParams(defaults: Readonly<Tree>, params: Readonly<Tree>): Tree {
  return Object.fromEntries(
    Object.entries(params).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(defaults[name]),
    ),
  );
}

/** Leaves out those that the game no longer takes. */
function fittingParams(defaults: Readonly<Tree>, params: Readonly<Tree> = {}): Tree {
  const fits = ([name, value]: [string, unknown]) => {
    try {
      return readParams(defaults, { [name]: value });
    } catch {
      return false;
    }
  };
  return Object.fromEntries(Object.entries(params).filter(fits));
}

function writeSave(save: Save): Uint8Array {
  const contents = encodeData(save);
  if (contents.length > MAX_SAVE_BYTES)
    throw new UsageError(
      `a save holds at most ${MAX_SAVE_BYTES >>> 20} MB; leave out what setup can make again`,
    );
  const checked = concatBytes([wordBytes(contents.length), deflateSync(contents, { level: 1 })]);
  return concatBytes([strToU8(SIGNATURE), Uint8Array.of(FORMAT), wordBytes(crc32(checked)), checked]);
}

const damaged = (problem: string) =>
  new SaveError(`this save is damaged: ${problem}; use another copy of it`);

function decode(body: Uint8Array, length: number): Save {
  requireInteger('its length', length, 0, MAX_SAVE_BYTES);
  const contents = decodeData(inflateSync(body, { out: new Uint8Array(length) }));
  const save = requireObject('its contents', copyData('its contents', contents, { lenient: true }));
  requireInteger('its version', save.version, 1);
  requireInteger('its seed', save.seed ?? 0, Number.MIN_SAFE_INTEGER);
  requireObject('its params', save.params ?? {});
  return save as unknown as Save;
}

function unpack(bytes: Uint8Array): Save {
  if (bytes.length === 0 || !SIGNATURE.startsWith(strFromU8(bytes.subarray(0, FORMAT_AT), true)))
    throw new SaveError('this is not a save; pass the Uint8Array that saveGame() returned, or its base64');
  const format = bytes[FORMAT_AT] ?? FORMAT;
  if (format > FORMAT)
    throw new SaveError(
      `this save has format ${format}, and this release reads format ${FORMAT}; upgrade sametick`,
    );
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (
    format < FORMAT ||
    bytes.length < BODY_AT ||
    view.getInt32(CHECKSUM_AT, true) !== crc32(bytes.subarray(LENGTH_AT))
  )
    throw damaged('it is cut short, or its checksum is wrong');
  try {
    return decode(bytes.subarray(BODY_AT), view.getUint32(LENGTH_AT, true));
  } catch (error) {
    throw damaged(messageOf(error));
  }
}

function toBytes(game: GameDescription, source: unknown): Uint8Array {
  if (source instanceof Uint8Array) return source;
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source === 'string') {
    try {
      return fromBase64(source.trim());
    } catch {
      throw new SaveError(`a save as text must be base64, got ${show(source.slice(0, 100))}`);
    }
  }
  if (!isPlainObject(source) || !('data' in source))
    throw new SaveError(
      `saved must be what saveGame() returned, its base64, or { version, data }, got ${show(source)}`,
    );
  requireKnownKeys('key of saved', source, ['version', 'data']);
  const version = requireInteger('saved.version', source.version, 1);
  return writeSave({
    game: game.name,
    version,
    data: copyData('saved.data', source.data, { lenient: true }),
  });
}

export interface OpenSave extends SavedData {
  readonly seed: number | undefined;
  readonly params: Readonly<Tree>;
  /** The form in which a tape holds it. */
  readonly base64: string;
}

/** Checks a save against a game. */
export function openSave(game: GameDescription, source: unknown): OpenSave {
  const bytes = toBytes(game, source);
  const { game: name, version, data, seed, params } = unpack(bytes);
  if (name !== game.name)
    throw new SaveError(`this save is of the game ${show(name)}, not ${show(game.name)}`);
  if (version > game.saveVersion)
    throw new SaveError(
      `this save has version ${version}, and the game reads up to version ${game.saveVersion}; update the game`,
    );
  return { version, data, seed, params: fittingParams(game.params, params), base64: toBase64(bytes) };
}

export function saveGame(engine: Engine): Uint8Array {
  const { game, start } = engine;
  engine.requireWhole();
  const data = engine.read(
    (world) => copyData('save.write()', game.rules.save?.write(world), { lenient: true }),
    'saving',
  );
  const params = changedParams(game.params, start.params);
  return writeSave({ game: game.name, version: game.saveVersion, seed: start.seed, params, data });
}
