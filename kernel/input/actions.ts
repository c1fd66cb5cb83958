// The log's discrete entries: commands, who comes and goes, tuned params and test set-ups.
import { type CopyRules, copyData, isPlainObject, mapValues, type Tree } from '../data/data.js';
import {
  requireInteger,
  requireKnownKeys,
  requireObject,
  show,
  UsageError,
  unknownName,
} from '../data/errors.js';
import { MAX_LIST_LENGTH, MAX_PLAYERS, MAX_TEXT_LENGTH } from '../data/limits.js';

export const INTEGER_RANGES = {
  i8: [-0x80, 0x7f],
  u8: [0, 0xff],
  i16: [-0x8000, 0x7fff],
  u16: [0, 0xffff],
  i32: [-0x80000000, 0x7fffffff],
  u32: [0, 0xffffffff],
  entity: [0, 0x7fffffff],
} as const;

export type NumberType = keyof typeof INTEGER_RANGES | 'f32' | 'f64';
interface ArgumentValues extends Record<NumberType, number> {
  bool: boolean;
  string: string;
  entities: readonly number[];
}
export type ArgumentType = keyof ArgumentValues;
export interface CommandDeclaration<
  Args extends Record<string, ArgumentType> = Record<string, ArgumentType>,
> {
  readonly args: Args;
  readonly ranges?: Readonly<Record<string, ArgumentRange>>;
}
/** The least and the most, both allowed. */
export type ArgumentRange = readonly [least: number, most: number];
export type CommandSchema = Readonly<Record<string, CommandDeclaration>>;
export type ValuesOf<Schema extends Readonly<Record<string, ArgumentType>>> = {
  readonly [Name in keyof Schema]: ArgumentValues[Schema[Name]];
};
export type ArgsOf<C> = C extends CommandDeclaration<infer Args> ? ValuesOf<Args> : never;
/** What a player brings along. Entities are of the match, so a player has none yet. */
export type PlayerSchema = Readonly<Record<string, Exclude<ArgumentType, 'entity' | 'entities'>>>;

const ARGUMENT_TYPES = [...Object.keys(INTEGER_RANGES), 'f32', 'f64', 'bool', 'string', 'entities'];

/**
 * A discrete order. It is applied once, in the order sent, before the tick's rules, and is never predicted.
 * A number outside its entry in `ranges` is refused, by the server too.
 */
export function command<const Args extends Record<string, ArgumentType> = Record<never, never>>(
  args = {} as Args,
  ranges?: { readonly [Name in keyof NoInfer<Args>]?: ArgumentRange },
): CommandDeclaration<NoInfer<Args>> {
  for (const type of Object.values(args))
    if (!ARGUMENT_TYPES.includes(type))
      throw new UsageError(unknownName('argument type', type, ARGUMENT_TYPES));
  if (ranges === undefined) return { args };
  const read = mapValues(requireObject('ranges', ranges), (range, name): ArgumentRange => {
    const type = Object.hasOwn(args, name) ? args[name] : undefined;
    if (!type) throw new UsageError(unknownName('argument in ranges', name, Object.keys(args)));
    const refusal = `the range of ${name} must be [least, most] of a number, got ${show(range)} for a ${type}`;
    if (!/^[iuf]\d/.test(type) || !Array.isArray(range) || range.length !== 2 || !(range[0] <= range[1]))
      throw new UsageError(refusal);
    // The ends are rounded as the argument is, so that an f32 at either end passes.
    return range.map((end) => readArgument(`the range of ${name}`, type, end)) as never;
  });
  return { args, ranges: read };
}

export function checkPlayerSchema(schema: unknown): PlayerSchema {
  const types = ARGUMENT_TYPES.filter((type) => !type.startsWith('entit'));
  for (const [name, type] of Object.entries(requireObject('player', schema)))
    if (!types.includes(type as string))
      throw new UsageError(unknownName(`type of player.${name}`, type, types));
  return schema as PlayerSchema;
}

export type Action =
  | { readonly command: string; readonly args: Readonly<Tree>; readonly player: number }
  | { readonly join: number; readonly data?: Readonly<Tree> }
  | { readonly leave: number }
  | { readonly away: readonly number[] }
  | { readonly spectators: number }
  | { readonly params: Readonly<Tree> }
  | { readonly state: Readonly<Tree> };

/** The part of a game that actions are checked against. It is plain data, so the page has it too. */
export interface ActionRules {
  readonly commands: CommandSchema;
  readonly params: Readonly<Tree>;
  readonly player: PlayerSchema;
}

export function requirePlayer(player: unknown, name = 'player'): number {
  return requireInteger(name, player, 0, MAX_PLAYERS - 1);
}

export function readArgument(name: string, type: ArgumentType, value: unknown): unknown {
  const refuse = (expected: string) => new UsageError(`${name} must be ${expected}, got ${show(value)}`);
  if (type === 'bool') {
    if (typeof value !== 'boolean') throw refuse('true or false');
    return value;
  }
  if (type === 'string') {
    if (typeof value !== 'string' || value.length > MAX_TEXT_LENGTH)
      throw refuse(`a string of at most ${MAX_TEXT_LENGTH} characters`);
    return value;
  }
  if (type === 'entities') {
    if (!Array.isArray(value) || value.length > MAX_LIST_LENGTH)
      throw refuse(`a list of at most ${MAX_LIST_LENGTH} entities`);
    return Object.freeze(Array.from(value, (item) => readArgument(name, 'entity', item)));
  }
  if (type !== 'f32' && type !== 'f64')
    return requireInteger(name, value, ...(INTEGER_RANGES[type] as ArgumentRange));
  const stored = typeof value === 'number' && type === 'f32' ? Math.fround(value) : value;
  if (!Number.isFinite(stored)) throw refuse('a finite number');
  return (stored as number) + 0;
}

/** Checks a player's data. A field that is left out is empty, false or 0. */
export function readPlayerData(
  { player: schema }: Pick<ActionRules, 'player'>,
  data: unknown,
): Readonly<Tree> {
  const given = requireObject("a player's data", data);
  requireKnownKeys('field of player', given, Object.keys(schema));
  const read = mapValues(schema, (type, key) => {
    const empty = type === 'string' ? '' : type === 'bool' ? false : 0;
    return readArgument(`player.${key}`, type, given[key] ?? empty);
  });
  return Object.freeze(read);
}

export function readJson(name: string, value: unknown, rules?: CopyRules): Readonly<Tree> {
  return copyData(name, requireObject(name, value), { ...rules, json: true, freeze: true });
}

const typeOf = (value: unknown) => (Array.isArray(value) ? 'list' : typeof value);

/** A default of null takes any value, an empty object any keys, and a list any items. */
function checkParams(defaults: Readonly<Tree>, params: Readonly<Tree>, prefix: string): void {
  for (const [key, value] of Object.entries(params)) {
    const name = prefix + key;
    if (!Object.hasOwn(defaults, key))
      throw new UsageError(
        unknownName(
          'param',
          name,
          Object.keys(defaults).map((known) => prefix + known),
        ),
      );
    const usual = defaults[key];
    if (usual !== null && typeOf(value) !== typeOf(usual))
      throw new UsageError(
        `param ${show(name)} must be of type ${typeOf(usual)}, like its default, got ${show(value)}`,
      );
    if (isPlainObject(usual) && isPlainObject(value) && Object.keys(usual).length > 0)
      checkParams(usual, value, `${name}.`);
  }
}

/** Checks changes to params against the names and types of the defaults, at every depth. */
export function readParams(defaults: Readonly<Tree>, changes: unknown): Readonly<Tree> {
  const params = readJson('params', changes);
  checkParams(defaults, params, '');
  return params;
}
