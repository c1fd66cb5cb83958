// A few hundred ticks set V8 to optimising Rapier's step, one function that takes it 0.7 s. Node waits for that before
// it ends, also in `process.exit`, and only a signal cuts the wait short. A signal carries no exit status, so a short
// command runs in a child, which hands its status to this process and then kills itself.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** They simulate in Node and start nothing else. In the other commands, the compiler is done long before the end. */
const SHORT_COMMANDS = ['replay', 'diff', 'check', 'explore', 'order'];

export const STATUS_FD = 3;

/** Node writes profiles and coverage as it shuts down, so any flag of its own keeps a command in this process. */
export function suitsChild([command = '']: readonly string[]): boolean {
  const { NODE_OPTIONS = '', NODE_V8_COVERAGE } = process.env;
  const isObserved = process.execArgv.length > 0 || /-prof|--inspect/.test(NODE_OPTIONS) || NODE_V8_COVERAGE;
  // On Windows, the watchdog's read of the pipe may block the child's write to it.
  return SHORT_COMMANDS.includes(command) && !isObserved && process.platform !== 'win32';
}

/** Runs program.ts, as tools/bundle-cli.ts has bundled it. */
export async function runHere(): Promise<void> {
  await import(new URL('../../bundled-cli/program.js', import.meta.url).href);
}

export function runInChild(args: readonly string[]): void {
  const script = fileURLToPath(new URL('./child.js', import.meta.url));
  const child = spawn(process.execPath, [script, ...args], {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
  let reported: number | undefined;
  child.stdio[STATUS_FD]?.on('data', ([status]: Uint8Array) => {
    reported = status;
  });
  child.on('close', (code, signal) => {
    if (reported === undefined && signal) process.kill(process.pid, signal);
    process.exitCode = reported ?? code ?? 1;
  });
}
