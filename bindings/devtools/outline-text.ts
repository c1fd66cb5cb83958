const MAX_ITEMS = 40;
const MAX_LINE = 40;

const isTree = (value: unknown): value is object => typeof value === 'object' && value !== null;
const plain = (value: unknown) => String(typeof value === 'number' ? Math.round(value * 1000) / 1000 : value);

/** Data as indented lines. Small groups of plain values share a line, and long ones are cut. */
export function outlineText(value: unknown, indent = ''): string {
  if (!isTree(value)) return plain(value);
  const entries = Object.entries(value);
  const lines = entries.slice(0, MAX_ITEMS).map(([key, item]) => {
    if (!isTree(item)) return `${indent}${key}: ${plain(item)}`;
    const parts = Object.entries(item);
    const flat = parts.length <= 8 && !parts.some(([, part]) => isTree(part));
    const short =
      flat && parts.map(([name, part]) => (Array.isArray(item) ? '' : `${name} `) + plain(part)).join(', ');
    return short !== false && short.length <= MAX_LINE
      ? `${indent}${key}: ${short || 'none'}`
      : `${indent}${key}:\n${outlineText(item, `${indent}  `)}`;
  });
  return [
    ...lines,
    ...(entries.length > MAX_ITEMS ? [`${indent}… ${entries.length - MAX_ITEMS} more`] : []),
  ].join('\n');
}
