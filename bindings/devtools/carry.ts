// Carries a run across the reload that follows an edit: its tape is kept in the tab, and replayed under the new code.
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import type { Tree } from '../../kernel/data.js';
import type { GameDescription } from '../../kernel/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { Parts } from '../../kernel/world.js';
import { RunError } from '../page/failure.js';
import type { Run } from '../page/run.js';
import type { StartOptions } from '../page/start.js';
import { type Fitted, fitTape, restoreUnfit } from './fit-tape.js';

/** An edit may have left the worker in an endless loop, and the edit that mends it must still reload the page. */
const PATIENCE_MS = 4000;

interface Carried {
  readonly tape: Tape;
  readonly defaults: Readonly<Tree>;
  readonly tick: number;
  readonly paused: boolean;
  readonly speed: number;
}

export class Carry {
  readonly #key: string;
  /** Until a run has replayed it. */
  #waiting: Carried | undefined;
  /** What the latest start was given. */
  #given: Carried | undefined;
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
    if (stored) this.#waiting = JSON.parse(strFromU8(inflateSync(strToU8(stored, true))));
  }

  configure(options: StartOptions<Parts>): StartOptions<Parts> {
    this.#given = this.#waiting;
    if (!this.#waiting || !this.game) return options;
    const { from: _, ...rest } = options;
    this.#fitted = fitTape(this.#waiting.tape, this.#waiting.defaults, this.game);
    return { ...rest, tape: this.#fitted.tape, paused: true };
  }

  /** Replays up to the old tick, and says what happened. */
  async resume(run: Run, onError: (error: unknown) => void): Promise<string | undefined> {
    const [carried, fitted] = [this.#given, this.#fitted];
    if (!carried || !fitted) return undefined;
    const { tick, paused, speed } = carried;
    const seeking = run.seek(tick).catch((error: unknown) => error);
    const [error, replayed] = await Promise.all([seeking, run.script()]);
    this.#replayed = replayed;
    this.#waiting = undefined;
    Object.assign(run, { speed, stopAt: Infinity });
    const notes = [
      fitted.newDefaults.length > 0 && `The new default of ${fitted.newDefaults.join(', ')} holds from the start.`,
      fitted.leftOut.length > 0 && `The game no longer takes ${fitted.leftOut.join(', ')}: left out until an edit brings it back.`,
    ].filter(Boolean);
    if (error === undefined) {
      // From here, a reload by hand starts afresh.
      sessionStorage.removeItem(this.#key);
      if (!paused) run.resume();
      return [`Replayed ${tick} ticks under the new code.`, ...notes].join(' ');
    }
    onError(error);
    const at = (error instanceof RunError && error.tick) || 0;
    await run.seek(at);
    this.#stopped = { at, tick, paused };
    return [`The new code throws at tick ${at}. The tape is kept: mend the code to return to tick ${tick}.`, ...notes].join(' ');
  }

  /** A throw paused the run, so a mend should set it going again. */
  threw({ latest: { tick } }: Run): void {
    if (this.#stopped?.at !== tick) this.#stopped = { at: tick, tick, paused: false };
  }

  forget(): void {
    this.#waiting = this.#fitted = this.#stopped = undefined;
    sessionStorage.removeItem(this.#key);
  }

  /** Call it just before a reload. While a tape is still waiting to be replayed, that one stays. */
  async keep(run: Run): Promise<void> {
    if (this.#waiting || run.signal.aborted) return;
    const script = await Promise.race([run.script(), new Promise<void>((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    if (!script) return;
    const [fitted, replayed] = [this.#fitted, this.#replayed];
    const present = { tick: Math.min(run.latest.tick, script.ticks), paused: run.paused };
    const { tick, paused } = run.paused && this.#stopped?.at === run.latest.tick ? this.#stopped : present;
    const tape = fitted && replayed ? restoreUnfit(script, replayed, fitted.unfit) : script;
    const carried: Carried = { tape, tick, paused, speed: run.speed, defaults: run.game.params };
    sessionStorage.setItem(this.#key, strFromU8(deflateSync(strToU8(JSON.stringify(carried)), { level: 3 }), true));
  }
}
