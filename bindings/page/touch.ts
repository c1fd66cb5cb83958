import { type InputSchema, type InputValues, isSelector } from '../../kernel/input/input.js';

export interface TouchOptions {
  /** The stick, or the pair of axes (across, then along), under the left thumb. Default: the game's first. */
  stick?: string | readonly [across: string, along?: string];
  /** Labels by input name. Default: every button, labelled with its name. An integer or a choice steps at each tap. */
  buttons?: Readonly<Record<string, string>>;
  /** Shows them on a desktop too. */
  always?: boolean;
  parent?: HTMLElement;
  player?: number;
}

interface Target {
  readonly game: { readonly input: InputSchema };
  readonly input: {
    set(values: never, player: number, timeMs: number): void;
    next(name: never, player: number, timeMs: number): void;
  };
  readonly signal: AbortSignal;
}

const RADIUS_PX = 56;
/** Clear of a notch, rounded corners and the home bar. */
const SAFE_AREA = '0 env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left)';
const ROUND =
  'position:absolute;border-radius:50%;box-sizing:border-box;background:#ffffff22;border:2px solid #ffffff66;';
const TOUCHABLE = 'pointer-events:auto;touch-action:none;user-select:none;-webkit-user-select:none;';

function element(parent: HTMLElement, style: string, name?: string): HTMLElement {
  const made = parent.appendChild(document.createElement('div'));
  made.style.cssText = style;
  if (name) made.dataset.touch = name;
  return made;
}

/** Follows one finger at a time on an element. Each element has its own, so several work at once. */
function track(
  target: HTMLElement,
  signal: AbortSignal,
  change: (event: PointerEvent | undefined, timeMs: number) => void,
): void {
  let finger: number | undefined;
  const lift = (event: Event) => {
    if (finger === undefined || (event instanceof PointerEvent && event.pointerId !== finger)) return;
    finger = undefined;
    change(undefined, event.timeStamp);
  };
  target.addEventListener('pointerdown', (event) => {
    if (finger !== undefined) return;
    finger = event.pointerId;
    event.preventDefault();
    change(event, event.timeStamp);
  });
  addEventListener('pointermove', (event) => event.pointerId === finger && change(event, event.timeStamp), {
    signal,
  });
  for (const type of ['pointerup', 'pointercancel', 'blur']) addEventListener(type, lift, { signal });
}

/** Adds an on-screen stick and buttons on a touch device. They go when the run is disposed of. */
export function touchControls(
  { game, input, signal }: Target,
  options: TouchOptions = {},
): HTMLElement | undefined {
  if (!options.always && !matchMedia('(any-pointer: coarse)').matches) return undefined;
  const named = (kind: string) => Object.keys(game.input).filter((name) => game.input[name]?.kind === kind);
  const {
    stick = named('stick')[0] ?? named('axis'),
    buttons = Object.fromEntries(named('button').map((name) => [name, name])),
    player = 0,
  } = options;
  const set = (values: InputValues, timeMs: number) => input.set(values as never, player, timeMs);
  const root = element(
    options.parent ?? document.body,
    `position:fixed;inset:${SAFE_AREA};pointer-events:none;z-index:10;font:600 13px system-ui;color:#fff`,
  );
  root.className = 'sametick-touch';
  signal.addEventListener('abort', () => root.remove());

  if (stick.length > 0) {
    const size = `width:${RADIUS_PX * 2}px;height:${RADIUS_PX * 2}px;`;
    const base = element(root, `${ROUND}${TOUCHABLE}${size}left:28px;bottom:28px`, 'stick');
    const knob = element(base, `${ROUND}inset:28%;background:#ffffff88;pointer-events:none`);
    track(base, signal, (event, timeMs) => {
      const { left, top } = base.getBoundingClientRect();
      const dx = event ? event.clientX - left - RADIUS_PX : 0;
      const dy = event ? event.clientY - top - RADIUS_PX : 0;
      const reach = Math.max(RADIUS_PX * 0.75, Math.hypot(dx, dy));
      const x = dx / reach;
      const y = dy / reach;
      knob.style.translate = `${x * RADIUS_PX * 0.6}px ${y * RADIUS_PX * 0.6}px`;
      if (typeof stick === 'string') set({ [stick]: [x, y] }, timeMs);
      else set({ [stick[0] as string]: x, ...(stick[1] && { [stick[1]]: -y }) }, timeMs);
    });
  }
  for (const [index, [name, label]] of Object.entries(buttons).entries()) {
    const place = `right:${24 + (index % 2) * 84}px;bottom:${32 + Math.floor(index / 2) * 84 + (index % 2) * 28}px;`;
    const pad = element(
      root,
      `${ROUND}${TOUCHABLE}${place}width:72px;height:72px;display:grid;place-items:center`,
      name,
    );
    pad.textContent = label;
    track(pad, signal, (event, timeMs) => {
      pad.style.background = event ? '#ffffff66' : '#ffffff22';
      if (!isSelector(game.input[name])) set({ [name]: event !== undefined }, timeMs);
      else if (event?.type === 'pointerdown') input.next(name as never, player, timeMs);
    });
  }
  return root;
}
