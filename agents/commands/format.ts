import type { Outcome } from '../checks/outcome.js';

/** Left-aligned columns under a heading row. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const widths =
    rows[0]?.map((_, column) => Math.max(...rows.map((row) => String(row[column]).length))) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => String(cell).padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function verdict({
  ok,
  firstMismatch,
  error,
}: Pick<Outcome, 'ok' | 'firstMismatch' | 'error'>): string {
  if (ok) return 'ok';
  return firstMismatch !== null ? `DIFFERS at tick ${firstMismatch}` : error ? 'THROWS' : 'FAILS';
}

/** The game's own frames of a stack. */
export function gameFrames(stack = ''): string[] {
  return stack
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !/file:\/\/|node:|<anonymous>|\/generated\//.test(line))
    .slice(0, 8);
}

export function problemLines({ problems, error }: Pick<Outcome, 'problems' | 'error'>): string[] {
  return [...problems, ...gameFrames(error?.stack)];
}
