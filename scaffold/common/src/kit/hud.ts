// The counters, the hint and the banner, as plain DOM. kit.css styles them.
import { type Action, add, addButton, createLayer, redrawn, setText } from './dom.js';
import { type Standings, standingsTable } from './standings.js';

export interface Banner {
  title: string;
  text?: string;
  standings?: Standings;
  /** A button, for the mouse, for fingers and for a gamepad's Start. */
  action?: Action;
}

export function drawBanner(element: HTMLElement, { title, text, standings, action }: Banner): void {
  add(element, 'h1', '', title);
  if (text) add(element, 'p', '', text);
  if (standings) element.append(standingsTable(standings));
  if (action) addButton(element, action);
}

/** All but `toast` are cheap to call on every tick, and `undefined` hides what they show. */
export function createHud() {
  const { root, dispose } = createLayer('hud');
  const counters = add(root, 'div', 'counters');
  const side = add(root, 'div', 'side');
  const notes = add(root, 'div', 'notes');
  const hint = add(notes, 'div', 'note');
  const toast = add(notes, 'div', 'toast');
  const banner = add(root, 'div', 'banner');
  const values = new Map<string, HTMLElement>();
  banner.role = hint.role = toast.role = 'status';

  return {
    dispose,
    banner: redrawn<Banner>(banner, (next) => drawBanner(banner, next)),
    standings: redrawn<Standings>(side, (next) => side.append(standingsTable(next))),

    /** By label. */
    counters(next: Record<string, string | number>): void {
      for (const [label, value] of Object.entries(next)) {
        const element = values.get(label) ?? add(add(counters, 'div', 'counter', label), 'b');
        values.set(label, element);
        setText(element, String(value));
      }
    },

    /** A line that stays, such as the goal until the player has grasped it. */
    hint: (text: string | undefined) => setText(hint, text ?? ''),

    /** A few words that fade. */
    toast(text: string): void {
      toast.replaceChildren();
      const note = add(toast, 'div', 'note', text);
      note.addEventListener('animationend', () => note.remove());
    },
  };
}
