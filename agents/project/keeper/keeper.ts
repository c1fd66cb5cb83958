import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Ends a detached process and all that it started. Windows has no groups: there, those whose parents still live. */
export function killGroup(pid: number): void {
  const isWindows = process.platform === 'win32';
  if (isWindows)
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
  try {
    process.kill(isWindows ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** A second process that tidies up after this one, however it ends. No handler of our own would run after SIGKILL. */
export class Keeper {
  /** For temporary files. It goes when this process does. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'sametick-')));
  readonly #child = spawn(
    process.execPath,
    [fileURLToPath(new URL('./keeper-process.js', import.meta.url)), this.folder],
    {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      windowsHide: true,
    },
  );

  constructor() {
    this.#child.unref();
    (this.#child.stdin as Socket).unref().on('error', () => {});
  }

  /** Ties a detached process to this one's life. Returns a function that ends it now. */
  hold(pid: number): () => void {
    let held = true;
    this.#child.stdin.write(`${pid}\n`);
    return () => {
      if (!held) return;
      held = false;
      killGroup(pid);
      this.#child.stdin.write(`${-pid}\n`);
    };
  }
}
