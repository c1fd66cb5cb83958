export interface Look {
  /** Radians about the y axis. */
  yaw: number;
  /** Radians above the horizon that the camera stands. */
  pitch: number;
}

export interface LookOptions extends Partial<Look> {
  radiansPerPixel?: number;
  minPitch?: number;
  maxPitch?: number;
  /** A click captures the mouse. Default true; otherwise dragging turns. */
  pointerLock?: boolean;
  signal?: AbortSignal;
}

/** Camera angles from the mouse or a dragging finger. They stay on the page, so looking around has no delay. */
export function mouseLook(element: HTMLElement, options: LookOptions = {}): Look {
  const {
    yaw = 0,
    pitch = 0.4,
    radiansPerPixel = 0.003,
    minPitch = -0.2,
    maxPitch = 1.3,
    pointerLock = true,
    signal,
  } = options;
  const look = { yaw, pitch };
  const drags = new Map<number, PointerEvent>();
  const listening = signal ? { signal } : {};
  element.style.touchAction = 'none';
  element.addEventListener(
    'pointerdown',
    (event) => {
      drags.set(event.pointerId, event);
      // A browser refuses for a moment after Escape, and dragging still works then.
      if (pointerLock && event.pointerType === 'mouse') element.requestPointerLock()?.catch(() => {});
    },
    listening,
  );
  const turn = (event: PointerEvent) => {
    const last = drags.get(event.pointerId);
    const locked = document.pointerLockElement === element;
    if (!locked && !last) return;
    const [dx, dy] =
      locked || !last
        ? [event.movementX, event.movementY]
        : [2 * (event.clientX - last.clientX), 2 * (event.clientY - last.clientY)];
    if (last) drags.set(event.pointerId, event);
    look.yaw -= dx * radiansPerPixel;
    look.pitch = Math.max(minPitch, Math.min(maxPitch, look.pitch + dy * radiansPerPixel));
  };
  addEventListener('pointermove', turn, listening);
  for (const type of ['pointerup', 'pointercancel'] as const)
    addEventListener(type, (event) => drags.delete(event.pointerId), listening);
  return look;
}
