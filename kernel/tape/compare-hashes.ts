/** Compares the ticks that both have. Each has two words per tick. */
export function compareHashes(
  a: Int32Array,
  b: Int32Array,
): { compared: number; firstMismatch: number | null } {
  const words = Math.min(a.length, b.length);
  let word = 0;
  while (word < words && a[word] === b[word]) word++;
  return { compared: word >>> 1, firstMismatch: word < words ? word >>> 1 : null };
}
