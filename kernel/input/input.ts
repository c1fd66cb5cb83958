// The input schema: one description gives the types, the quantisation and the checks.
import { requireInteger, requireObject, show, UsageError, unknownName } from '../data/errors.js';

interface Values {
  button: boolean;
  axis: number;
  stick: readonly [x: number, y: number];
  angle: number;
  delta: number;
  integer: number;
  choice: string;
}

export type InputKind = keyof Values;
type PlainKind = Exclude<InputKind, 'integer' | 'choice'>;

export interface PlainField<Kind extends PlainKind = PlainKind> {
  readonly kind: Kind;
}
export interface IntegerField {
  readonly kind: 'integer';
  readonly min: number;
  readonly max: number;
}
export interface ChoiceField<Option extends string = string> {
  readonly kind: 'choice';
  readonly options: readonly Option[];
}

/** An input that has one of several values, and keeps it until another is picked. */
export type Selector = IntegerField | ChoiceField;
export type InputField = PlainField | Selector;
export type InputSchema = Readonly<Record<string, InputField>>;
export type InputValue = Values[InputKind];
type ValueOf<Field extends InputField> =
  Field extends ChoiceField<infer Option> ? Option : Values[Field['kind']];
export type InputOf<Schema extends InputSchema> = { readonly [Name in keyof Schema]: ValueOf<Schema[Name]> };
export type InputValues = Readonly<Record<string, InputValue>>;

/**
 * One player's input as whole numbers, in the schema's order; a stick takes two. Neutral is all zeros.
 * Never changed once made.
 */
export type PackedInput = readonly number[];

const MAX_INTEGER = 1_000_000_000;

/** Held or not. */
export const button = (): PlainField<'button'> => ({ kind: 'button' });
/** -1 to 1, in steps of 0.001. */
export const axis = (): PlainField<'axis'> => ({ kind: 'axis' });
/** Two axes. Right is +x and down (towards the viewer) is +y, so that they map to three.js's x and z. */
export const stick = (): PlainField<'stick'> => ({ kind: 'stick' });
/** Radians, wrapped to -π..π, in steps of 0.0001. */
export const angle = (): PlainField<'angle'> => ({ kind: 'angle' });
/** Movement within one tick, such as a mouse's, in steps of 0.001. */
export const delta = (): PlainField<'delta'> => ({ kind: 'delta' });

/** A whole number from `min` to `max`, both included. Neutral is the one nearest 0. */
export function integer(min: number, max: number): IntegerField {
  return {
    kind: 'integer',
    min: requireInteger("integer's min", min, -MAX_INTEGER, MAX_INTEGER),
    max: requireInteger("integer's max", max, min, MAX_INTEGER),
  };
}

/** One of these names. Neutral is the first. */
export function choice<const Option extends string>(options: readonly Option[]): ChoiceField<Option> {
  const names = new Set(Array.isArray(options) ? options.filter((option) => typeof option === 'string') : []);
  if (names.size === 0 || names.size !== options.length)
    throw new UsageError(
      `choice needs a list of different names, such as ['stand', 'crouch'], got ${show(options)}`,
    );
  return { kind: 'choice', options: [...options] };
}

/** Steps per unit, the largest packed magnitude, and what an error asks for. */
export const INPUT_RANGES = {
  button: { steps: 1, most: 1, expected: 'true or false' },
  axis: { steps: 1000, most: 1000, expected: 'a number from -1 to 1' },
  stick: { steps: 1000, most: 1000, expected: '[x, y], each from -1 to 1' },
  angle: { steps: 10_000, most: 31_416, expected: 'a number of radians' },
  delta: { steps: 1000, most: 1_000_000_000, expected: 'a number from -1000000 to 1000000' },
};

/** The least and the most that a packed value may be. */
interface PackedBounds {
  readonly least: number;
  readonly most: number;
}

type PackedField = InputField & PackedBounds & { readonly name: string; readonly offset: number };

export function isSelector(field: InputField | undefined): field is Selector {
  return field?.kind === 'integer' || field?.kind === 'choice';
}

export function countValues(field: Selector): number {
  return field.kind === 'choice' ? field.options.length : field.max - field.min + 1;
}

export function valueAt(field: Selector, index: number): string | number {
  return field.kind === 'choice' ? (field.options[index] as string) : field.min + index;
}

/** -1 for a value that the field cannot have. */
export function indexOfValue(field: Selector, value: unknown): number {
  if (field.kind === 'choice') return field.options.indexOf(value as string);
  const index = Number.isInteger(value) ? Number(value) - field.min : -1;
  return index >= 0 && index < countValues(field) ? index : -1;
}

/** As a tape's `build` records it. */
export function describeField(field: InputField): string {
  if (field.kind === 'integer') return `integer ${field.min} to ${field.max}`;
  return field.kind === 'choice' ? `choice of ${field.options.join(', ')}` : field.kind;
}

export function sameInput(a: PackedInput, b: PackedInput): boolean {
  return a === b || a.every((value, index) => value === b[index]);
}

/** A schema may come from a file, so its fields are made again. */
function checkField(name: string, field: InputField): InputField {
  if (field?.kind === 'integer') return integer(field.min, field.max);
  if (field?.kind === 'choice') return choice(field.options);
  if (Object.hasOwn(INPUT_RANGES, field?.kind)) return field;
  throw new UsageError(
    `input ${show(name)} must be button(), axis(), stick(), angle(), delta(), integer() or choice()`,
  );
}

/** A selector is packed as its distance from the neutral value. */
function boundsOf(field: InputField): PackedBounds {
  if (isSelector(field)) {
    const last = countValues(field) - 1;
    const neutral = field.kind === 'choice' ? 0 : Math.max(0, Math.min(last, -field.min));
    return { least: 0 - neutral, most: last - neutral };
  }
  const { most } = INPUT_RANGES[field.kind];
  return { least: field.kind === 'button' ? 0 : -most, most };
}

function refusal(field: PackedField, value: unknown): UsageError {
  const expected = !isSelector(field)
    ? INPUT_RANGES[field.kind].expected
    : field.kind === 'choice'
      ? `one of ${field.options.map(show).join(', ')}`
      : `a whole number from ${field.min} to ${field.max}`;
  return new UsageError(`input ${show(field.name)} must be ${expected}, got ${show(value)}`);
}

function packField(field: PackedField, value: unknown, strict: boolean): number[] {
  if (isSelector(field)) {
    const index = indexOfValue(field, value);
    if (index < 0) throw refusal(field, value);
    return [index + field.least];
  }
  const { kind } = field;
  const parts: unknown =
    kind === 'stick' ? value : [kind === 'button' ? (typeof value === 'boolean' ? +value : null) : value];
  const { steps, most } = INPUT_RANGES[kind];
  const fits = (part: unknown) =>
    Number.isFinite(part) && !(strict && kind !== 'angle' && Math.abs(part as number) * steps > most + 1);
  if (!Array.isArray(parts) || parts.length !== (kind === 'stick' ? 2 : 1) || !parts.every(fits))
    throw refusal(field, value);
  return parts.map((part: number) => {
    const turns =
      kind === 'angle' && Math.abs(part) * steps > most + 0.5 ? Math.round(part / (2 * Math.PI)) : 0;
    return Math.max(-most, Math.min(most, Math.round((part - turns * 2 * Math.PI) * steps))) | 0;
  });
}

function unpackField(field: PackedField, packed: PackedInput): InputValue {
  const first = packed[field.offset] as number;
  if (isSelector(field)) return valueAt(field, first - field.least);
  if (field.kind === 'button') return first !== 0;
  const { steps } = INPUT_RANGES[field.kind];
  return field.kind === 'stick'
    ? [first / steps, (packed[field.offset + 1] as number) / steps]
    : first / steps;
}

export class InputCodec {
  readonly fields = new Map<string, PackedField>();
  /** The field of each packed value. */
  readonly layout: PackedField[] = [];
  readonly neutral: PackedInput;

  constructor(schema: InputSchema) {
    for (const [name, declared] of Object.entries(schema)) {
      const checked = checkField(name, declared);
      const field = { ...checked, ...boundsOf(checked), name, offset: this.layout.length };
      this.fields.set(name, field);
      this.layout.push(field);
      if (field.kind === 'stick') this.layout.push(field);
    }
    this.neutral = this.layout.map(() => 0);
  }

  field(name: string): PackedField {
    const field = this.fields.get(name);
    if (!field) throw new UsageError(unknownName('input', name, this.fields.keys()));
    return field;
  }

  /** Whether packed values from outside are all in range. */
  holds(packed: PackedInput): boolean {
    return this.layout.every(
      ({ least, most }, at) => (packed[at] as number) >= least && (packed[at] as number) <= most,
    );
  }

  /** Omitted fields keep their value in `base`. Analogue values are clamped; a file's, being `strict`, are refused. */
  pack(values: unknown, base = this.neutral, strict = false): PackedInput {
    const packed = base.slice();
    for (const [name, value] of Object.entries(requireObject('an input', values))) {
      const field = this.field(name);
      if (value === undefined) continue;
      for (const [index, part] of packField(field, value, strict).entries())
        packed[field.offset + index] = part;
    }
    return packed;
  }

  /** Every field's value or, given `since`, those that changed. */
  unpack(packed: PackedInput, since?: PackedInput): Record<string, InputValue> {
    const values: Record<string, InputValue> = {};
    for (const field of this.fields.values()) {
      const { offset } = field;
      const last = field.kind === 'stick' ? offset + 1 : offset;
      if (since && since[offset] === packed[offset] && since[last] === packed[last]) continue;
      values[field.name] = unpackField(field, packed);
    }
    return values;
  }

  /** Any input that a player could give, with a bias to the extremes that keys produce. */
  sample(random: () => number): PackedInput {
    return this.layout.map((field) => {
      if (field.kind === 'button') return +(random() < 0.5);
      if (isSelector(field)) return field.least + Math.floor(random() * countValues(field));
      const most = field.kind === 'delta' ? 20 * INPUT_RANGES.delta.steps : field.most;
      return (
        (random() < 0.5 ? (Math.floor(random() * 3) - 1) * most : Math.round((random() * 2 - 1) * most)) | 0
      );
    });
  }
}
