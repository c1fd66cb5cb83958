/** How each check's text ends. */
export function closingLines({
  ok,
  problems,
  warnings = [],
}: {
  ok: boolean;
  problems: readonly string[];
  warnings?: readonly string[];
}): string[] {
  return [
    ...warnings.map((line) => `note: ${line}`),
    ...problems.map((line) => `problem: ${line}`),
    ok ? 'ok' : 'FAILS',
  ];
}
