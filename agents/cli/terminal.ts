import type { Progress } from '../project/progress.js';

/** Text from a tape or a game must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One line that is rewritten on a terminal, and an occasional line in a log. Short work shows none. */
export function terminalProgress(): { report: Progress; clear(): void } {
  const { stderr } = process;
  let lastMs = performance.now();
  let shown = false;
  const clear = () => {
    if (shown) stderr.write('\r\x1b[K');
    shown = false;
  };
  const report: Progress = (label, done, total) => {
    if (performance.now() - lastMs < (stderr.isTTY ? 250 : 3000)) return;
    lastMs = performance.now();
    clear();
    stderr.write(`${printable(label)}: ${Math.floor((100 * done) / total)}%${stderr.isTTY ? '' : '\n'}`);
    shown = stderr.isTTY;
  };
  return { report, clear };
}
