// What the bot tries, from the game's input schema and commands.
import { type Point, RETRY } from '../../../bindings/test-hooks/status.js';
import { type ArgumentRange, type ArgumentType, INTEGER_RANGES } from '../../../kernel/input/actions.js';
import type { Sim } from '../../../kernel/sim.js';
import { entitiesIn, type LevelBounds, positionIn } from '../level.js';
import { gameOf, type Move, type Playing, playCommands } from '../playing.js';

export type Random = () => number;

export const pick = <T>(list: readonly T[], random: Random): T =>
  list[Math.floor(random() * list.length)] as T;

/** The reciprocals of the plastic number and of its square: steps that fill a rectangle with no clumps. */
const R2_STEPS = [0.7548776662, 0.569840291] as const;

export class Moves {
  readonly #commands;
  readonly #stick: string | undefined;
  #floorPoints = 0;

  constructor(
    readonly sim: Sim,
    readonly playing: Playing,
    readonly level: LevelBounds,
    readonly random: Random,
  ) {
    const { input } = gameOf(sim);
    this.#commands = playCommands(sim);
    this.#stick = Object.keys(input).find((name) => input[name]?.kind === 'stick');
  }

  /** Any input but a retry, and now and then a command. */
  any(): Move {
    const { sim, random, playing } = this;
    const { moves } = playing;
    if (moves) return sim.read((world) => moves(world, random));
    const { codec } = gameOf(sim);
    const { [RETRY]: _, ...input } = codec.unpack(codec.sample(random));
    if (this.#commands.length === 0 || (codec.fields.size > 0 && random() < 0.6)) return { input };
    const [command, { args, ranges }] = pick(this.#commands, random);
    const drawn = Object.entries(args).map(([name, type]) => [
      name,
      this.#argument(name, type, ranges?.[name]),
    ]);
    return { input, commands: [{ command, args: Object.fromEntries(drawn) }] };
  }

  #argument(name: string, type: ArgumentType, range: ArgumentRange | undefined): unknown {
    const { sim, random, level } = this;
    if (Array.isArray(range)) {
      const [least, most] = range as ArgumentRange;
      if (random() < 0.1) return pick([least, most], random);
      return (
        least + (type.startsWith('f') ? random() * (most - least) : Math.floor(random() * (most - least + 1)))
      );
    }
    if (type === 'bool') return random() < 0.5;
    if (type === 'string') return pick(['', 'a', '0', 'x'.repeat(64)], random);
    if (type === 'entity') return pick([0, ...entitiesIn(sim)], random);
    if (type === 'entities') {
      const share = random();
      return entitiesIn(sim)
        .filter(() => random() < share)
        .slice(0, 64);
    }
    if (type === 'f32' || type === 'f64') {
      const axis = name === 'y' || name === 'z' ? name : 'x';
      return random() < 0.2
        ? pick([0, 1, -1], random)
        : level.min[axis] - 2 + random() * (level.max[axis] - level.min[axis] + 4);
    }
    return random() < 0.9 ? Math.floor(random() * 12) : pick(INTEGER_RANGES[type], random);
  }

  /** The next of a sequence of points that covers the declared floors evenly. */
  floorPoint(): Point | undefined {
    const { floors = [] } = this.playing;
    const floor = floors[this.#floorPoints % floors.length];
    const round = Math.floor(this.#floorPoints++ / floors.length);
    const along = ([from, to]: readonly [number, number], step: number) =>
      from + ((0.5 + round * step) % 1) * (to - from);
    return floor && { x: along(floor.x, R2_STEPS[0]), y: floor.y, z: along(floor.z, R2_STEPS[1]) };
  }

  /** Somewhere that an entity is. Each kind is as likely as another, so that one goal is not lost among a thousand tiles. */
  place(): Point | undefined {
    const { sim, random } = this;
    const [kind] = pick(sim.timeline.engine.census(), random) ?? [];
    if (kind === undefined) return undefined;
    const entities = sim.read((world) => world.ofKind(kind));
    return positionIn(sim, pick(entities, random));
  }

  /** `input`, turned towards a point, if there is a way to know how. */
  toward(input: Move['input'], player: Point, target: Point): Move['input'] {
    const { steer } = this.playing;
    if (steer) return this.sim.read((world) => steer(world, target));
    const x = target.x - player.x;
    const z = target.z - player.z;
    const length = Math.sqrt(x * x + z * z) || 1;
    return this.#stick ? { ...input, [this.#stick]: [x / length, z / length] } : input;
  }
}
