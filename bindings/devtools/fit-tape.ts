// An edit may remove an input, a command or a param that the tape uses, or change a default that the tape has frozen.

import { dequal } from 'dequal';
import type { Tree } from '../../kernel/data/data.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { readParams } from '../../kernel/input/actions.js';
import { InputCodec } from '../../kernel/input/input.js';
import { readAction } from '../../kernel/input/read-action.js';
import type { Tape, TapeEntry } from '../../kernel/tape/format.js';

/** What the new game cannot take. It is kept, because the next edit may bring it back. */
interface Unfit {
  readonly params: Tree;
  readonly inputs: TapeEntry[];
}

export interface Fitted {
  readonly tape: Tape;
  readonly unfit: Unfit;
  /** Such as `input "jump"`. */
  readonly leftOut: string[];
  readonly newDefaults: string[];
}

/** `defaults` are the params of the game that the tape was recorded with. */
export function fitTape(
  { build, hashes: _, ...tape }: Tape,
  defaults: Readonly<Tree>,
  game: GameDescription,
): Fitted {
  const codec = new InputCodec(game.input);
  const leftOut = new Set<string>();
  const newDefaults = Object.keys(game.params).filter(
    (name) => Object.hasOwn(defaults, name) && !dequal(defaults[name], game.params[name]),
  );

  function fits(label: string, read: () => unknown): boolean {
    try {
      read();
      return true;
    } catch {
      leftOut.add(label);
      return false;
    }
  }

  /** Sorts fields into those that the game takes and those that it does not. */
  function split(what: 'input' | 'param', fields: object, keep?: (name: string, value: unknown) => boolean) {
    const fit: Tree = {};
    const unfit: Tree = {};
    for (const [name, value] of Object.entries(fields)) {
      if (keep && !keep(name, value)) continue;
      const field = { [name]: value };
      const read = () =>
        what === 'input' ? codec.pack(field, codec.neutral, true) : readParams(game.params, field);
      Object.assign(fits(`${what} "${name}"`, read) ? fit : unfit, field);
    }
    return { fit, unfit };
  }

  const params = split('param', tape.params ?? {}, (name, value) => !dequal(value, defaults[name]));
  const inputs = { fit: [] as TapeEntry[], unfit: [] as TapeEntry[] };
  function add(entry: TapeEntry, key: 'set' | 'params', parts: ReturnType<typeof split>): void {
    for (const side of ['fit', 'unfit'] as const)
      if (Object.keys(parts[side]).length > 0) inputs[side].push({ ...entry, [key]: parts[side] });
  }
  for (const entry of tape.inputs ?? []) {
    const { tick: _, ...action } = entry;
    if ('set' in entry) add(entry, 'set', split('input', entry.set));
    // A default that was edited overrides a value tuned before the edit.
    else if ('params' in entry)
      add(
        entry,
        'params',
        split('param', entry.params, (name) => !newDefaults.includes(name)),
      );
    else if ('command' in entry && !fits(`command "${entry.command}"`, () => readAction(game, action)))
      inputs.unfit.push(entry);
    else inputs.fit.push(entry);
  }
  return {
    // An empty build still marks the tape as recorded, so it is read as leniently as before.
    tape: { ...tape, game: game.name, params: params.fit, inputs: inputs.fit, ...(build && { build: {} }) },
    unfit: { params: params.unfit, inputs: inputs.unfit },
    leftOut: [...leftOut],
    newDefaults,
  };
}

/** Puts back what was left out of `replayed`, unless the run has since been restarted or has branched off before its end. */
export function restoreUnfit(now: Tape, replayed: Tape, unfit: Unfit): Tape {
  const past = ({ seed, params, inputs = [] }: Tape) => [
    seed,
    params,
    inputs.filter(({ tick }) => tick < replayed.ticks),
  ];
  if (now.ticks < replayed.ticks || !dequal(past(now), past(replayed))) return now;
  return {
    ...now,
    params: { ...now.params, ...unfit.params },
    inputs: [...unfit.inputs, ...(now.inputs ?? [])],
  };
}
