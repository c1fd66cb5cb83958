// What a game file's `playing` export tells the bots. It runs in Node only.

import { z } from 'zod';
import type { GameFile } from '../../bindings/node/game-file.js';
import { platform } from '../../bindings/node/platform.js';
import { type Point, RETRY, statusOf, TEST_PREFIX } from '../../bindings/test-hooks/status.js';
import type { Tree } from '../../kernel/data/data.js';
import { requireKnownKeys } from '../../kernel/data/errors.js';
import type { AnyGame, AnyParts, Game, PartsOf, WorldOf } from '../../kernel/game/game.js';
import type { ArgsOf, CommandDeclaration } from '../../kernel/input/actions.js';
import type { InputOf } from '../../kernel/input/input.js';
import { Sim } from '../../kernel/sim.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import { load, startTimeline, type TimelineStart } from '../../kernel/timeline/start.js';
import type { Vec3 } from '../../kernel/world/assets.js';
import type { Part, Parts } from '../../kernel/world/world.js';
import type { Gesture } from '../browser/gestures.js';
import { readAs } from '../project/files.js';

type InputFor<P extends Parts> = Partial<InputOf<Part<P, 'input'>>>;
type CommandFor<P extends Parts> = {
  [Name in keyof Part<P, 'commands'> & string]: {
    readonly command: Name;
    readonly args?: ArgsOf<Part<P, 'commands'>[Name]>;
  };
}[keyof Part<P, 'commands'> & string];

/** What the first player does in one tick. An omitted input is neutral. */
export interface Move<P extends Parts = AnyParts> {
  readonly input?: InputFor<P> | undefined;
  readonly commands?: readonly CommandFor<P>[] | undefined;
}

export interface Decision<P extends Parts = AnyParts> extends Move<P> {
  /** How a player makes this move. `playthrough` performs these on the page, in place of `commands`. */
  readonly gestures?: readonly Gesture[] | undefined;
  /** Ends the order, before this move is made. */
  readonly done?: boolean | undefined;
  /** Ends it with this reason. */
  readonly failed?: string | undefined;
}

/** Every function here only reads the world. */
export interface Playing<G extends AnyGame = Game> {
  /** Each must be true after every tick. */
  readonly invariants?: Readonly<Record<string, (world: WorldOf<G>) => boolean>>;
  /** A player who leaves this box without losing has fallen out of the world. Default: down to 20 below the lowest entity. */
  readonly bounds?: { readonly min: Vec3; readonly max: Vec3 };
  /** Ground that must hold: a player more than 2 below one has found a hole. */
  readonly floors?: readonly {
    readonly x: readonly [number, number];
    readonly z: readonly [number, number];
    readonly y: number;
  }[];
  /** Asked on every tick of an order that names them. */
  readonly policies?: Readonly<
    Record<string, (world: WorldOf<G>, args: Readonly<Tree>) => Decision<PartsOf<G>>>
  >;
  /** The input that heads for a point. Default: try inputs on snapshots, and take the best. */
  steer?(world: WorldOf<G>, target: Point): InputFor<PartsOf<G>>;
  /** One plausible move, chosen with `random`. Default: any input or command of the schema. */
  moves?(world: WorldOf<G>, random: () => number): Move<PartsOf<G>>;
}

const callback = z.custom((value) => typeof value === 'function', 'this must be a function').optional();
/** `z.number()` would refuse Infinity, which is a fair bound. */
const coordinate = z.custom<number>((value) => typeof value === 'number', 'this must be a number');
const vector = z.tuple([coordinate, coordinate, coordinate]);
const range = z.tuple([coordinate, coordinate]).refine(([from, to]) => from <= to, 'this must be [from, to]');

const playingSchema = z.object({
  invariants: z.record(z.string(), callback).optional(),
  bounds: z
    .object({ min: vector, max: vector })
    .refine(
      ({ min, max }) => min.every((low, axis) => low <= (max[axis] as number)),
      'min must not exceed max',
    )
    .optional(),
  floors: z.array(z.object({ x: range, z: range, y: z.number() })).optional(),
  policies: z.record(z.string(), callback).optional(),
  steer: callback,
  moves: callback,
});

function readPlaying(playing: object = {}): Playing {
  readAs(playingSchema, playing, 'the export `playing`');
  requireKnownKeys('key in the export `playing`', playing, Object.keys(playingSchema.shape));
  return playing;
}

/** A simulation in a fresh load of a game file, with that load's `playing`. Given a tape, it stands at the tape's end. */
export async function startPlaying(
  file: GameFile,
  from: TimelineStart | OpenTape,
): Promise<{ sim: Sim; playing: Playing }> {
  const exports = file.evaluate();
  const playing = readPlaying(exports.playing as object | undefined);
  const loaded = await load(exports.default, platform);
  const timeline = await ('log' in from ? timelineFromTape(loaded, from) : startTimeline(loaded, from));
  try {
    if ('log' in from) timeline.advanceTo(from.ticks);
  } catch (error) {
    timeline.engine.dispose();
    throw error;
  }
  return { sim: new Sim(timeline, loaded), playing };
}

export function makeMove(sim: Sim, { input, commands = [] }: Move): void {
  for (const { command, args } of commands) sim.send(command, args as never);
  sim.step([input]);
}

export const statusIn = (sim: Sim) => statusOf(sim.observe());

/** Whether the round is won or lost, or the game has called `world.end`. */
export function isOver(sim: Sim): boolean {
  const { won, lost } = statusIn(sim);
  return won || lost || sim.ending !== undefined;
}

export const gameOf = (sim: Sim): Game => sim.timeline.engine.game;

/** The commands that are moves of the game: all but the retry and the test set-ups. */
export const playCommands = (sim: Sim): [name: string, command: CommandDeclaration][] =>
  Object.entries(gameOf(sim).commands).filter(([name]) => name !== RETRY && !name.startsWith(TEST_PREFIX));
