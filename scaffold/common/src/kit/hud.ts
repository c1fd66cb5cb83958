// The loading bar, the counters and the banner, as plain DOM. kit.css styles them.
function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  className = '',
  textContent = '',
) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/** Shows progress in the page's `#loading` until the game has started, or the reason why it did not. */
export async function withLoadingBar<Run>(
  begin: (onProgress: (fraction: number) => void) => Promise<Run>,
): Promise<Run> {
  const screen = document.querySelector('#loading');
  try {
    const run = await begin((fraction) =>
      screen?.querySelector('progress')?.setAttribute('value', String(fraction)),
    );
    screen?.remove();
    return run;
  } catch (error) {
    if (screen)
      add(screen, 'p', '', `The game could not start: ${error instanceof Error ? error.message : error}`);
    throw error;
  }
}

export interface Banner {
  title: string;
  text?: string;
  /** A button, for the mouse and for fingers. */
  action?: { label: string; press(): void };
}

/** `help` is a line about the keys. A touch screen hides it. */
export function createHud(help: string) {
  const root = add(document.body, 'div', 'hud');
  const counters = add(root, 'div', 'counters');
  const banner = add(root, 'div', 'banner');
  const toast = add(root, 'div', 'toast');
  const values = new Map<string, HTMLElement>();
  let shown = '';
  add(root, 'div', 'help', help);
  banner.role = toast.role = 'status';

  return {
    /** By label. Cheap to call on every tick. */
    counters(next: Record<string, string | number>): void {
      for (const [label, value] of Object.entries(next)) {
        const element = values.get(label) ?? add(add(counters, 'div', 'counter', label), 'b');
        values.set(label, element);
        if (element.textContent !== String(value)) element.textContent = String(value);
      }
    },

    /** `undefined` hides it. Cheap to call on every tick. */
    banner(next: Banner | undefined): void {
      const key = next ? `${next.title}\n${next.text}\n${next.action?.label}` : '';
      if (key === shown) return;
      shown = key;
      banner.replaceChildren();
      if (!next) return;
      add(banner, 'h1', '', next.title);
      if (next.text) add(banner, 'p', '', next.text);
      if (next.action)
        add(banner, 'button', '', next.action.label).addEventListener('click', next.action.press);
    },

    /** A few words that fade. */
    toast(text: string): void {
      toast.replaceChildren();
      add(toast, 'span', '', text);
    },
  };
}

/** Presses and releases one of the game's buttons, so that a click goes on the tape as a key would. */
export function tap<Name extends string>(
  run: { input: { set(values: Record<Name, boolean>): void } },
  button: Name,
): void {
  for (const down of [true, false]) run.input.set({ [button]: down } as Record<Name, boolean>);
}
