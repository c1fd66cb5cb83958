// Keyboard, mouse and gamepads, as named sources with the time of each change.
import type { Source } from './bindings.js';

export interface DeviceListener {
  /** `level` is 0 to 1. `pad` is a gamepad's place among those connected. Returns whether the source is in use. */
  level(source: Source, level: number, timeMs: number, pad?: number): boolean;
  moved(source: Source, amount: number, timeMs: number): void;
  releaseAll(timeMs: number): void;
}

const DEAD_ZONE = 0.15;
const STICK_WAYS = ['Left', 'Right', 'Up', 'Down'];

function within(event: Event, selector: string): boolean {
  const [target] = event.composedPath();
  return target instanceof Element && target.closest(selector) !== null;
}

const TYPING =
  'textarea, select, [contenteditable]:not([contenteditable=false]), input:not([type=button], [type=checkbox], [type=radio], [type=range])';
const WIDGETS = `${TYPING}, input, button, a, label, summary`;

export function listenToDevices(listener: DeviceListener, signal: AbortSignal): void {
  const on = <Type extends keyof WindowEventMap>(type: Type, handle: (event: WindowEventMap[Type]) => void) =>
    addEventListener(type, handle, { signal });
  on('keydown', (event) => {
    // A shortcut is the browser's, and on macOS its key sends no keyup.
    if (within(event, TYPING) || event.metaKey) return;
    if (listener.level(event.code, 1, event.timeStamp) && !event.ctrlKey && !event.altKey)
      event.preventDefault();
  });
  on('keyup', (event) => listener.level(event.code, 0, event.timeStamp));
  // Pointer events report only the first button down. These report each.
  let touching = false;
  on('pointerdown', (event) => {
    touching = event.pointerType === 'touch';
  });
  on(
    'mousedown',
    (event) =>
      touching || within(event, WIDGETS) || listener.level(`Mouse${event.button}`, 1, event.timeStamp),
  );
  on('mouseup', (event) => listener.level(`Mouse${event.button}`, 0, event.timeStamp));
  on(
    'contextmenu',
    (event) =>
      !within(event, WIDGETS) &&
      listener.level('Mouse2', event.buttons & 2 ? 1 : 0, event.timeStamp) &&
      event.preventDefault(),
  );
  on('pointermove', (event) => {
    if (event.pointerType !== 'mouse') return;
    // A frame's moves arrive as one event. Its parts keep their own times.
    const parts = event.getCoalescedEvents?.() ?? [];
    for (const { movementX, movementY, timeStamp } of parts.length > 0 ? parts : [event]) {
      listener.moved('MouseX', movementX, timeStamp);
      listener.moved('MouseY', movementY, timeStamp);
    }
  });
  on('wheel', (event) => listener.moved('Wheel', event.deltaY, event.timeStamp));
  on('blur', (event) => listener.releaseAll(event.timeStamp));
  document.addEventListener(
    'visibilitychange',
    (event) => document.hidden && listener.releaseAll(event.timeStamp),
    { signal },
  );
}

/** Gamepads send no events, so they are read once a frame. Returns how many are connected. */
export function pollGamepads(listener: DeviceListener, timeMs: number): number {
  const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.connected) as Gamepad[];
  pads.forEach(({ buttons, axes }, pad) => {
    for (const [index, { value }] of buttons.entries()) listener.level(`Pad${index}`, value, timeMs, pad);
    for (const [index, stick] of ['LeftStick', 'RightStick'].entries()) {
      const [x = 0, y = 0] = axes.slice(index * 2);
      const length = Math.hypot(x, y);
      const scale = length > DEAD_ZONE ? Math.min(1, (length - DEAD_ZONE) / (1 - DEAD_ZONE)) / length : 0;
      for (const [way, level] of [-x, x, -y, y].entries())
        listener.level(stick + STICK_WAYS[way], Math.max(0, level * scale), timeMs, pad);
    }
  });
  return pads.length;
}
