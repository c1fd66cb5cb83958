// An edit may remove an input, a command or a param that the tape uses, or change a default that the tape has frozen.

import type { Tree } from '../../kernel/data/data.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { readAction, readParams } from '../../kernel/input/actions.js';
import { InputCodec } from '../../kernel/input/input.js';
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

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** `defaults` are the params of the game that the tape was recorded with. */
export function fitTape(
  { build, hashes: _, ...tape }: Tape,
  defaults: Readonly<Tree>,
  game: GameDescription,
): Fitted {
  const codec = new InputCodec(game.input);
  const leftOut = new Set<string>();
  const newDefaults = Object.keys(game.params).filter(
    (name) => Object.hasOwn(defaults, name) && !same(defaults[name], game.params[name]),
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

  function split(what: 'input' | 'param', fields: [string, unknown][]): [fit: Tree, unfit: Tree] {
    const read = (field: Tree) =>
      what === 'input' ? codec.pack(field, codec.neutral, true) : readParams(game.params, field);
    const verdicts = fields.map(([name, value]) => fits(`${what} "${name}"`, () => read({ [name]: value })));
    const those = (verdict: boolean) =>
      Object.fromEntries(fields.filter((_, index) => verdicts[index] === verdict));
    return [those(true), those(false)];
  }

  const [params, unfitParams] = split(
    'param',
    Object.entries(tape.params ?? {}).filter(([name, value]) => !same(value, defaults[name])),
  );
  const inputs: TapeEntry[] = [];
  const unfitInputs: TapeEntry[] = [];
  for (const entry of tape.inputs ?? []) {
    const { tick: _, ...action } = entry;
    if ('set' in entry || 'params' in entry) {
      const key = 'set' in entry ? 'set' : 'params';
      // A default that was edited overrides a value tuned before the edit.
      const parts =
        'set' in entry
          ? split('input', Object.entries(entry.set))
          : split(
              'param',
              Object.entries(entry.params).filter(([name]) => !newDefaults.includes(name)),
            );
      for (const [index, part] of parts.entries())
        if (Object.keys(part).length > 0)
          (index === 0 ? inputs : unfitInputs).push({ ...entry, [key]: part });
    } else if ('command' in entry && !fits(`command "${entry.command}"`, () => readAction(game, action)))
      unfitInputs.push(entry);
    else inputs.push(entry);
  }
  return {
    // An empty build still marks the tape as recorded, so it is read as leniently as before.
    tape: { ...tape, game: game.name, params, inputs, ...(build && { build: {} }) },
    unfit: { params: unfitParams, inputs: unfitInputs },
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
  if (now.ticks < replayed.ticks || !same(past(now), past(replayed))) return now;
  return {
    ...now,
    params: { ...now.params, ...unfit.params },
    inputs: [...unfit.inputs, ...(now.inputs ?? [])],
  };
}
