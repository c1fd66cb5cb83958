import type { Result } from '../checks/result.js';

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
  incomplete,
  error,
  firstMismatch = null,
}: Result & { firstMismatch?: number | null }): string {
  if (ok) return incomplete ? `incomplete: ${incomplete}` : 'ok';
  if (firstMismatch !== null) return `DIFFERS at tick ${firstMismatch}`;
  return error ? 'THROWS' : 'FAILS';
}

/** The game's own frames of a stack. */
export function gameFrames(stack = ''): string[] {
  return stack
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !/file:\/\/|node:|<anonymous>|\/generated\//.test(line))
    .slice(0, 8);
}

/** How every check is printed: its own measurements, then warnings and problems, and last the verdict. */
export function formatResult(result: Result, ...details: string[]): string {
  return [
    ...details,
    ...result.warnings.map((line) => `note: ${line}`),
    ...result.problems.map((line) => `problem: ${line}`),
    ...gameFrames(result.error?.stack),
    verdict(result),
  ].join('\n');
}
