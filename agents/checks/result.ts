/** What every check returns. Each adds its own measurements. */
export interface Result {
  readonly ok: boolean;
  /** One line for each thing that is wrong. */
  readonly problems: readonly string[];
  /** What is worth knowing, and does not fail the check. */
  readonly warnings: readonly string[];
  /** Present if it found no problem, but could not make its main test: says what is missing, in a word or two. */
  readonly incomplete?: string;
  /** Present if the game threw. */
  readonly error?: { readonly tick: number | null; readonly message: string; readonly stack: string };
}

export function resultOf(problems: readonly string[], warnings: readonly string[] = []): Result {
  return { ok: problems.length === 0, problems, warnings };
}
