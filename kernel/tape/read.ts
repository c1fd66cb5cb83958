import { fromBase64 } from '../data/base64.js';
import { bytesOf, concatBytes } from '../data/bytes.js';
import type { Tree } from '../data/data.js';
import {
  isObject,
  messageOf,
  requireInteger,
  requireKnownKeys,
  requireObject,
  show,
  UsageError,
  within,
} from '../data/errors.js';
import { MAX_TAPE_BYTES, MAX_TICKS } from '../data/limits.js';
import type { GameDescription } from '../game/game.js';
import { countPlayers, type Start } from '../game/start.js';
import { requirePlayer } from '../input/actions.js';
import { InputCodec } from '../input/input.js';
import { Log } from '../input/log.js';
import { readAction } from '../input/read-action.js';
import { readStart } from '../timeline/start.js';
import { isCompactTape } from './compact/blocks.js';
import { openCompactTape, readCompactTape } from './compact/read.js';
import { type Expectation, readExpectation } from './expect.js';
import { TAPE_VERSION, type Tape, type TapeSource } from './format.js';
import { listTape } from './list.js';
import { withRecordedNeutrals } from './neutrals.js';

/** A tape that has been checked against a game. */
export interface OpenTape {
  /** For a compact tape, `inputs` and `hashes` are listed only when they are read. */
  readonly tape: Tape;
  /** What to give a page: `tape`, or the bytes of a compact one, which may be too long to list. */
  readonly source: TapeSource;
  readonly compact: boolean;
  /** A compact tape that was never closed. It holds the ticks up to its last whole block. */
  readonly torn: boolean;
  readonly start: Start;
  readonly ticks: number;
  readonly log: Log;
  /** In the order of their ticks. */
  readonly expect: readonly (Expectation & { readonly tick: number })[];
  /** Two words per tick. A tape that ends in a failed tick has none for that one. */
  readonly hashes: Int32Array | undefined;
}

interface ReadOptions {
  readonly maxTicks?: number;
  /** Ignores what was recorded, so that even damaged hashes can be recorded again. */
  readonly withoutHashes?: boolean;
}

const KEYS = [
  'sametick',
  'game',
  'note',
  'seed',
  'players',
  'params',
  'saved',
  'ticks',
  'inputs',
  'expect',
  'build',
  'hashes',
];

/** A brace, or a string with the colon that makes it a key. */
const TOKEN = /[{}]|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/** `JSON.parse` keeps the last of two equal keys, and says nothing. `text` is valid JSON. */
function refuseDuplicateKeys(text: string): void {
  const objects: Set<string>[] = [];
  for (const { 0: token, 1: quoted = '', 2: colon, index } of text.matchAll(TOKEN)) {
    if (token === '{') objects.push(new Set());
    else if (token === '}') objects.pop();
    if (!colon) continue;
    const key: string = quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1);
    if (objects.at(-1)?.has(key)) {
      const line = text.slice(0, index).split('\n').length;
      throw new UsageError(`line ${line}: the key ${show(key)} appears twice in one object; keep one`);
    }
    objects.at(-1)?.add(key);
  }
}

export function parseTape(text: string): unknown {
  if (text.length > MAX_TAPE_BYTES)
    throw new UsageError(`a tape holds at most ${MAX_TAPE_BYTES >>> 20} MB; record a shorter one`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new UsageError(
      `this is not valid JSON, or is cut short (${messageOf(error).replace(/\s+/g, ' ')}); fix it, or record the tape again`,
    );
  }
  refuseDuplicateKeys(text);
  return json;
}

/** A list's items in the order of their ticks. Those of one tick keep the file's order. */
function byTick(
  name: string,
  list: unknown,
  lastTick: number,
): { place: string; tick: number; fields: Tree }[] {
  if (!Array.isArray(list)) throw new UsageError(`${name} must be a list, got ${show(list)}`);
  const items = list.map((item, index) => {
    const place = `${name}[${index}]`;
    const { tick, ...fields } = requireObject(place, item);
    if (typeof tick === 'number' && tick > lastTick)
      throw new UsageError(`${place}: tick ${tick} is past the end of the tape; raise "ticks"`);
    return { place, tick: requireInteger(`${place}.tick`, tick, 0, lastTick), fields };
  });
  return items.sort((a, b) => a.tick - b.tick);
}

function readLog(
  entries: unknown,
  game: GameDescription,
  start: Start,
  ticks: number,
  recorded: boolean,
): Log {
  const codec = new InputCodec(game.input);
  const log = new Log(codec.neutral);
  const items = byTick('inputs', entries, ticks - 1);
  const joining = new Set(items.map(({ fields }) => fields.join));
  for (const { place, tick, fields } of items)
    within(`${place}, tick ${tick}`, () => {
      const player = requirePlayer(fields.player ?? 0);
      // A recorded tape says what happened. In a written one, this is a slip that would do nothing.
      if (!recorded && 'set' in fields && player >= countPlayers(start) && !joining.has(player))
        throw new UsageError(
          `player ${player} never joins; raise "players" (now ${countPlayers(start)}), or add a join`,
        );
      if ('set' in fields) {
        requireKnownKeys('key', fields, ['set', 'player']);
        log.set(tick, player, codec.pack(fields.set, log.input(tick, player), true));
        return;
      }
      log.add(tick, readAction(game, fields));
    });
  return log;
}

export function readHashes(lines: unknown, ticks: number): Int32Array {
  const damaged = (problem: string) =>
    new UsageError(`the hashes ${problem}; remove them, or record them again with replay --update`);
  if (
    !Array.isArray(lines) ||
    !lines.every(
      (line) => typeof line === 'string' && /^[A-Za-z0-9+/]*={0,2}$/.test(line) && line.length % 4 === 0,
    )
  )
    throw damaged('are not lines of base64');
  const parts = lines.map(fromBase64);
  if (parts.some((part) => part.length % 8 !== 0)) throw damaged('are cut short');
  const words = new Int32Array(concatBytes(parts).buffer);
  if (words.length / 2 < ticks - 1) throw damaged(`cover ${words.length / 2} of ${ticks} ticks`);
  return words.subarray(0, ticks * 2);
}

/** Checks all but the inputs and the hashes. */
function readHead(fields: Tree, game: GameDescription, maxTicks = MAX_TICKS) {
  if (!('sametick' in fields))
    throw new UsageError('this is not a tape: a tape is a JSON object that has "sametick": 1');
  if (requireInteger('"sametick"', fields.sametick, 1) !== TAPE_VERSION)
    throw new UsageError(
      `this tape has format ${show(fields.sametick)}, and this release reads format ${TAPE_VERSION}; upgrade sametick`,
    );
  requireKnownKeys('key in a tape', fields, KEYS);
  if (fields.game !== game.name)
    throw new UsageError(
      `this tape is for the game ${show(fields.game)}, not ${show(game.name)}; give it that game's file, or remove the tape`,
    );
  const ticks = requireInteger('ticks', fields.ticks, 0, maxTicks);
  const start = readStart(game, fields);
  if (fields.build !== undefined) {
    const { physics } = requireObject('build', fields.build);
    if (physics != null && typeof physics !== 'string')
      throw new UsageError(`build.physics must be text or null, got ${show(physics)}`);
  }
  const expect = byTick('expect', fields.expect ?? [], ticks).map(({ place, tick, fields }) => ({
    tick,
    ...within(place, () => readExpectation(fields)),
  }));
  return { start, ticks, expect };
}

function readCompact(bytes: Uint8Array, game: GameDescription, options: ReadOptions): OpenTape {
  const compact = openCompactTape(bytes);
  const { ticks, torn } = compact;
  const fields = { sametick: TAPE_VERSION, ...compact.head, ticks };
  const head = readHead(fields, game, options.maxTicks);
  const { log } = readCompactTape(compact, game, countPlayers(head.start));
  const hashes = options.withoutHashes ? undefined : compact.hashes;
  const tape = listTape({ ...compact, log, hashes }, game.input);
  return { ...head, tape, source: bytesOf(bytes), compact: true, torn, log, hashes };
}

/** Checks a tape against a game, and builds its log. `source` is parsed JSON, or the bytes of a compact tape. */
export function readTape(source: unknown, game: GameDescription, options: ReadOptions = {}): OpenTape {
  if (isCompactTape(source)) return readCompact(source, game, options);
  const given = isObject(source) ? source : {};
  const fields = options.withoutHashes ? { ...given, hashes: undefined } : given;
  const head = readHead(fields, game, options.maxTicks);
  const { start, ticks } = head;
  const tape = withRecordedNeutrals(fields as unknown as Tape, start, game.input);
  return {
    ...head,
    tape,
    source: tape,
    compact: false,
    torn: false,
    log: readLog(tape.inputs ?? [], game, start, ticks, 'build' in fields),
    hashes: fields.hashes === undefined ? undefined : readHashes(fields.hashes, ticks),
  };
}
