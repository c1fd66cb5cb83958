// Turns the inputs that a tape or a policy wants into the keys and touches that a player would use.
import type { Bindings } from '../../../bindings/page/bindings.js';
import { UsageError } from '../../../kernel/data/errors.js';
import type { InputValues } from '../../../kernel/input/input.js';
import { locate } from '../../browser/aim.js';
import type { GamePage } from '../../browser/game-page.js';

type Pair = readonly [number, number];

/** How far the thumb goes for a full push of the touch stick. */
const STICK_PX = 42;
const FULL_PUSH = 0.99;

const touchControl = (name: string) => ({ selector: `[data-touch=${JSON.stringify(name)}]` });

export class Devices {
  #sources = new Set<string>();
  #touched = '';
  /** Keys are on or off. What they missed of an analogue value is made up for next time. */
  readonly #owed = new Map<string, number>();
  /** By stick: the way that it was last pushed, and how far the page turned that to suit its camera. */
  readonly #pushed = new Map<string, Pair>();
  readonly #turns = new Map<string, number>();

  constructor(
    readonly page: GamePage,
    readonly bindings: Bindings,
  ) {}

  /** `got` is the input that the game has from the last call. */
  async hold(wanted: InputValues, got: InputValues): Promise<void> {
    const { codec, input } = this.page.project.file.game;
    const values = { ...codec.unpack(codec.neutral), ...wanted };
    for (const [name, { kind }] of Object.entries(input))
      if (kind === 'stick') values[name] = this.#unturn(name, values[name] as Pair, got[name] as Pair);
    await (this.page.hands.hasTouch ? this.#touch(values) : this.#press(values, got));
  }

  #unturn(name: string, [x, y]: Pair, got: Pair): Pair {
    const pushed = this.#pushed.get(name);
    if (pushed && Math.hypot(...pushed) > 0.5 && Math.hypot(...got) > 0.5)
      this.#turns.set(name, Math.atan2(got[1], got[0]) - Math.atan2(pushed[1], pushed[0]));
    const turn = this.#turns.get(name) ?? 0;
    return [x * Math.cos(turn) + y * Math.sin(turn), y * Math.cos(turn) - x * Math.sin(turn)];
  }

  /** -1, 0 or 1. */
  #round(name: string, value: number): number {
    const due = Math.abs(value) < 0.02 ? 0 : value + (this.#owed.get(name) ?? 0);
    const rounded = Math.max(-1, Math.min(1, Math.round(due)));
    this.#owed.set(name, due - rounded);
    return rounded;
  }

  /** The ways of an input's binding that give this value. */
  #waysFor(name: string, kind: string, value: unknown, got: unknown): (string | false)[] {
    if (kind === 'button') return [value === true && ''];
    if (kind === 'integer' || kind === 'choice') return [value !== got && String(value)];
    if (kind === 'axis') {
      const level = this.#round(name, value as number);
      return [level < 0 && 'minus', level > 0 && 'plus'];
    }
    if (kind !== 'stick') return [];
    const [x, y] = value as Pair;
    // Two keys at once give a diagonal of length 1.
    const stretch = Math.hypot(x, y) / (Math.max(Math.abs(x), Math.abs(y)) || 1);
    const across = this.#round(`${name} x`, x * stretch);
    const down = this.#round(`${name} y`, y * stretch);
    this.#pushed.set(name, [across, down]);
    return [across < 0 && 'left', across > 0 && 'right', down < 0 && 'up', down > 0 && 'down'];
  }

  async #press(values: InputValues, got: InputValues): Promise<void> {
    const sources = new Set<string>();
    for (const [name, { kind }] of Object.entries(this.page.project.file.game.input))
      for (const way of this.#waysFor(name, kind, values[name], got[name])) {
        if (way === false) continue;
        const binding = this.bindings[name] ?? {};
        const bound: readonly string[] | undefined = way ? Reflect.get(binding, way) : Object.values(binding);
        const source =
          bound?.find((each) => !/^(Pad|Mouse|(Left|Right)Stick)/.test(each)) ??
          bound?.find((each) => each === 'Mouse0');
        if (!source) throw new UsageError(`no key is bound to the input ${`${name} ${way}`.trim()}`);
        sources.add(source);
      }
    const { hands } = this.page;
    for (const source of new Set([...this.#sources, ...sources]))
      await (source === 'Mouse0'
        ? hands.mouse(undefined, sources.has(source))
        : hands.key(source, sources.has(source)));
    this.#sources = sources;
  }

  async #touch(values: InputValues): Promise<void> {
    if (this.#touched === JSON.stringify(values)) return;
    this.#touched = JSON.stringify(values);
    const { hands, driver, project } = this.page;
    const { input } = project.file.game;
    const named = (kind: string) => Object.keys(input).filter((name) => input[name]?.kind === kind);
    for (const name of named('button'))
      await hands.finger(name, values[name] ? touchControl(name) : undefined);
    const [stick] = named('stick');
    const [across = 0, along = 0] = named('axis').map((name) => values[name] as number);
    const [x, y] = stick ? (values[stick] as Pair) : [across, -along];
    if (stick) this.#pushed.set(stick, [x, y]);
    if (x === 0 && y === 0) return hands.finger('stick', undefined);
    const centre = await locate(driver, touchControl('stick'));
    const { width = 1, height = 1 } = driver.page.viewport() ?? {};
    // Touches land on whole pixels, so a full push goes a little further.
    const reach = STICK_PX + (Math.hypot(x, y) > FULL_PUSH ? 4 : 0);
    await hands.finger('stick', { x: centre.x + (x * reach) / width, y: centre.y + (y * reach) / height });
  }
}
