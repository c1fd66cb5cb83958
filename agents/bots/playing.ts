// What a game file's `playing` export tells the bots. It runs in Node only.

import type { GameFile } from '../../bindings/node/game-file.js';
import { platform } from '../../bindings/node/platform.js';
import { type Point, statusOf } from '../../bindings/test-hooks/status.js';
import type { Tree } from '../../kernel/data/data.js';
import { requireKnownKeys, requireObject, show, UsageError } from '../../kernel/data/errors.js';
import type { AnyGame, AnyParts, Game, PartsOf, WorldOf } from '../../kernel/game/game.js';
import type { ArgsOf } from '../../kernel/input/actions.js';
import type { InputOf } from '../../kernel/input/input.js';
import { Sim } from '../../kernel/sim.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import { load, type StartOptions, startTimeline } from '../../kernel/timeline/start.js';
import type { Vec3 } from '../../kernel/world/assets.js';
import type { Part, Parts } from '../../kernel/world/world.js';
import type { Gesture } from '../browser/gestures.js';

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

function readPlaying(exported: unknown = {}): Playing {
  const playing = requireObject('the export `playing`', exported);
  requireKnownKeys('key in the export `playing`', playing, [
    'invariants',
    'bounds',
    'floors',
    'policies',
    'steer',
    'moves',
  ]);
  const { invariants = {}, policies = {}, steer, moves, bounds, floors = [] } = playing as Playing;
  const refuse = (name: string, expected: string, value: unknown) =>
    new UsageError(`playing.${name} must be ${expected}, got ${show(value)}`);
  const functions = Object.entries({ invariants, policies }).flatMap(([group, members]) =>
    Object.entries(requireObject(`playing.${group}`, members)).map(
      ([name, value]) => [`${group}.${name}`, value] as const,
    ),
  );
  for (const [name, value] of [...functions, ...Object.entries({ steer, moves })])
    if (value !== undefined && typeof value !== 'function') throw refuse(name, 'a function', value);
  const isRange = (low: unknown, high: unknown) =>
    typeof low === 'number' && typeof high === 'number' && low <= high;
  if (bounds !== undefined && ![0, 1, 2].every((axis) => isRange(bounds?.min?.[axis], bounds?.max?.[axis])))
    throw refuse('bounds', '{ min: [x, y, z], max: [x, y, z] }', bounds);
  if (
    !Array.isArray(floors) ||
    !floors.every(
      (floor) =>
        ['x', 'z'].every((axis) => isRange(floor?.[axis]?.[0], floor?.[axis]?.[1])) &&
        Number.isFinite(floor.y),
    )
  )
    throw refuse('floors', 'a list of { x: [from, to], z: [from, to], y }', floors);
  return playing;
}

/** A simulation in a fresh load of a game file, with that load's `playing`. Given a tape, it stands at the tape's end. */
export async function startPlaying(
  file: GameFile,
  from: StartOptions | OpenTape,
): Promise<{ sim: Sim; playing: Playing }> {
  const exports = file.evaluate();
  const playing = readPlaying(exports.playing);
  const loaded = await load(exports.default, platform);
  const timeline = await ('log' in from ? timelineFromTape(loaded, from) : startTimeline(loaded, from));
  if ('log' in from) {
    try {
      timeline.advanceTo(from.ticks);
    } catch (error) {
      timeline.engine.dispose();
      throw error;
    }
  }
  return { sim: new Sim(timeline, loaded), playing };
}

export function makeMove(sim: Sim, { input, commands }: Move): void {
  if (commands) for (const { command, args } of commands) sim.send(command, args as never);
  sim.step([input]);
}

export const statusIn = (sim: Sim) => statusOf(sim.observe());

export const gameOf = (sim: Sim): Game => sim.timeline.engine.game;
