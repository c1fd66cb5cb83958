// Markup in which whatever is interpolated stays text, unless it is markup made here.

export class Html {
  constructor(readonly markup: string) {}
}

type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(part: Content): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(render).join('');
  return part === false || part == null
    ? ''
    : String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const html = (strings: TemplateStringsArray, ...parts: Content[]): Html =>
  new Html(strings.map((text, at) => text + render(parts[at])).join(''));

export const rows = (heads: readonly string[], body: readonly (readonly Content[])[]): Html =>
  html`<table><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr>${body.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</table>`;

/** Bars from left to right, and a dashed line at `limit`. */
export function plot(values: readonly number[], limit: number, label: string): Html {
  const width = 240;
  const height = 44;
  const top = values.reduce((most, value) => Math.max(most, value), limit) * 1.1 || 1;
  const yOf = (value: number) => (height * (1 - value / top)).toFixed(1);
  const step = width / values.length;
  const bars = values
    .map(
      (value, at) =>
        `M${(at * step).toFixed(1)} ${height}V${yOf(value)}h${(step * 0.85).toFixed(2)}V${height}z`,
    )
    .join('');
  return html`<svg role="img" aria-label="${label}" width="${width}" height="${height}"><path class="bars" d="${bars}"/><path class="limit" d="M0 ${yOf(limit)}H${width}"/></svg>`;
}
