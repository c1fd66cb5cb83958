// Keyboard, mouse and gamepads, as named sources with the time of each change.
import { PAD_SOURCE, type Source } from './bindings.js';

export interface DeviceListener {
  /** `level` is 0 to 1. `pad` is a gamepad's place among those connected. Returns whether the source is in use. */
  level(source: Source, level: number, timeMs: number, pad?: number): boolean;
  moved(source: Source, amount: number, timeMs: number): void;
  /** Lets go of every source, or of all but those that match `kept`. */
  release(timeMs: number, kept?: RegExp): void;
  /** Whether a source whose name starts like this is down, and bound to an input. */
  isInPlay(prefix: string): boolean;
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

/** With Ctrl, Alt or Cmd a key is the browser's, unless the game has bound the one that is held. */
function isShortcut({ code, ctrlKey, altKey, metaKey }: KeyboardEvent, listener: DeviceListener): boolean {
  const modifiers = Object.entries({ Control: ctrlKey, Alt: altKey, Meta: metaKey });
  return modifiers.some(([name, down]) => down && !code.startsWith(name) && !listener.isInPlay(name));
}

export function listenToDevices(listener: DeviceListener, signal: AbortSignal): void {
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    handle: (event: WindowEventMap[Type]) => void,
    capture = false,
  ) => addEventListener(type, handle, { signal, capture });
  // A shortcut's key goes on repeating if the modifier comes up first.
  let shortcut: string | undefined;
  on('keydown', (event) => {
    const { code } = event;
    shortcut = isShortcut(event, listener) || (event.repeat && code === shortcut) ? code : undefined;
    if (!shortcut && !within(event, TYPING) && listener.level(code, 1, event.timeStamp))
      event.preventDefault();
  });
  // Releases are captured, so that no element can keep one from the game.
  on(
    'keyup',
    ({ code, timeStamp }) => {
      listener.level(code, 0, timeStamp);
      // Under Cmd, macOS reports the release of modifiers only.
      if (code.startsWith('Meta')) listener.release(timeStamp, /^(Pad|Mouse|Shift|Control|Alt)|Stick/);
    },
    true,
  );
  // The browser's own menu, or its drag, swallows releases. Whether one began is known once every handler has run.
  for (const type of ['contextmenu', 'dragstart'] as const)
    on(
      type,
      (event) => setTimeout(() => event.defaultPrevented || listener.release(event.timeStamp, PAD_SOURCE)),
      true,
    );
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
  on('mouseup', (event) => listener.level(`Mouse${event.button}`, 0, event.timeStamp), true);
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
  on('blur', (event) => listener.release(event.timeStamp));
  document.addEventListener(
    'visibilitychange',
    (event) => document.hidden && listener.release(event.timeStamp),
    { signal },
  );
}

/** Only the standard layout says which axis is a stick. A pedal at rest would look like one pushed all the way. */
function standardPads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad?.connected && pad.mapping === 'standard') as Gamepad[];
  } catch {
    // The host's permissions policy forbids gamepads, or the page is not secure.
    return [];
  }
}

/** Gamepads send no events, so they are read once a frame. Returns how many are connected. */
export function pollGamepads(listener: DeviceListener, timeMs: number): number {
  const pads = standardPads();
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
