// Checks the actions that come from callers, files and peers. A local game's worker gets them checked, and needs none of this.

import { mapValues, type Tree } from '../data/data.js';
import {
  requireInteger,
  requireKnownKeys,
  requireObject,
  show,
  UsageError,
  unknownName,
} from '../data/errors.js';
import { typedArrayToJson } from '../data/merge.js';
import {
  type Action,
  type ActionRules,
  INTEGER_RANGES,
  readArgument,
  readJson,
  readParams,
  readPlayerData,
  requirePlayer,
} from './actions.js';

function readCommand({ commands }: ActionRules, { command: name, args = {}, player = 0 }: Tree): Action {
  const declared = typeof name === 'string' && Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!declared) throw new UsageError(unknownName('command', name, Object.keys(commands)));
  const { args: schema, ranges = {} } = declared;
  const given = requireObject(`the args of ${name}`, args);
  requireKnownKeys(`argument of ${name}`, given, Object.keys(schema));
  const values = Object.freeze(
    mapValues(schema, (type, key) => readArgument(`${name}.${key}`, type, given[key])),
  );
  for (const [key, [least, most]] of Object.entries(ranges))
    if (Number(values[key]) < least || Number(values[key]) > most)
      throw new UsageError(
        `${name}.${key} must be from ${+least.toPrecision(7)} to ${+most.toPrecision(7)}, got ${show(given[key])}`,
      );
  return { command: name as string, args: values, player: requirePlayer(player) };
}

function readPlayers(name: string, list: unknown): readonly number[] {
  if (!Array.isArray(list))
    throw new UsageError(`${name} must be a list of players, such as [1], got ${show(list)}`);
  return Object.freeze(
    [...new Set(Array.from(list, (player) => requirePlayer(player, name)))].sort((a, b) => a - b),
  );
}

const KINDS = ['command', 'join', 'leave', 'away', 'spectators', 'params', 'state'];
const MORE_KEYS: Record<string, string[]> = { command: ['args', 'player'], join: ['data'] };

/** Checks an action from a caller or a file, and gives its one canonical form. */
export function readAction(rules: ActionRules, action: Tree): Action {
  const kind = KINDS.find((key) => key in action);
  if (!kind) throw new UsageError(`an entry needs one of: set, ${KINDS.join(', ')}`);
  requireKnownKeys('key', action, [kind, ...(MORE_KEYS[kind] ?? [])]);
  if (kind === 'command') return readCommand(rules, action);
  if (kind === 'params') return { params: readParams(rules.params, action.params) };
  if (kind === 'state') return { state: readJson('state', action.state, { typedArray: typedArrayToJson }) };
  if (kind === 'away') return { away: readPlayers(kind, action.away) };
  if (kind === 'spectators')
    return { spectators: requireInteger(kind, action.spectators, 0, INTEGER_RANGES.i32[1]) };
  if (kind === 'leave') return { leave: requirePlayer(action.leave, kind) };
  const join = requirePlayer(action.join, kind);
  return action.data === undefined ? { join } : { join, data: readPlayerData(rules, action.data) };
}
