// Completes the driver's paused clock, and is installed before it. `installStage` is sent to the page as text, so it uses nothing from outside itself.
import type {} from '../../bindings/test-hooks/index.js';

interface StageScript {
  /** Runs frames of this length, each followed by the worker's answer. Only the last is painted, and only if asked. */
  frames(count: number, frameMs: number, paint?: boolean): Promise<void>;
  /** Paints a frame of no length, and returns the largest canvas as a PNG data URL. */
  capture(): Promise<string | undefined>;
  /** Waits for a frame of the browser's own. */
  browserFrame(): Promise<unknown>;
}

declare global {
  var __SAMETICK_STAGE__: StageScript;
}

export function installStage(): void {
  let [nowMs, frameNumber, painting, random] = [0, 0, true, 1];
  const epochMs = Date.UTC(2020, 0, 1);
  Date.now = () => Math.floor(epochMs + nowMs);
  Object.defineProperty(Event.prototype, 'timeStamp', { get: () => nowMs });
  Math.random = () => {
    random = (random * 48271) % 0x7fffffff;
    return random / 0x7fffffff;
  };

  // A software renderer needs far longer to fill a frame than the page needs to describe it. So what the next frame
  // would paint over is left out. A target that is not drawn in every frame, such as a baked environment, is always filled.
  const streaks = new WeakMap<object, { first: number; last: number }>();
  function spare(
    prototype: object | undefined,
    choose: string,
    chosen: (...args: never[]) => object | null | undefined,
    draws: string[],
  ): void {
    const methods = (prototype ?? {}) as Record<string, (this: object, ...args: never[]) => unknown>;
    const targets = new WeakMap<object, object | null>();
    const nativeChoose = methods[choose];
    methods[choose] = function (...args) {
      const target = chosen(...args);
      if (target !== undefined) targets.set(this, target);
      nativeChoose?.apply(this, args);
    };
    for (const name of draws) {
      const draw = methods[name];
      methods[name] = function (...args) {
        const target = targets.get(this) ?? this;
        const known = streaks.get(target);
        const streak = known && known.last >= frameNumber - 1 ? known : { first: frameNumber, last: 0 };
        streak.last = frameNumber;
        streaks.set(target, streak);
        if (painting || frameNumber - streak.first < 2) draw?.apply(this, args);
      };
    }
  }
  const drawTarget = (use: number, framebuffer: object | null) =>
    use === WebGL2RenderingContext.READ_FRAMEBUFFER ? undefined : framebuffer;
  const glDraws = [
    'drawArrays',
    'drawElements',
    'drawArraysInstanced',
    'drawElementsInstanced',
    'clear',
    'blitFramebuffer',
  ];
  spare(WebGL2RenderingContext.prototype, 'bindFramebuffer', drawTarget, glDraws);
  spare(
    Reflect.get(globalThis, 'GPURenderPassEncoder')?.prototype,
    'setPipeline',
    (pipeline: object) => pipeline,
    ['draw', 'drawIndexed'],
  );

  const nativeRequest = requestAnimationFrame.bind(window);
  const stage: StageScript = {
    browserFrame: () => new Promise(nativeRequest),
    async frames(count, frameMs, paint = false) {
      for (let left = count; left > 0; left--) {
        nowMs += frameMs;
        frameNumber++;
        // However many frames the load took, each moment draws the same numbers.
        if (frameMs > 0) random = (Math.imul(Math.round(nowMs), 0x9e3779b1) >>> 2) + 1;
        painting = paint && left === 1;
        const ran = __SAMETICK_DRIVER__.runFrames([nowMs]);
        painting = true;
        await ran;
        await globalThis.__SAMETICK__?.settled();
      }
    },
    async capture() {
      let picture: string | undefined;
      // A canvas keeps its pixels only within the task that drew them. This runs after the page's own callback.
      requestAnimationFrame(() => {
        const [canvas] = [...document.querySelectorAll('canvas')].sort(
          (a, b) => b.width * b.height - a.width * a.height,
        );
        if (!canvas?.width || !canvas.height) return;
        const copy = Object.assign(document.createElement('canvas'), {
          width: canvas.width,
          height: canvas.height,
        });
        copy.getContext('2d')?.drawImage(canvas, 0, 0);
        picture = copy.toDataURL();
      });
      await stage.frames(1, 0, true);
      return picture;
    },
  };
  globalThis.__SAMETICK_STAGE__ = stage;
}
