// three.js announces each renderer to `__THREE_DEVTOOLS__`, so tools find the scene with no help from the game.
import type { Camera, Object3D, Scene, WebGLRenderer } from 'three';

/** A `WebGLRenderer` or a `WebGPURenderer`: tools use what the two share. */
export type Renderer = WebGLRenderer;

export interface ThreeWatch {
  renderer?: Renderer;
  /** Of the last frame's passes, the one that drew the most. */
  scene?: Scene;
  camera?: Camera;
  /** Over all passes of the last frame, shadows included. */
  calls: number;
  triangles: number;
  /** Told of every draw call. */
  onDraw?: (object: Object3D | undefined, triangles: number) => void;
}

declare global {
  var __THREE_DEVTOOLS__: EventTarget | undefined;
}

let watch: ThreeWatch | undefined;

function follow(renderer: Renderer, seen: ThreeWatch): void {
  const { render, renderBufferDirect, info } = renderer;
  const update = info.update as (...args: unknown[]) => void;
  let drawing: Object3D | undefined;
  let frame: { calls: number; triangles: number; busiest: number } | undefined;
  /** Calls made by the pass under way, without those of the passes inside it. */
  let ownCalls = 0;

  renderer.render = (scene, camera) => {
    if (!frame) {
      frame = { calls: 0, triangles: 0, busiest: -1 };
      // A frame's passes all run in one callback.
      queueMicrotask(() => {
        Object.assign(seen, { calls: frame?.calls, triangles: frame?.triangles });
        frame = undefined;
      });
    }
    const outerCalls = ownCalls;
    ownCalls = 0;
    const result = render.call(renderer, scene, camera);
    // A WebGPU renderer draws shadows as passes of the same scene, with a material of their own.
    if ((scene as Scene).isScene && !(scene as Scene).overrideMaterial && ownCalls > frame.busiest) {
      frame.busiest = ownCalls;
      Object.assign(seen, { renderer, scene, camera });
    }
    ownCalls = outerCalls;
    return result;
  };
  if (renderBufferDirect)
    renderer.renderBufferDirect = (...args) => {
      drawing = args[4];
      renderBufferDirect.apply(renderer, args);
    };
  info.update = (...args: unknown[]) => {
    const before = info.render.triangles;
    update.apply(info, args);
    const triangles = info.render.triangles - before;
    ownCalls++;
    if (frame) {
      frame.calls++;
      frame.triangles += triangles;
    }
    seen.onDraw?.(drawing ?? (args[0] as Object3D), triangles);
  };
  seen.renderer ??= renderer;
}

/** A live view of what three.js draws. Call it before the page makes its renderer. */
export function watchThree(): ThreeWatch {
  if (watch) return watch;
  const seen: ThreeWatch = { calls: 0, triangles: 0 };
  watch = seen;
  globalThis.__THREE_DEVTOOLS__ ??= new EventTarget();
  globalThis.__THREE_DEVTOOLS__.addEventListener('observe', (event) => {
    const { detail } = event as CustomEvent;
    if (detail?.isWebGLRenderer || detail?.isWebGPURenderer) follow(detail, seen);
  });
  return seen;
}
