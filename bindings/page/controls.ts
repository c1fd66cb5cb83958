import { UsageError } from '../../kernel/data/errors.js';
import { requirePlayer } from '../../kernel/input/actions.js';
import {
  countValues,
  InputCodec,
  type InputOf,
  type InputSchema,
  type InputValue,
  type InputValues,
  indexOfValue,
  isSelector,
  valueAt,
} from '../../kernel/input/input.js';
import {
  type Binding,
  type Bindings,
  checkBindings,
  defaultBindings,
  indexOfKey,
  PAD_SOURCE,
  type Source,
  sourcesOf,
} from './bindings.js';
import { type DeviceListener, listenToDevices, pollGamepads } from './devices.js';
import type { TimedChange } from './playback.js';

interface LocalPlayer {
  bindings: Bindings;
  /** What the page or a touch control holds. */
  readonly held: Map<string, InputValue>;
  readonly turns: Map<string, number>;
  /** The last value sent, as text. */
  readonly sent: Map<string, string>;
}

/** Turns devices into the game's inputs. */
export class Controls<Schema extends InputSchema = InputSchema> {
  readonly #polled = new Set<(timeMs: number, elapsedMs: number) => void>();
  #muted = false;
  readonly #codec: InputCodec;
  readonly #neutral: InputValues;
  readonly #players: LocalPlayer[] = [];
  /** By source. A gamepad's keys end in its number, as in `Pad0 1`. */
  readonly #levels = new Map<string, number>();
  readonly #listener: DeviceListener;
  #capture?: (source: Source) => void;
  #frameMs = 0;
  #pads = 0;

  /** @internal */
  constructor(
    private readonly schema: InputSchema,
    chosen: readonly Bindings[] | false,
    private readonly emit: (change: TimedChange) => void,
    signal: AbortSignal,
  ) {
    this.#codec = new InputCodec(schema);
    this.#neutral = this.#codec.unpack(this.#codec.neutral);
    this.#listener = {
      level: (source, level, timeMs, pad) => this.#setLevel(source, level, timeMs, pad),
      moved: (source, amount, timeMs) => this.#move(source, amount, timeMs),
      release: (timeMs, kept) => this.#release(timeMs, (key) => !kept?.test(key)),
      isInPlay: (prefix) =>
        [...this.#levels].some(([key, level]) => level > 0 && key.startsWith(prefix) && this.#isBound(key)),
    };
    if (!chosen) return;
    for (const [player, bindings] of chosen.entries())
      this.rebind({ ...defaultBindings(schema, player), ...bindings } as never, player);
    listenToDevices(this.#listener, signal);
  }

  #player(player: number): LocalPlayer {
    this.#players[requirePlayer(player)] ??= {
      bindings: {},
      held: new Map(),
      turns: new Map(),
      sent: new Map(),
    };
    return this.#players[player] as LocalPlayer;
  }

  get muted(): boolean {
    return this.#muted;
  }

  /** While true, as under a menu, the game gets neutral input. */
  set muted(muted: boolean) {
    this.#muted = muted;
    this.#refresh(this.#frameMs);
  }

  /** Plain JSON, to show or to store. */
  bindings(player = 0): Bindings {
    return this.#player(player).bindings;
  }

  /** Replaces the bindings of the inputs named. */
  rebind(bindings: { readonly [Name in keyof Schema]?: Binding }, player = 0): void {
    checkBindings(this.schema, bindings);
    this.#player(player).bindings = { ...this.bindings(player), ...bindings };
    this.#refresh(this.#frameMs);
  }

  /** Resolves to the next key or button pressed, which the game does not get. For a rebinding screen. */
  nextSource(): Promise<Source> {
    return new Promise((resolve) => {
      this.#capture = resolve;
    });
  }

  /** Holds values until they are set again, on top of the devices; a delta counts once. Pass an event's `timeStamp` if there is one. */
  set(values: Partial<InputOf<Schema>>, player = 0, timeMs = this.#frameMs): void {
    this.#codec.pack(values);
    for (const [name, value] of Object.entries(values as InputValues)) {
      if (this.schema[name]?.kind !== 'delta') this.#player(player).held.set(name, value);
      else if (!this.#muted) this.emit({ timeMs, player, set: { [name]: value } });
    }
    this.#refresh(timeMs);
  }

  /** Steps an integer or a choice to its next value, and from its last to its first. */
  next(name: keyof Schema & string, player = 0, timeMs = this.#frameMs): void {
    if (!this.#muted) this.#step(name, 1, player);
    this.#refresh(timeMs);
  }

  /** Makes a stick relative to a camera that is turned `yaw` radians about the y axis. Call it whenever the camera turns. */
  turn(stick: keyof Schema & string, yaw: number, player = 0, timeMs = this.#frameMs): void {
    if (this.#codec.field(stick).kind !== 'stick' || !Number.isFinite(yaw))
      throw new UsageError('turn needs the name of a stick and a finite angle');
    this.#player(player).turns.set(stick, yaw);
    this.#refresh(timeMs);
  }

  /** How far a source is pressed, 0 to 1. For what stays on the page, such as a camera on the right stick. */
  level(source: Source, player = 0): number {
    return this.#levels.get(PAD_SOURCE.test(source) ? `${source} ${player}` : source) ?? 0;
  }

  /** Calls `listener` in each frame until `signal` aborts, once gamepads have been read, paused or not. */
  onPoll(listener: (timeMs: number, elapsedMs: number) => void, signal: AbortSignal): void {
    if (!signal.aborted) this.#polled.add(listener);
    signal.addEventListener('abort', () => this.#polled.delete(listener));
  }

  /** @internal */
  poll(timeMs: number): void {
    const elapsedMs = Math.max(0, timeMs - this.#frameMs);
    this.#frameMs = timeMs;
    const pads = pollGamepads(this.#listener, timeMs);
    if (pads < this.#pads)
      this.#release(timeMs, (key) => PAD_SOURCE.test(key) && Number(key.split(' ')[1]) >= pads);
    this.#pads = pads;
    for (const listener of this.#polled) listener(timeMs, elapsedMs);
  }

  #release(timeMs: number, which: (key: string) => boolean): void {
    for (const key of this.#levels.keys()) if (which(key)) this.#levels.delete(key);
    this.#refresh(timeMs);
  }

  #setLevel(source: Source, level: number, timeMs: number, pad?: number): boolean {
    const key = pad === undefined ? source : `${source} ${pad}`;
    const before = this.#levels.get(key) ?? 0;
    const pressed = level > 0.5 && before <= 0.5;
    if (this.#capture && pressed) {
      this.#capture(source);
      this.#capture = undefined;
      return true;
    }
    if (level !== before) {
      this.#levels.set(key, level);
      if (pressed && !this.#muted) this.#select(source, pad);
      this.#refresh(timeMs);
    }
    return pad === undefined && this.#isBound(source);
  }

  /** Whether the game would get this source now. */
  #isBound(source: Source): boolean {
    return (
      !this.#muted &&
      this.#players.some(({ bindings }) =>
        Object.values(bindings).some((binding) => sourcesOf(binding).includes(source)),
      )
    );
  }

  /** Changes each integer and choice that this press is bound to. */
  #select(source: Source, pad: number | undefined): void {
    this.#players.forEach(({ bindings, held }, player) => {
      if (pad !== undefined && pad !== player) return;
      for (const [name, binding] of Object.entries(bindings)) {
        const field = this.schema[name];
        if (!isSelector(field)) continue;
        const [key] = Object.entries(binding).find(([, sources]) => sources.includes(source)) ?? [];
        if (key === undefined) continue;
        const named = indexOfKey(field, key);
        if (named >= 0) held.set(name, valueAt(field, named));
        else this.#step(name, key === 'next' ? 1 : -1, player);
      }
    });
  }

  #step(name: string, by: 1 | -1, player: number): void {
    const field = this.schema[name];
    if (!isSelector(field)) throw new UsageError(`${name} is not an integer or a choice`);
    const { held } = this.#player(player);
    const count = countValues(field);
    const index = indexOfValue(field, held.get(name) ?? this.#neutral[name]);
    held.set(name, valueAt(field, (index + by + count) % count));
  }

  #move(source: Source, amount: number, timeMs: number): void {
    if (amount === 0 || this.#muted) return;
    this.#players.forEach(({ bindings }, player) => {
      for (const [name, binding] of Object.entries(bindings))
        if (this.schema[name]?.kind === 'delta' && sourcesOf(binding).includes(source))
          this.emit({ timeMs, player, set: { [name]: amount } });
    });
  }

  #valueOf(name: string, { bindings, held, turns }: LocalPlayer, player: number): InputValue | undefined {
    const kind = this.schema[name]?.kind;
    const own = this.#muted ? undefined : held.get(name);
    const strongest = (sources: readonly Source[] = []) =>
      this.#muted ? 0 : Math.max(0, ...sources.map((source) => this.level(source, player)));
    const ways = (bindings[name] ?? {}) as Record<string, readonly Source[] | undefined>;
    if (kind === 'delta') return undefined;
    if (kind === 'angle' || isSelector(this.schema[name])) return own;
    if (kind === 'button') return own === true || strongest(bindings[name] as Source[] | undefined) > 0.5;
    if (kind === 'axis') return ((own as number) ?? 0) + strongest(ways.plus) - strongest(ways.minus);
    const [ownX = 0, ownY = 0] = (own ?? []) as readonly number[];
    const x = ownX + strongest(ways.right) - strongest(ways.left);
    const y = ownY + strongest(ways.down) - strongest(ways.up);
    const yaw = turns.get(name) ?? 0;
    const length = Math.max(1, Math.hypot(x, y));
    return [
      (x * Math.cos(yaw) + y * Math.sin(yaw)) / length,
      (y * Math.cos(yaw) - x * Math.sin(yaw)) / length,
    ];
  }

  /** Sends each input whose value has changed. */
  #refresh(timeMs: number): void {
    this.#players.forEach((local, player) => {
      for (const name in this.schema) {
        const value = this.#valueOf(name, local, player);
        const text = String(value);
        if (value === undefined || text === (local.sent.get(name) ?? String(this.#neutral[name]))) continue;
        local.sent.set(name, text);
        this.emit({ timeMs, player, set: { [name]: value } });
      }
    });
  }
}
