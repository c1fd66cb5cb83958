// The pause menu: the goal, the controls and mute. Escape, P, a gamepad's Start or the corner button opens it.
import { isPlainPress, type KitRun, onPad } from './buttons.js';
import { type Action, add, addButton, createLayer, keepFocus } from './dom.js';
import { isMuted, onMute, setMuted } from './sound.js';
import { type Standings, standingsTable } from './standings.js';

/** One thing that a player can do, and how on each device. */
export interface Control {
  does: string;
  keys?: string;
  pad?: string;
  touch?: string;
}

export interface MenuOptions {
  goal: string;
  controls: readonly Control[];
  /** More buttons, such as Restart. The menu closes before `press` is called. `when` says if one is offered. */
  actions?: readonly (Action & { when?(): boolean })[];
  /** From `mouseLook`. If the mouse was captured before the menu, it is captured again after it. */
  look?: { capture(): void };
  standings?(): Standings;
  onToggle?(open: boolean): void;
}

const OWN_CONTROLS: Control[] = [
  { does: 'Menu', keys: 'Esc, P', pad: 'Start', touch: '☰' },
  { does: 'Mute', keys: 'M' },
];
const DEVICES = { keys: 'Keys', pad: 'Gamepad', touch: 'Touch' } as const;

const A = 'Pad0';
const B = 'Pad1';
const START = 'Pad9';
const WAYS: Record<string, [across: number, down: number]> = {
  Pad12: [0, -1],
  Pad13: [0, 1],
  Pad14: [-1, 0],
  Pad15: [1, 0],
  LeftStickUp: [0, -1],
  LeftStickDown: [0, 1],
  LeftStickLeft: [-1, 0],
  LeftStickRight: [1, 0],
};
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/** Some browsers send the Escape that freed the mouse to the page as well. */
const ESCAPE_ECHO_MS = 200;

let releasedOnPurpose = false;

/** The button of `showConnection`'s last panel, which takes the menu's place once a match has ended. */
const startAgain = () => document.querySelector<HTMLElement>('.ending button');

/** Frees a captured mouse without opening the menu, as for a result or a lobby. */
export function releaseMouse(): void {
  if (!document.pointerLockElement) return;
  releasedOnPurpose = true;
  document.exitPointerLock();
}

function addControls(parent: Element, controls: readonly Control[]): void {
  const table = add(parent, 'table', 'controls');
  const head = add(table, 'tr');
  add(head, 'td');
  for (const [device, name] of Object.entries(DEVICES)) add(head, 'th', device, name);
  for (const control of controls) {
    const row = add(table, 'tr');
    add(row, 'th', '', control.does);
    for (const device of Object.keys(DEVICES)) add(row, 'td', device, control[device as keyof Control]);
  }
}

/** Moves the focus among the dialog's buttons and fields. Past the last, it scrolls on to the text. */
function moveFocus(dialog: HTMLElement, by: number): void {
  const stops = [...dialog.querySelectorAll<HTMLElement>('button, input, select, a')].filter(
    (stop) => stop.offsetParent && !stop.matches(':disabled'),
  );
  const next = stops[stops.indexOf(document.activeElement as HTMLElement) + by];
  if (next) next.focus();
  else dialog.scrollBy(0, (by * dialog.clientHeight) / 2);
}

/** A gamepad's left and right work a slider. All else moves the focus. */
function steer(dialog: HTMLElement, [across, down]: [number, number]): void {
  const focused = document.activeElement;
  if (across !== 0 && focused instanceof HTMLInputElement && focused.type === 'range') {
    focused.stepUp(across);
    for (const type of ['input', 'change']) focused.dispatchEvent(new Event(type, { bubbles: true }));
  } else moveFocus(dialog, across + down);
}

/** While it is open the game gets no input, and is paused unless it is online. It goes with the run, or with `dispose`. */
export function createMenu(run: KitRun, options: MenuOptions) {
  const { root, signal, dispose } = createLayer('menu', run.signal);
  const opener = addButton(root, { label: '', press: open }, 'menu-button');
  const dialog = add(root, 'dialog', 'panel');
  const heading = add(dialog, 'h1');
  const goal = add(dialog, 'p');
  const buttons = add(dialog, 'div', 'buttons');
  const resume = addButton(buttons, { label: 'Resume', press: close });
  const mute = addButton(buttons, { label: '', press: () => setMuted(!isMuted()) }, 'plain');
  const actions = (options.actions ?? []).map(({ label, press, when }) => {
    const closeAndPress = () => {
      close();
      press();
    };
    return { when, button: addButton(buttons, { label, press: closeAndPress }, 'plain') };
  });
  const extras = add(dialog, 'div', 'extras');
  addControls(dialog, [...options.controls, ...OWN_CONTROLS]);
  const standings = add(dialog, 'div');
  opener.ariaLabel = dialog.ariaLabel = 'Menu';
  add(opener, 'kbd', '', 'Esc');
  keepFocus(opener);
  onMute((muted) => Object.assign(mute, { textContent: muted ? 'Unmute' : 'Mute' }), signal);

  /** How things were before the menu, while it is open. */
  let before: { paused: boolean; muted: boolean; captured: boolean } | undefined;
  let mouseLostMs = -Infinity;

  function open(): void {
    if (before || startAgain()) return;
    before = { paused: run.paused, muted: run.input.muted, captured: Boolean(document.pointerLockElement) };
    run.input.muted = true;
    // A match does not pause.
    run.pause();
    releaseMouse();
    heading.textContent = run.paused ? 'Paused' : 'The match goes on';
    goal.textContent = options.goal;
    for (const { when, button } of actions) button.hidden = when?.() === false;
    standings.replaceChildren(...(options.standings ? [standingsTable(options.standings())] : []));
    dialog.showModal();
    resume.focus();
    dialog.scrollTop = 0;
    options.onToggle?.(true);
  }

  function close(): void {
    if (!before) return;
    const { paused, muted, captured } = before;
    before = undefined;
    dialog.close();
    if (run.signal.aborted) return;
    run.input.muted = muted;
    if (!paused) run.resume();
    if (captured && !signal.aborted && !startAgain()) options.look?.capture();
    options.onToggle?.(false);
  }

  function onKey(event: KeyboardEvent): void {
    const { code, timeStamp, target } = event;
    // The game has used this Escape, as to drop a selection.
    if (code === 'Escape' && event.defaultPrevented) return;
    // Held down, Escape would close the dialog by itself.
    if (before && code === 'Escape') event.preventDefault();
    if (!isPlainPress(event) && !(before && code === 'Escape' && !event.repeat)) return;
    if (code === 'Escape' || code === 'KeyP') {
      event.preventDefault();
      if (!before) open();
      else if (code === 'KeyP' || timeStamp - mouseLostMs > ESCAPE_ECHO_MS) close();
    } else if (before && code in ARROWS && !(target instanceof HTMLInputElement && target.type === 'range')) {
      event.preventDefault();
      moveFocus(dialog, ARROWS[code]);
    }
  }

  // Buttons act as they come up. Otherwise the A that resumes would also jump.
  let pressedInMenu: string | undefined;
  function onButton(source: string, down: boolean): void {
    if (!before) {
      if (source !== START || !down) return;
      const result = startAgain() ?? document.querySelector<HTMLElement>('.banner button');
      if (result) result.click();
      else open();
    } else if (source in WAYS) {
      if (down) steer(dialog, WAYS[source]);
    } else if (down) pressedInMenu = source;
    else if (source === pressedInMenu) {
      pressedInMenu = undefined;
      if (source === A) (document.activeElement as HTMLElement | null)?.click();
      else close();
    }
  }

  function onPointerLock({ timeStamp }: Event): void {
    if (document.pointerLockElement) return;
    if (!releasedOnPurpose) {
      open();
      if (before) before.captured = true;
      mouseLostMs = timeStamp;
    }
    releasedOnPurpose = false;
  }

  addEventListener('keydown', onKey, { signal });
  document.addEventListener('pointerlockchange', onPointerLock, { signal });
  // A phone's Back closes a dialog too.
  dialog.addEventListener('close', () => dialog.open || close());
  onPad(run, [A, B, START, ...Object.keys(WAYS)], onButton, signal);
  signal.addEventListener('abort', close);

  return {
    open,
    close,
    dispose,
    /** An empty element under the buttons, for the game's own settings. */
    extras,
  };
}
