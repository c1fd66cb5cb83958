// The input schema: one description gives the types, the quantisation and the checks.
import { requireObject, show, UsageError, unknownName } from '../data/errors.js';

interface Values {
  button: boolean;
  axis: number;
  stick: readonly [x: number, y: number];
  angle: number;
  delta: number;
}

export type InputKind = keyof Values;
export interface InputField<Kind extends InputKind = InputKind> {
  readonly kind: Kind;
}
export type InputSchema = Readonly<Record<string, InputField>>;
export type InputValue = Values[InputKind];
export type InputOf<Schema extends InputSchema> = {
  readonly [Name in keyof Schema]: Values[Schema[Name]['kind']];
};
export type InputValues = Readonly<Record<string, InputValue>>;

/** One player's input as whole numbers, in the schema's order; a stick takes two. Never changed once made. */
export type PackedInput = readonly number[];

/** Held or not. */
export const button = (): InputField<'button'> => ({ kind: 'button' });
/** -1 to 1, in steps of 0.001. */
export const axis = (): InputField<'axis'> => ({ kind: 'axis' });
/** Two axes. Right is +x and down (towards the viewer) is +y, so that they map to three.js's x and z. */
export const stick = (): InputField<'stick'> => ({ kind: 'stick' });
/** Radians, wrapped to -π..π, in steps of 0.0001. */
export const angle = (): InputField<'angle'> => ({ kind: 'angle' });
/** Movement within one tick, such as a mouse's, in steps of 0.001. */
export const delta = (): InputField<'delta'> => ({ kind: 'delta' });

/** Steps per unit, and the largest packed magnitude. */
export const INPUT_RANGES: Record<InputKind, { steps: number; most: number }> = {
  button: { steps: 1, most: 1 },
  axis: { steps: 1000, most: 1000 },
  stick: { steps: 1000, most: 1000 },
  angle: { steps: 10_000, most: 31_416 },
  delta: { steps: 1000, most: 1_000_000_000 },
};

const EXPECTED: Record<InputKind, string> = {
  button: 'true or false',
  axis: 'a number from -1 to 1',
  stick: '[x, y], each from -1 to 1',
  angle: 'a number of radians',
  delta: 'a number from -1000000 to 1000000',
};

interface PackedField {
  readonly name: string;
  readonly kind: InputKind;
  readonly offset: number;
}

export function sameInput(a: PackedInput, b: PackedInput): boolean {
  return a === b || a.every((value, index) => value === b[index]);
}

export class InputCodec {
  readonly fields = new Map<string, PackedField>();
  readonly neutral: PackedInput;
  /** For each packed value, the least and the most that it may be. */
  readonly #bounds: { least: number; most: number }[] = [];

  constructor(schema: InputSchema) {
    let offset = 0;
    for (const [name, field] of Object.entries(schema)) {
      if (!Object.hasOwn(INPUT_RANGES, field?.kind))
        throw new UsageError(`input ${show(name)} must be button(), axis(), stick(), angle() or delta()`);
      this.fields.set(name, { name, kind: field.kind, offset });
      offset += field.kind === 'stick' ? 2 : 1;
      const { most } = INPUT_RANGES[field.kind];
      while (this.#bounds.length < offset)
        this.#bounds.push({ least: field.kind === 'button' ? 0 : -most, most });
    }
    this.neutral = new Array<number>(offset).fill(0);
  }

  field(name: string): PackedField {
    const field = this.fields.get(name);
    if (!field) throw new UsageError(unknownName('input', name, this.fields.keys()));
    return field;
  }

  /** Whether packed values from outside are all in range. */
  holds(packed: PackedInput): boolean {
    return this.#bounds.every(
      ({ least, most }, at) => (packed[at] as number) >= least && (packed[at] as number) <= most,
    );
  }

  /** Omitted fields keep their value in `base`. Analogue values are clamped; a file's, being `strict`, are refused. */
  pack(values: unknown, base = this.neutral, strict = false): PackedInput {
    const packed = base.slice();
    for (const [name, value] of Object.entries(requireObject('an input', values))) {
      const { kind, offset } = this.field(name);
      if (value === undefined) continue;
      const parts: unknown =
        kind === 'stick' ? value : [kind === 'button' ? (typeof value === 'boolean' ? +value : null) : value];
      const { steps, most } = INPUT_RANGES[kind];
      const fits = (part: unknown) =>
        Number.isFinite(part) && !(strict && kind !== 'angle' && Math.abs(part as number) * steps > most + 1);
      if (!Array.isArray(parts) || parts.length !== (kind === 'stick' ? 2 : 1) || !parts.every(fits))
        throw new UsageError(`input ${show(name)} must be ${EXPECTED[kind]}, got ${show(value)}`);
      parts.forEach((part: number, index) => {
        const turns =
          kind === 'angle' && Math.abs(part) * steps > most + 0.5 ? Math.round(part / (2 * Math.PI)) : 0;
        packed[offset + index] =
          Math.max(-most, Math.min(most, Math.round((part - turns * 2 * Math.PI) * steps))) | 0;
      });
    }
    return packed;
  }

  /** Every field's value or, given `since`, those that changed. */
  unpack(packed: PackedInput, since?: PackedInput): Record<string, InputValue> {
    const values: Record<string, InputValue> = {};
    for (const { name, kind, offset } of this.fields.values()) {
      const last = kind === 'stick' ? offset + 1 : offset;
      if (since && since[offset] === packed[offset] && since[last] === packed[last]) continue;
      const at = (index: number) => (packed[index] as number) / INPUT_RANGES[kind].steps;
      values[name] =
        kind === 'stick' ? [at(offset), at(last)] : kind === 'button' ? at(offset) !== 0 : at(offset);
    }
    return values;
  }

  /** Any input that a player could give, with a bias to the extremes that keys produce. */
  sample(random: () => number): PackedInput {
    return [...this.fields.values()].flatMap(({ kind }) => {
      if (kind === 'button') return [+(random() < 0.5)];
      const most = kind === 'delta' ? 20 * INPUT_RANGES.delta.steps : INPUT_RANGES[kind].most;
      const one = () =>
        (random() < 0.5 ? (Math.floor(random() * 3) - 1) * most : Math.round((random() * 2 - 1) * most)) | 0;
      return kind === 'stick' ? [one(), one()] : [one()];
    });
  }
}
