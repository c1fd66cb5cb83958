import { requireKnownKeys, UsageError } from '../../kernel/data/errors.js';
import type { Controls } from './controls.js';

export interface Look {
  /** Radians about the y axis. At 0 the camera faces -z, and more turns it left. */
  yaw: number;
  /** Radians above the horizon: where an orbiting camera stands, or where a first-person one looks. */
  pitch: number;
}

/** Every field may be written, as on a respawn or from a settings menu. */
interface LookSettings extends Look {
  /** Scales the speed of every device. */
  sensitivity: number;
  invertY: boolean;
}

export interface MouseLook extends LookSettings {
  /** Captures the mouse as a click does, such as when a menu closes. Without a click or a key, a browser may refuse. */
  capture(): void;
}

export interface LookOptions extends Partial<LookSettings> {
  /** Pitch spans straight down to straight up, for `camera.rotation.set(pitch, yaw, 0, 'YXZ')`. */
  firstPerson?: boolean;
  /** With a run, the right stick turns too, nothing turns while its input is muted, and looking ends with it. */
  run?: { readonly input: Pick<Controls, 'level' | 'muted'>; readonly signal: AbortSignal };
  /** The game's inputs to keep up to date: two angles, and a stick that becomes relative to the camera. */
  inputs?: { readonly yaw?: string; readonly pitch?: string; readonly move?: string };
  /** Whose gamepad and inputs these are, among the players at this page. */
  player?: number;
  radiansPerPixel?: number;
  /** With the right stick pushed all the way. */
  radiansPerSecond?: number;
  minPitch?: number;
  maxPitch?: number;
  /** A click captures the mouse. Default true; otherwise dragging turns. */
  pointerLock?: boolean;
  signal?: AbortSignal;
}

const ORBIT = { pitch: 0.4, minPitch: -0.2, maxPitch: 1.3 };
/** Just short of vertical, where a direction has no yaw. */
const FIRST_PERSON = { pitch: 0, minPitch: -1.56, maxPitch: 1.56 };
/** A finger has less room than a mouse. */
const DRAG_GAIN = 2;
const TOUCH_BUTTON = '.sametick-touch [data-touch]:not([data-touch=stick])';
/** After a longer frame, a held stick does not make up the time. */
const MAX_FRAME_SECONDS = 0.1;

type Turn = (right: number, down: number, timeMs: number) => void;

function capture(element: HTMLElement, raw: boolean): void {
  element.requestPointerLock({ unadjustedMovement: raw })?.catch((error: Error) => {
    // Some systems have no raw movement. Other refusals pass, as just after Escape, and dragging still works.
    if (raw && error.name === 'NotSupportedError') capture(element, false);
  });
}

/** Reports pixels: of the captured mouse, or of a drag that began on the element or, if asked, on a touch button. */
function followPointer(element: HTMLElement, fromButtons: boolean, signal: AbortSignal, turn: Turn): void {
  const drags = new Map<number, PointerEvent>();
  const isLocked = () => document.pointerLockElement === element;
  const move = (event: PointerEvent) => {
    const { pointerId, clientX, clientY, timeStamp } = event;
    const last = drags.get(pointerId);
    if (last) drags.set(pointerId, event);
    if (isLocked() && event.pointerType === 'mouse') turn(event.movementX, event.movementY, timeStamp);
    else if (last)
      turn(DRAG_GAIN * (clientX - last.clientX), DRAG_GAIN * (clientY - last.clientY), timeStamp);
  };
  element.style.touchAction = 'none';
  element.addEventListener('pointerdown', (event) => drags.set(event.pointerId, event), { signal });
  const dragFromButton = (event: PointerEvent) => {
    if (event.target instanceof Element && event.target.matches(TOUCH_BUTTON))
      drags.set(event.pointerId, event);
  };
  if (fromButtons) addEventListener('pointerdown', dragFromButton, { signal });
  addEventListener('pointermove', move, { signal });
  for (const type of ['pointerup', 'pointercancel'] as const)
    addEventListener(type, (event) => drags.delete(event.pointerId), { signal });
  signal.addEventListener('abort', () => isLocked() && document.exitPointerLock());
}

/** Reports, in every frame, for how many seconds the right stick has in effect been pushed all the way. */
function followStick(input: Controls, player: number, signal: AbortSignal, turn: Turn): void {
  const level = (way: string) => input.level(`RightStick${way}`, player);
  const polled = (timeMs: number, elapsedMs: number) => {
    const right = level('Right') - level('Left');
    const down = level('Down') - level('Up');
    // Speed grows with the square of the push, so that a small one aims finely.
    const scale = Math.hypot(right, down) * Math.min(elapsedMs / 1000, MAX_FRAME_SECONDS);
    turn(right * scale, down * scale, timeMs);
  };
  input.onPoll(polled, signal);
}

/** Camera angles from the mouse, a dragging finger or the right stick. They stay on the page, so looking has no delay. */
export function mouseLook(element: HTMLElement, options: LookOptions = {}): MouseLook {
  const { firstPerson = false, run, inputs = {}, player = 0, pointerLock = true } = options;
  const { radiansPerPixel = 0.003, radiansPerSecond = 3.5 } = options;
  const form = firstPerson ? FIRST_PERSON : ORBIT;
  const { yaw = 0, pitch = form.pitch, sensitivity = 1, invertY = false } = options;
  const { minPitch = form.minPitch, maxPitch = form.maxPitch } = options;
  requireKnownKeys('key of inputs', inputs, ['yaw', 'pitch', 'move']);
  if (options.inputs && !run) throw new UsageError('mouseLook needs { run } to send it inputs');
  const input = run?.input as Controls | undefined;
  const signal = AbortSignal.any([options.signal, run?.signal].filter((each) => each !== undefined));
  const look = { yaw, pitch, sensitivity, invertY, capture: () => capture(element, firstPerson) };

  function send(timeMs?: number): void {
    if (inputs.yaw) input?.set({ [inputs.yaw]: look.yaw }, player, timeMs);
    if (inputs.pitch) input?.set({ [inputs.pitch]: look.pitch }, player, timeMs);
    if (inputs.move) input?.turn(inputs.move, look.yaw, player, timeMs);
  }

  const turnBy = (radians: number): Turn => {
    return (right, down, timeMs) => {
      if (input?.muted) return;
      const scale = radians * look.sensitivity;
      const rise = firstPerson === look.invertY ? down : -down;
      look.yaw -= right * scale;
      look.pitch = Math.max(minPitch, Math.min(maxPitch, look.pitch + rise * scale));
      send(timeMs);
    };
  };

  send();
  // One thumb has to aim and fire at once.
  followPointer(element, firstPerson, signal, turnBy(radiansPerPixel));
  if (input) followStick(input, player, signal, turnBy(radiansPerSecond));
  const captureMouse = ({ pointerType }: PointerEvent) => {
    if (pointerType === 'mouse' && !input?.muted && !document.pointerLockElement) look.capture();
  };
  if (pointerLock) element.addEventListener('pointerdown', captureMouse, { signal });
  return look;
}
