import { show } from '../data/errors.js';
import { withExactMath } from './sandbox.js';

type RunLoad = (random: () => number) => unknown;

/**
 * Runs a game's `load`. The sandbox cannot span an `await`, so a bundled game's `Math.random` draws from here.
 * Simulations that share the game's modules take turns, and so each draws its own numbers.
 */
export class Loader {
  #draw: (() => number) | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  readonly random = (): number => (this.#draw ?? Math.random)();

  /** Resolves to the resources. */
  run(draw: () => number, load: RunLoad): Promise<object> {
    const turn = this.#lastTurn.then(() => this.#takeTurn(draw, load));
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  async #takeTurn(draw: () => number, load: RunLoad): Promise<object> {
    const random = () => {
      if (this.#draw === draw) return draw();
      throw new Error(
        "load's random was called after load had ended, and no snapshot holds its stream; use world.random",
      );
    };
    this.#draw = draw;
    try {
      const resources = (await withExactMath(draw, () => load(random))) ?? {};
      if (typeof resources !== 'object')
        throw new Error(`load must return an object, such as { navMesh }, got ${show(resources)}`);
      // Only a wrapper of the game's own is frozen. A library's objects must stay as the library made them.
      return Object.getPrototypeOf(resources) === Object.prototype
        ? Object.freeze({ ...resources })
        : resources;
    } finally {
      this.#draw = undefined;
    }
  }
}
