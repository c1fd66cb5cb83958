import type { Controller } from './controller.js';

/** Makes a toolkit's fake clock wait for `work`. */
export function held<T>(work: Promise<T>): Promise<T> {
  globalThis.__clock?.hold?.(work.catch(() => {}));
  return work;
}

/** The five hooks. A toolkit looks for them only once, so they are there before the run, and its calls wait in order. */
export class TestHooks {
  #controller: Controller | undefined;
  #failure: { readonly error: unknown } | undefined;
  readonly #waiting: { carryOut(controller: Controller): void; reject(error: unknown): void }[] = [];

  readonly published = {
    seed: (seed: number) => this.#withRun((controller) => held(controller.restart(seed))),
    setState: (state: string) =>
      this.#withRun((controller) => held(controller.enter(state)).then(() => ({ state }))),
    setPausedForScreenshot: (paused = true) => this.#withRun((controller) => controller.freeze(paused)),
    setReducedMotion: (reduced = true) =>
      void document.documentElement.toggleAttribute('data-reduced-motion', reduced),
    hideDebugUi: (hidden = true) =>
      void document.documentElement.toggleAttribute('data-hide-debug-ui', hidden),
  };

  #withRun<T>(work: (controller: Controller) => T): T | Promise<T> {
    if (this.#controller && !this.#controller.run.signal.aborted) return work(this.#controller);
    if (this.#failure) return Promise.reject(this.#failure.error);
    return new Promise((resolve, reject) =>
      this.#waiting.push({ carryOut: (controller) => resolve((async () => work(controller))()), reject }),
    );
  }

  starting(): void {
    this.#failure = undefined;
  }

  started(controller: Controller): void {
    this.#controller = controller;
    for (const { carryOut } of this.#waiting.splice(0)) carryOut(controller);
  }

  failed(error: unknown): void {
    this.#failure = { error };
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}
