// Turns a first-person view as a player does: with the captured mouse, or else by dragging.
import type { InputValues } from '../../../kernel/input/input.js';
import type { GamePage } from '../../browser/game-page.js';

/** What `mouseLook` does by default: the angle falls as the pointer goes right or down, and twice as fast in a drag. */
const RADIANS_PER_PIXEL = { captured: -0.003, dragged: -0.006 };
/** One move stays on the smallest page. */
const MAX_PIXELS = 180;
/** A shorter move is too coarse to measure the page's sensitivity by. */
const MIN_MEASURED_PIXELS = 4;
const MEASUREMENTS = 9;

const shortestTurn = (from: number, to: number) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** One angle input, and what is known of how the pointer turns it. */
class Axis {
  /** How far the last moves turned it, against how far the default settings would have. */
  readonly #sensitivities: number[] = [];
  #last: { from: number; expected: number } | undefined;

  /** The median, because a limit or a respawn spoils a measurement now and then. */
  get #sensitivity(): number {
    return this.#sensitivities.toSorted((a, b) => a - b)[this.#sensitivities.length >> 1] ?? 1;
  }

  /** How far to move the pointer. `got` is the angle that the last move led to. */
  pixelsTo(wanted: unknown, got: unknown, radiansPerPixel: number): number {
    if (typeof got !== 'number') return 0;
    const last = this.#last;
    if (last && got !== last.from) this.#sensitivities.unshift(shortestTurn(last.from, got) / last.expected);
    this.#sensitivities.splice(MEASUREMENTS);
    const exact =
      typeof wanted === 'number' ? shortestTurn(got, wanted) / radiansPerPixel / this.#sensitivity : 0;
    const pixels = Math.max(-MAX_PIXELS, Math.min(MAX_PIXELS, Math.round(exact)));
    this.#last =
      Math.abs(pixels) < MIN_MEASURED_PIXELS ? undefined : { from: got, expected: pixels * radiansPerPixel };
    return pixels;
  }
}

export class Looker {
  readonly #yaw = new Axis();
  readonly #pitch = new Axis();

  constructor(readonly page: GamePage) {}

  /** Moves the angle inputs named `yaw` and `pitch` towards what is wanted. One that is left out stays. */
  async turn(wanted: InputValues, got: InputValues): Promise<void> {
    const { page } = this;
    const { yaw, pitch } = page.project.file.game.input;
    if (yaw?.kind !== 'angle') return;
    const isCaptured = await page.call(() => document.pointerLockElement !== null);
    const rate = isCaptured ? RADIANS_PER_PIXEL.captured : RADIANS_PER_PIXEL.dragged;
    const right = this.#yaw.pixelsTo(wanted.yaw, got.yaw, rate);
    const down = pitch?.kind === 'angle' ? this.#pitch.pixelsTo(wanted.pitch, got.pitch, rate) : 0;
    if (right === 0 && down === 0) return;
    await (isCaptured ? page.hands.slideMouse(right, down) : page.hands.swipe(right, down));
  }
}
