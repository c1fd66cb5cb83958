// Completes the driver's paused clock. `installStage` is sent to the page as text, so it uses nothing from outside itself.
import type {} from '../../bindings/conventions/index.js';

export interface StageScript {
  /** Runs frames of this length, each followed by the worker's answer. Only the last is painted, and only if asked. */
  frames(count: number, frameMs: number, paint?: boolean): Promise<void>;
  /** Paints a frame of no length, and returns the largest canvas as a PNG data URL. */
  capture(): Promise<string | undefined>;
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
  const gl = WebGL2RenderingContext.prototype as unknown as Record<string, (...args: unknown[]) => unknown>;
  const targets = new WeakMap<object, object | null>();
  const streaks = new WeakMap<object, { first: number; last: number }>();
  const bind = WebGL2RenderingContext.prototype.bindFramebuffer;
  WebGL2RenderingContext.prototype.bindFramebuffer = function (target, framebuffer) {
    if (target !== this.READ_FRAMEBUFFER) targets.set(this, framebuffer);
    bind.call(this, target, framebuffer);
  };
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'clear', 'blitFramebuffer']) {
    const draw = gl[name];
    gl[name] = function (this: object, ...args) {
      const target = targets.get(this) ?? this;
      const known = streaks.get(target);
      const streak = known && known.last >= frameNumber - 1 ? known : { first: frameNumber, last: 0 };
      streak.last = frameNumber;
      streaks.set(target, streak);
      if (painting || frameNumber - streak.first < 2) draw?.apply(this, args);
    };
  }

  const stage: StageScript = {
    async frames(count, frameMs, paint = false) {
      for (let left = count; left > 0; left--) {
        nowMs += frameMs;
        frameNumber++;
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
        const [canvas] = [...document.querySelectorAll('canvas')].sort((a, b) => b.width * b.height - a.width * a.height);
        if (!canvas?.width || !canvas.height) return;
        const copy = Object.assign(document.createElement('canvas'), { width: canvas.width, height: canvas.height });
        copy.getContext('2d')?.drawImage(canvas, 0, 0);
        picture = copy.toDataURL();
      });
      await stage.frames(1, 0, true);
      return picture;
    },
  };
  globalThis.__SAMETICK_STAGE__ = stage;
}
