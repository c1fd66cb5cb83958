export interface PaintState {
  frame: number;
  isWanted: boolean;
}

/**
 * A software renderer needs far longer to fill a frame than the page needs to describe it, so draws that the
 * next frame would paint over are skipped. A target that is not drawn in every frame, such as a baked
 * environment, is always filled. This is sent to the page as text.
 */
export function skipOverdraw(paint: PaintState): void {
  type Methods = Record<string, (this: object, ...args: never[]) => unknown>;
  const streaks = new WeakMap<object, { first: number; last: number }>();

  /** `targetOf` reads the arguments of the method `bind`. Undefined keeps the target. */
  function patch(
    methods: Methods | undefined,
    bind: string,
    targetOf: (...args: never[]) => object | null | undefined,
    draws: string[],
  ): void {
    if (!methods) return;
    const targets = new WeakMap<object, object | null>();
    const nativeBind = methods[bind];
    methods[bind] = function (...args) {
      const target = targetOf(...args);
      if (target !== undefined) targets.set(this, target);
      nativeBind?.apply(this, args);
    };
    for (const name of draws) {
      const draw = methods[name];
      methods[name] = function (...args) {
        const target = targets.get(this) ?? this;
        const known = streaks.get(target);
        const streak = known && known.last >= paint.frame - 1 ? known : { first: paint.frame, last: 0 };
        streak.last = paint.frame;
        streaks.set(target, streak);
        if (paint.isWanted || paint.frame - streak.first < 2) draw?.apply(this, args);
      };
    }
  }

  const methodsOf = (name: string) => Reflect.get(globalThis, name)?.prototype;
  patch(
    methodsOf('WebGL2RenderingContext'),
    'bindFramebuffer',
    (use: number, target: object | null) =>
      use === WebGL2RenderingContext.READ_FRAMEBUFFER ? undefined : target,
    [
      'drawArrays',
      'drawElements',
      'drawArraysInstanced',
      'drawElementsInstanced',
      'clear',
      'blitFramebuffer',
    ],
  );
  patch(methodsOf('GPURenderPassEncoder'), 'setPipeline', (pipeline: object) => pipeline, [
    'draw',
    'drawIndexed',
  ]);
}
