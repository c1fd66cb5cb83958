// Turns the inputs that a tape or a policy wants into the keys and touches that a player would use.
import type { Bindings } from '../../../bindings/page/bindings.js';
import { UsageError } from '../../../kernel/data/errors.js';
import type { InputValues } from '../../../kernel/input/input.js';
import { locate } from '../../browser/aim.js';
import type { GamePage } from '../../browser/game-page.js';

type Push = readonly [x: number, y: number];

/** How far the thumb goes for a full push of the touch stick. */
const STICK_PX = 42;
const FULL_PUSH = 0.99;

const touchControl = (name: string) => ({ selector: `[data-touch=${JSON.stringify(name)}]` });

export class Devices {
  /** By the name of an input and a way of its binding. */
  readonly #sources = new Map<string, string>();
  readonly #touched = new Set<string>();
  #thumb = '';
  /** Keys are on or off. What they missed of an analogue value is made up for next time. */
  readonly #owed = new Map<string, number>();

  constructor(
    readonly page: GamePage,
    readonly bindings: Bindings,
  ) {}

  #named(kind: string): string[] {
    const { input } = this.page.project.file.game;
    return Object.keys(input).filter((name) => input[name]?.kind === kind);
  }

  /** Works the buttons, integers and choices. `got` is the input that the game has now. */
  async press(wanted: InputValues, got: InputValues): Promise<void> {
    const { codec } = this.page.project.file.game;
    const { hasTouch } = this.page.hands;
    for (const name of this.#named('button'))
      await (hasTouch
        ? this.#touch(name, wanted[name] === true)
        : this.#key(name, '', wanted[name] === true));
    for (const name of [...this.#named('integer'), ...this.#named('choice')]) {
      const value = wanted[name] ?? codec.unpack(codec.neutral)[name];
      if (value === got[name]) continue;
      // A tap on the touch button steps to the next value.
      for (const down of [true, false])
        await (hasTouch ? this.#touch(name, down) : this.#key(name, String(value), down));
    }
  }

  /** Works the sticks and axes. */
  async steer(wanted: InputValues): Promise<void> {
    const turns = await this.page.driver.call((harness) => harness.turns);
    const pushOf = (stick: string): Push => {
      const [x, y] = (wanted[stick] ?? [0, 0]) as Push;
      // The page turns the stick to suit its camera, so it is pushed that far the other way.
      const yaw = turns[stick] ?? 0;
      return [x * Math.cos(yaw) - y * Math.sin(yaw), y * Math.cos(yaw) + x * Math.sin(yaw)];
    };
    const levelOf = (axis: string) => Number(wanted[axis] ?? 0);
    const sticks = this.#named('stick');
    const axes = this.#named('axis');
    if (this.page.hands.hasTouch) {
      const [across = 0, along = 0] = axes.map(levelOf);
      return this.#pushThumb(sticks[0] ? pushOf(sticks[0]) : [across, -along]);
    }
    for (const axis of axes) await this.#keyPair(axis, 'minus', 'plus', levelOf(axis));
    for (const stick of sticks) {
      const [x, y] = pushOf(stick);
      // Two keys at once give a diagonal of length 1.
      const stretch = Math.hypot(x, y) / (Math.max(Math.abs(x), Math.abs(y)) || 1);
      await this.#keyPair(stick, 'left', 'right', x * stretch);
      await this.#keyPair(stick, 'up', 'down', y * stretch);
    }
  }

  async #keyPair(name: string, minus: string, plus: string, value: number): Promise<void> {
    const id = `${name} ${plus}`;
    const due = Math.abs(value) < 0.02 ? 0 : value + (this.#owed.get(id) ?? 0);
    const level = Math.max(-1, Math.min(1, Math.round(due)));
    this.#owed.set(id, due - level);
    await this.#key(name, minus, level < 0);
    await this.#key(name, plus, level > 0);
  }

  /** `way` is a key of the input's binding, or empty for a button. */
  async #key(name: string, way: string, down: boolean): Promise<void> {
    const id = `${name} ${way}`.trim();
    if (down === this.#sources.has(id)) return;
    const binding = this.bindings[name] ?? {};
    const bound: readonly string[] = (way ? Reflect.get(binding, way) : Object.values(binding)) ?? [];
    const source =
      bound.find((each) => !/^(Pad|Mouse|(Left|Right)Stick)/.test(each)) ??
      bound.find((each) => each === 'Mouse0');
    if (!source) throw new UsageError(`no key is bound to the input ${id}`);
    if (down) this.#sources.set(id, source);
    else this.#sources.delete(id);
    // One key may drive two inputs.
    const isHeld = [...this.#sources.values()].includes(source);
    const { hands } = this.page;
    await (source === 'Mouse0' ? hands.mouse(undefined, isHeld) : hands.key(source, isHeld));
  }

  async #touch(name: string, down: boolean): Promise<void> {
    if (down === this.#touched.has(name)) return;
    this.#touched[down ? 'add' : 'delete'](name);
    await this.page.hands.finger(name, down ? touchControl(name) : undefined);
  }

  async #pushThumb([x, y]: Push): Promise<void> {
    const { hands, driver } = this.page;
    // Touches land on whole pixels, so a full push goes a little further.
    const reach = STICK_PX + (Math.hypot(x, y) > FULL_PUSH ? 4 : 0);
    const right = Math.round(x * reach);
    const down = Math.round(y * reach);
    if (this.#thumb === `${right} ${down}`) return;
    this.#thumb = `${right} ${down}`;
    if (right === 0 && down === 0) return hands.finger('stick', undefined);
    const centre = await locate(driver, touchControl('stick'));
    const { width, height } = hands.size;
    await hands.finger('stick', { x: centre.x + right / width, y: centre.y + down / height });
  }
}
