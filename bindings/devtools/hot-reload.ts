// Keeps a run across the reload that follows an edit: its tape waits in the tab, and is replayed under the new code.
import { dequal } from 'dequal';
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import type { Tree } from '../../kernel/data/data.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { type InputValues, isSelector } from '../../kernel/input/input.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { TimelineStart } from '../../kernel/timeline/start.js';
import type { Parts } from '../../kernel/world/world.js';
import { RunError } from '../page/failure.js';
import type { Run } from '../page/run.js';
import type { StartOptions } from '../page/start.js';
import { type Fitted, fitTape, restoreUnfit } from './fit-tape.js';
import type { Tuning } from './tuning.js';

/** An edit may have left the worker in an endless loop, and the edit that fixes it must still reload the page. */
const PATIENCE_MS = 4000;

const ASKED_KEYS = ['seed', 'players', 'params'] as const;
type Asked = Pick<TimelineStart, (typeof ASKED_KEYS)[number]>;

interface KeptRun {
  readonly tape: Tape;
  readonly defaults: Readonly<Tree>;
  readonly tick: number;
  readonly paused: boolean;
  readonly speed: number;
  /** See `ownStart`. */
  readonly own?: TimelineStart;
  /** What `start` was given when this run began. */
  readonly asked?: Asked;
}

interface Stored {
  readonly kept?: KeptRun;
  readonly note?: string;
}

/** An integer or a choice stays as it was picked. The new page's controls would set it back to neutral. */
function pickAgain(run: Run, { inputs = [] }: Tape): void {
  const picks = new Map<number, InputValues>();
  for (const entry of inputs) {
    if (!('set' in entry)) continue;
    const { player = 0, set } = entry;
    for (const [name, value] of Object.entries(set))
      if (isSelector(run.game.input[name])) picks.set(player, { ...picks.get(player), [name]: value });
  }
  for (const [player, values] of picks) run.input.set(values, player);
}

export class HotReload {
  /** How the page's own run began, while a dropped tape has taken its place. */
  #own: TimelineStart | undefined;
  /** What `start` is given now, and what it was given when the run began. */
  #asked: Asked = {};
  #askedFirst: Asked | undefined;
  readonly #key: string;
  readonly #note: string | undefined;
  #leaving = false;
  /** The run from before the reload, until it has been replayed. */
  #waiting: KeptRun | undefined;
  /** The run that the latest `start` replayed. It is kept again if the worker cannot hand over a newer one. */
  #given: KeptRun | undefined;
  #fitted: Fitted | undefined;
  /** The fitted tape, as the new run writes it. */
  #replayed: Tape | undefined;
  /** Where a throw stopped the run, and what it was doing. */
  #stopped: { readonly at: number; readonly tick: number; readonly paused: boolean } | undefined;

  constructor(
    project: string,
    readonly game: GameDescription | undefined,
  ) {
    this.#key = `sametick run ${project} ${location.pathname}`;
    const stored = sessionStorage.getItem(this.#key);
    const { kept, note }: Stored = stored ? JSON.parse(strFromU8(inflateSync(strToU8(stored, true)))) : {};
    this.#waiting = kept;
    this.#note = note;
    this.#own = kept?.own;
    this.#askedFirst = kept?.asked;
  }

  configure(options: StartOptions<Parts>): StartOptions<Parts> {
    const { seed, players, params } = options;
    // As it will be once it has been stored.
    this.#asked = JSON.parse(JSON.stringify({ seed, players, params }));
    if (!this.#waiting) this.#askedFirst = this.#asked;
    this.#given = this.#waiting;
    if (!this.#waiting || !this.game) return options;
    const { from: _, ...rest } = options;
    this.#fitted = fitTape(this.#waiting.tape, this.#waiting.defaults, this.game);
    return { ...rest, tape: this.#fitted.tape, paused: true };
  }

  /**
   * The options of `start` that have changed since the run began. The run keeps the old ones: the change may be no
   * edit, as with a random seed, and the inputs were played for them.
   */
  get #changedKeys() {
    return ASKED_KEYS.filter((key) => !dequal(this.#asked[key], this.#askedFirst?.[key]));
  }

  /** Starts again with an empty tape, as the page's own run began but for what `start` is given now. */
  async newRun(run: Run): Promise<void> {
    const changes = Object.fromEntries(this.#changedKeys.map((key) => [key, this.#asked[key]]));
    const start = { saved: undefined, ...(await this.ownStart(run)), ...changes };
    await run.restart({ ...start, params: { ...run.game.params, ...start.params } } as never);
    this.#askedFirst = this.#asked;
    this.forget();
  }

  /** How the page's own run began, even while a dropped tape has taken its place. Default params are left out, because an edit may change them. */
  async ownStart(run: Run): Promise<TimelineStart> {
    if (this.#own) return this.#own;
    const { seed = 1, players = 1, params = {}, saved } = await run.script();
    const chosen = Object.entries(params).filter(([name, value]) => !dequal(value, run.game.params[name]));
    return { seed, players, params: Object.fromEntries(chosen), saved };
  }

  /** Replays up to the old tick, and says what happened. */
  async resume(run: Run, onError: (error: unknown) => void): Promise<{ note?: string; failed?: boolean }> {
    const kept = this.#given;
    const fitted = this.#fitted;
    if (!kept || !fitted) return { note: this.#note };
    const { tick, paused, speed } = kept;
    const seeking = run.seek(tick).catch((error: unknown) => error);
    const [error, replayed] = await Promise.all([seeking, run.script()]);
    this.#replayed = replayed;
    Object.assign(run, { speed, stopAt: Infinity });
    pickAgain(run, replayed);
    let note = `Replayed ${tick} ticks under the new code.`;
    if (error) {
      onError(error);
      const at = (error instanceof RunError && error.tick) || 0;
      await run.seek(at);
      this.#stopped = { at, tick, paused };
      note = `The new code throws at tick ${at}. The tape is kept: fix the code to return to tick ${tick}.`;
    } else if (!paused) run.resume();
    this.#waiting = undefined;
    if (fitted.newDefaults.length > 0)
      note += ` The new default of ${fitted.newDefaults.join(', ')} holds from the start.`;
    if (fitted.leftOut.length > 0)
      note += ` The game no longer takes ${fitted.leftOut.join(', ')}: left out until an edit brings it back.`;
    if (this.#changedKeys.length > 0)
      note += ` The run keeps its ${this.#changedKeys.join(' and ')}: press New run for what start is given now.`;
    return { note, failed: Boolean(error) };
  }

  /** A throw paused the run, so a fix should set it going again. */
  threw({ latest: { tick } }: Run): void {
    if (this.#stopped?.at !== tick) this.#stopped = { at: tick, tick, paused: false };
  }

  /** Removes the stored run, so that a reload by hand starts a new one. */
  unstore(): void {
    if (!this.#leaving) sessionStorage.removeItem(this.#key);
  }

  /** The user has left the run for a new one or, with `own`, for a dropped tape. */
  forget(own?: TimelineStart): void {
    this.#own = own;
    this.#waiting = this.#given = this.#fitted = this.#stopped = undefined;
  }

  /** Call it just before a reload. `save` takes a tape that the tab has no room for. */
  async keep(tuning: Tuning | undefined, save: (tape: Tape) => Promise<string>): Promise<void> {
    this.#leaving = true;
    const kept =
      this.#waiting ??
      (tuning && !tuning.run.signal.aborted ? ((await this.#capture(tuning)) ?? this.#given) : undefined);
    if (!kept) return;
    try {
      this.#store({ kept });
    } catch {
      this.#store({
        note: `The run was too long to keep in the tab. Its tape is ${await save(kept.tape)}: drop that here to play it.`,
      });
    }
  }

  #store(stored: Stored): void {
    sessionStorage.setItem(
      this.#key,
      strFromU8(deflateSync(strToU8(JSON.stringify(stored)), { level: 3 }), true),
    );
  }

  /** Undefined if the worker is stuck or has died. */
  async #capture(tuning: Tuning): Promise<KeptRun | undefined> {
    const { run } = tuning;
    const pausedAt = run.paused ? run.latest.tick : undefined;
    const script = await Promise.race([
      tuning
        .commit()
        .catch(() => {})
        .then(() => run.script())
        .catch(() => {}),
      new Promise<void>((resolve) => setTimeout(resolve, PATIENCE_MS)),
    ]);
    if (!script) return undefined;
    const fitted = this.#fitted;
    const replayed = this.#replayed;
    const present = { tick: Math.min(pausedAt ?? run.latest.tick, script.ticks), paused: run.paused };
    const { tick, paused } = this.#stopped && this.#stopped.at === pausedAt ? this.#stopped : present;
    const tape = fitted && replayed ? restoreUnfit(script, replayed, fitted.unfit) : script;
    return {
      tape,
      tick,
      paused,
      speed: run.speed,
      defaults: run.game.params,
      own: this.#own,
      asked: this.#askedFirst,
    };
  }
}
