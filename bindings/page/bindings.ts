// Which keys and buttons drive which inputs. Bindings are plain JSON, so a game can store a player's choice.
import { requireKnownKeys, show, UsageError } from '../../kernel/data/errors.js';
import {
  countValues,
  type InputField,
  type InputKind,
  type InputSchema,
  indexOfValue,
  isSelector,
  type Selector,
  valueAt,
} from '../../kernel/input/input.js';

/**
 * A `KeyboardEvent.code` such as `KeyW`; `Mouse0` to `Mouse4`; `Pad0` to `Pad16`, in the standard gamepad's order;
 * `LeftStickUp` to `RightStickRight`; or, for a delta, `MouseX`, `MouseY` or `Wheel`.
 */
export type Source = string;
type Sources = readonly Source[];

export const PAD_SOURCE = /^Pad|Stick/;

export type Binding =
  | Sources
  | { readonly minus: Sources; readonly plus: Sources }
  | { readonly [Way in 'left' | 'right' | 'up' | 'down']: Sources }
  /** For an integer or a choice: what picks each value, and what goes to the `next` or the `previous` one. */
  | { readonly [value: string]: Sources };

/** By input name. */
export type Bindings = Readonly<Record<string, Binding>>;

const STICKS = [
  {
    left: ['KeyA', 'ArrowLeft', 'LeftStickLeft', 'Pad14'],
    right: ['KeyD', 'ArrowRight', 'LeftStickRight', 'Pad15'],
    up: ['KeyW', 'ArrowUp', 'LeftStickUp', 'Pad12'],
    down: ['KeyS', 'ArrowDown', 'LeftStickDown', 'Pad13'],
  },
  {
    left: ['KeyJ', 'RightStickLeft'],
    right: ['KeyL', 'RightStickRight'],
    up: ['KeyI', 'RightStickUp'],
    down: ['KeyK', 'RightStickDown'],
  },
] as const;

const BUTTONS = [
  ['Space', 'Pad0'],
  ['ShiftLeft', 'Pad1'],
  ['KeyE', 'Pad2'],
  ['KeyQ', 'Pad3'],
  ['KeyC', 'Pad4'],
  ['KeyV', 'Pad5'],
];
const NAMED_BUTTONS = new Map([
  ['restart', ['KeyR', 'Pad9']],
  ['fire', ['Mouse0', 'KeyF', 'Pad7']],
]);
const DELTAS = [['MouseX'], ['MouseY'], ['Wheel']];

/** An axis with such a name gets up and down. */
const THROTTLE = /throttle|forward|gas|accel|thrust/i;
const DIGITS = [...'1234567890'];

export function sourcesOf(binding: Binding): Source[] {
  return Object.values(binding).flat();
}

/** Which value a key of a binding names, or -1. */
export function indexOfKey(field: Selector, key: string): number {
  return indexOfValue(field, field.kind === 'integer' ? Number.parseFloat(key) : key);
}

/** The number keys, and the shoulder buttons unless the game's buttons need them. */
function selectorBinding(field: Selector, buttons: number): Binding {
  const keys = DIGITS.slice(0, countValues(field)).map((digit, index) => [
    valueAt(field, index),
    [`Digit${digit}`],
  ]);
  return { ...(buttons <= 4 && { previous: ['Pad4'], next: ['Pad5'] }), ...Object.fromEntries(keys) };
}

/** Deals the sticks out to the game's sticks, and the halves of those that are left to its axes. */
function spareBindings(fields: readonly InputField[]): Partial<Record<InputKind, Binding[]>> {
  const count = (kind: InputKind) => fields.filter((field) => field.kind === kind).length;
  const selector = fields.find(isSelector);
  return {
    stick: [...STICKS],
    axis: STICKS.slice(count('stick')).flatMap(({ left, right, up, down }) => [
      { minus: left, plus: right },
      { minus: down, plus: up },
    ]),
    button: [...BUTTONS],
    delta: [...DELTAS],
    ...(selector && { [selector.kind]: [selectorBinding(selector, count('button'))] }),
  };
}

function padOnly(binding: Binding): Binding {
  if (Array.isArray(binding)) return binding.filter((source) => PAD_SOURCE.test(source));
  return Object.fromEntries(
    Object.entries(binding).map(([way, sources]) => [way, padOnly(sources) as Sources]),
  );
}

/** Enough to play any game at once. Players after the first get only their gamepad. */
export function defaultBindings(schema: InputSchema, player: number): Bindings {
  const spare = spareBindings(Object.values(schema));
  const throttle = Object.keys(schema).find((name) => schema[name]?.kind === 'axis' && THROTTLE.test(name));
  const upAndDown = throttle && spare.axis?.splice(1, 1)[0];
  const bindings: Record<string, Binding> = {};
  for (const [name, { kind }] of Object.entries(schema)) {
    const binding =
      (name === throttle && upAndDown) ||
      (kind === 'button' && NAMED_BUTTONS.get(name)) ||
      spare[kind]?.shift();
    if (binding) bindings[name] = player === 0 ? structuredClone(binding) : padOnly(binding);
  }
  return bindings;
}

function isList(value: unknown): boolean {
  return Array.isArray(value) && value.every((source) => typeof source === 'string');
}

function checkSelectorBinding(name: string, field: Selector, binding: Binding): void {
  const fits = ([key, sources]: [string, unknown]) =>
    isList(sources) && (key === 'next' || key === 'previous' || indexOfKey(field, key) >= 0);
  if (typeof binding !== 'object' || !binding || !Object.entries(binding).every(fits))
    throw new UsageError(
      `controls.${name} must give a list for some of its values, next or previous, such as { ${valueAt(field, 0)}: ['Digit1'], next: ['KeyE'] }, got ${show(binding)}`,
    );
}

export function checkBindings(schema: InputSchema, bindings: object): void {
  requireKnownKeys('input in controls', bindings, Object.keys(schema));
  for (const [name, binding] of Object.entries(bindings)) {
    const field = schema[name];
    if (isSelector(field)) {
      checkSelectorBinding(name, field, binding);
      continue;
    }
    const kind = field?.kind;
    const ways =
      kind === 'stick' ? ['left', 'right', 'up', 'down'] : kind === 'axis' ? ['minus', 'plus'] : [];
    if (kind === 'angle')
      throw new UsageError(`an angle has no keys; call run.input.set({ ${name}: radians })`);
    if (ways.length > 0 ? !ways.every((way) => isList(binding?.[way])) : !isList(binding))
      throw new UsageError(
        `controls.${name} must be ${ways.length > 0 ? `{ ${ways.join(', ')} }, each ` : ''}a list such as ['KeyW'], got ${show(binding)}`,
      );
  }
}
