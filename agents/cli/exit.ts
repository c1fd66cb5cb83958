import { createRequire } from 'node:module';

const flush = (stream: NodeJS.WriteStream) => new Promise((done) => stream.write('', done));

const COMPILER_BUSY_MS = 5000;

/** Whenever its event loop has nothing to wait for, as between two simulations, Node waits for the compiler instead. */
export function keepEventLoopAwake(): void {
  setTimeout(() => {}, COMPILER_BUSY_MS);
}

/**
 * Ends the process once its output is written, without waiting for V8's optimising compiler.
 *
 * A few hundred ticks set that compiler to work on Rapier's step, one function that takes it 0.7 s. Node joins its
 * thread before it ends, also in `process.exit`. WASI's `proc_exit` is the one documented way out that does not.
 */
export async function exitPromptly(): Promise<void> {
  await Promise.all([flush(process.stdout), flush(process.stderr)]);
  // Node writes profiles and coverage as it shuts down, so any flag of its own keeps the ordinary way out.
  const { NODE_OPTIONS = '', NODE_V8_COVERAGE } = process.env;
  if (process.execArgv.length > 0 || NODE_OPTIONS.includes('-prof') || NODE_V8_COVERAGE) process.exit();

  const status = Number(process.exitCode ?? 0);
  process.emit('exit', status);
  // Not imported: it queues a warning that it is experimental, which any wait would let through.
  const { WASI }: typeof import('node:wasi') = createRequire(import.meta.url)('node:wasi');
  const wasi = new WASI({ version: 'preview1', returnOnExit: false });
  wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 0 }) } });
  wasi.wasiImport.proc_exit(status);
}
