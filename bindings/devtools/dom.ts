/** Children that are strings stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(
  name: string,
  label: string,
  title: string,
  onclick: () => unknown,
): HTMLButtonElement {
  return element('button', { name, title, onclick, type: 'button' }, label);
}

/** Rewriting the same text would clear a selection in it. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** One tab of the side panel. */
export interface Pane {
  readonly root: HTMLElement;
  /** Called a few times a second while it is on screen. */
  refresh(): Promise<void>;
}
