// Small helpers for the kit's plain DOM. Text is never parsed as HTML, so a player's name is safe in it.
export function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  className = '',
  textContent = '',
) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

export interface Action {
  label: string;
  press(): void;
}

export function addButton(parent: Element, { label, press }: Action, className = ''): HTMLButtonElement {
  const button = add(parent, 'button', className, label);
  button.addEventListener('click', press);
  return button;
}

/** A click leaves the focus where it was, so that Space does not press the button again. */
export function keepFocus(element: HTMLElement): void {
  element.addEventListener('mousedown', (event) => event.preventDefault());
}

/** A screen reader announces each write, so an equal text is not written. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Returns a function that fills `element` again only when what it is given has changed. */
export function redrawn<Data>(
  element: Element,
  draw: (data: Data) => void,
): (data: Data | undefined) => void {
  let shown: string | undefined;
  return (data) => {
    const next = JSON.stringify(data);
    if (next === shown) return;
    shown = next;
    element.replaceChildren();
    if (data !== undefined) draw(data);
  };
}

/** A top-level element, and a signal for its listeners. Both end with `dispose`, or with `until`. */
export function createLayer(className: string, until?: AbortSignal) {
  const root = add(document.body, 'div', className);
  const life = new AbortController();
  const { signal } = life;
  const dispose = () => life.abort();
  signal.addEventListener('abort', () => root.remove());
  until?.addEventListener('abort', dispose, { signal });
  if (until?.aborted) dispose();
  return { root, signal, dispose };
}
