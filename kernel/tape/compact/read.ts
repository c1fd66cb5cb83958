import { strFromU8 } from 'fflate';
import { ByteQueue, ByteReader, SHORT } from '../../data/bytes.js';
import type { Tree } from '../../data/data.js';
import { messageOf, requireInteger, requireObject, UsageError } from '../../data/errors.js';
import { type Action, type ActionRules, requirePlayer } from '../../input/actions.js';
import { InputCodec, type InputSchema, type InputValues, type PackedInput } from '../../input/input.js';
import { type Inputs, readInputRun } from '../../input/input-runs.js';
import { Log } from '../../input/log.js';
import { readAction } from '../../input/read-action.js';
import { type Block, damaged, END, HEAD, readBlocks, TICKS } from './blocks.js';

export const MAX_BLOCK_TICKS = 4096;

/** A tape in memory, whichever format it came in. */
export interface Recording {
  /** The fields that do not grow with it. */
  readonly head: Readonly<Tree>;
  readonly ticks: number;
  readonly log: Log;
  /** Two words for each tick. */
  readonly hashes: Int32Array | undefined;
}

interface TicksBlock extends Block {
  readonly first: number;
  readonly ticks: number;
}

/** A file whose checksums hold. Nothing in it has been checked against a game. */
export interface CompactTape extends Omit<Recording, 'log'> {
  /** The schema that its inputs are packed by. */
  readonly input: InputSchema;
  /** Its writer never closed it, or it is still being written. */
  readonly torn: boolean;
  readonly blocks: readonly TicksBlock[];
}

function inBlock<T>({ offset }: Block, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw damaged(offset, error === SHORT ? 'a block ends early' : messageOf(error));
  }
}

function openTicks(block: Block, first: number, hashes: ByteQueue): TicksBlock {
  const reader = new ByteReader(block.body);
  if (block.kind !== TICKS || reader.uint() !== first) throw new Error('a block is missing or out of place');
  const ticks = requireInteger("a block's ticks", reader.uint(), 1, MAX_BLOCK_TICKS);
  const hashed = requireInteger(
    "a block's hashes",
    reader.uint(),
    0,
    hashes.length === first * 8 ? ticks : 0,
  );
  hashes.append(reader.bytes(hashed * 8));
  return { ...block, first, ticks, body: reader.bytes(reader.left) };
}

export function openCompactTape(bytes: Uint8Array): CompactTape {
  const [first, ...rest] = readBlocks(bytes);
  if (first?.kind !== HEAD) throw new UsageError('this tape is cut short before its first tick');
  const { input, ...head } = inBlock(first, () =>
    requireObject('its head', JSON.parse(strFromU8(first.body))),
  );
  const torn = rest.at(-1)?.kind !== END;
  if (!torn) rest.pop();
  let ticks = 0;
  const hashBytes = new ByteQueue();
  const blocks = rest.map((block) => {
    const opened = inBlock(block, () => openTicks(block, ticks, hashBytes));
    ticks += opened.ticks;
    return opened;
  });
  const hashes = hashBytes.length > 0 ? new Int32Array(hashBytes.take().buffer) : undefined;
  // Only a last tick that failed has no hash.
  if (hashes && hashes.length / 2 < ticks - 1) throw damaged(first.offset, 'some of its hashes are missing');
  const schema = inBlock(first, () => requireObject('its input', input)) as InputSchema;
  return { head, input: schema, ticks, hashes, torn, blocks };
}

function decode(block: TicksBlock, codec: InputCodec): { run: Inputs[]; actions: [number, Tree][] } {
  const reader = new ByteReader(block.body);
  const run = readInputRun(reader, block.ticks, codec.neutral);
  const listed: [unknown, unknown][] =
    reader.left > 0 ? JSON.parse(strFromU8(reader.bytes(reader.left))) : [];
  const actions = listed.map(([index, action]): [number, Tree] => [
    block.first + requireInteger("an action's tick", index, 0, block.ticks - 1),
    requireObject('an action', action),
  ]);
  return { run, actions };
}

type TapeRules = ActionRules & { readonly input: InputSchema };

/** A field that the game no longer has may be left out only while it is neutral. */
function usedFields(theirs: InputCodec, ours: InputCodec, input: PackedInput): InputValues {
  const shared = Object.entries(theirs.unpack(input)).filter(([name]) => ours.fields.has(name));
  return { ...Object.fromEntries(shared), ...theirs.unpack(input, theirs.neutral) };
}

/** With a game, its inputs and actions are checked against that. `firstPlayers` are present from the start. */
export function readCompactTape(
  tape: CompactTape,
  game?: TapeRules,
  firstPlayers = 0,
): CompactTape & Recording {
  const schema = game?.input ?? tape.input;
  const theirs = new InputCodec(tape.input);
  const ours = new InputCodec(schema);
  const isSameSchema = JSON.stringify(tape.input) === JSON.stringify(schema);
  const log = new Log(ours.neutral);
  const translate = (input: PackedInput | undefined, player: number) => {
    if (input && !theirs.holds(input)) throw new UsageError(`the input of player ${player} is out of range`);
    // As in format 1, inputs go by name and by value. A missing one is the tape's neutral, which may not be the game's.
    return isSameSchema
      ? input
      : ours.pack(usedFields(theirs, ours, input ?? theirs.neutral), ours.neutral, true);
  };
  let players = firstPlayers;
  let tick = 0;
  try {
    for (const block of tape.blocks) {
      const { run, actions } = inBlock(block, () => decode(block, theirs));
      for (const [, { join }] of actions)
        if (join !== undefined) players = Math.max(players, requirePlayer(join, 'join') + 1);
      let before: Inputs | undefined;
      let inputs: Inputs = [];
      for (const [index, stored] of run.entries()) {
        tick = block.first + index;
        if (stored !== before) {
          const next = inputs.slice();
          for (let player = 0; player < Math.max(stored.length, players); player++)
            if (!before || stored[player] !== before[player])
              next[player] = translate(stored[player], player);
          inputs = next;
        }
        log.push(inputs);
        before = stored;
      }
      for (const [at, action] of actions) {
        tick = at;
        log.add(tick, game ? readAction(game, action) : (action as Action));
      }
    }
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`tick ${tick}: ${error.message}`) : error;
  }
  return { ...tape, log };
}
