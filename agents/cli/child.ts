// Runs one command for launcher.ts.
import { writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { runHere, STATUS_FD } from './launcher.js';

/** Ends this process with the launcher. It has its own thread, as a game may be stuck in a loop on this one. */
const WATCHDOG = `new (require('node:net').Socket)({ fd: ${STATUS_FD} })
  .on('error', () => {})
  .on('close', () => process.kill(process.pid, 'SIGKILL'))
  .resume();`;
const COMPILER_BUSY_MS = 5000;

new Worker(WATCHDOG, { eval: true }).unref();
// Whenever its event loop has nothing to wait for, as between two simulations, Node waits for the compiler instead.
setTimeout(() => {}, COMPILER_BUSY_MS);

await runHere();

const flush = (stream: NodeJS.WriteStream) => new Promise((done) => stream.write('', done));
await Promise.all([flush(process.stdout), flush(process.stderr)]);
const status = Number(process.exitCode ?? 0);
process.emit('exit', status);
writeSync(STATUS_FD, Uint8Array.of(status));
process.kill(process.pid, 'SIGKILL');
