// For whoever is not playing: says so, and lets them choose whom to follow.
import { isPlainPress, type KitRun, onPad } from './buttons.js';
import { add, addButton, createLayer, keepFocus, setText } from './dom.js';

export interface Watchable {
  readonly id: number;
  readonly name: string;
  /** A CSS colour. */
  readonly color?: string;
}

const KEYS: Record<string, number> = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
const PAD: Record<string, number> = { Pad4: -1, Pad14: -1, Pad5: 1, Pad15: 1 };

/** While it shows, the touch controls do not. It goes with the run, or with `dispose`. */
export function createWatcher(run: KitRun) {
  const { root, signal, dispose } = createLayer('watcher', run.signal);
  addButton(root, { label: '‹', press: () => turn(-1) }).ariaLabel = 'Watch the previous';
  const words = add(root, 'div');
  const name = add(words, 'b');
  const note = add(words, 'small');
  addButton(root, { label: '›', press: () => turn(1) }).ariaLabel = 'Watch the next';
  words.role = 'status';
  root.hidden = true;
  keepFocus(root);

  let choices: readonly Watchable[] = [];
  let current: Watchable | undefined;

  function follow(next: Watchable | undefined): void {
    current = next;
    root.hidden = !next;
    setText(name, next ? `Watching ${next.name}` : '');
    name.style.color = next?.color ?? '';
  }

  function turn(by: number): void {
    if (current && !run.input.muted) follow(choices.at((choices.indexOf(current) + by) % choices.length));
  }

  addEventListener(
    'keydown',
    (event) => event.code in KEYS && isPlainPress(event) && turn(KEYS[event.code]),
    {
      signal,
    },
  );
  onPad(run, Object.keys(PAD), (source, down) => down && turn(PAD[source]), signal);

  return {
    dispose,

    /** The id of the one being followed. Undefined while this page plays. */
    get current(): number | undefined {
      return current?.id;
    },

    /** Who can be followed, the best first choice first; or `undefined` while this page plays. Cheap to call on every tick. */
    update(next: readonly Watchable[] | undefined, why = ''): void {
      choices = next ?? [];
      follow(choices.find(({ id }) => id === current?.id) ?? choices[0]);
      setText(note, why);
    },
  };
}
