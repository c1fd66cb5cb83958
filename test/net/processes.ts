import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';
import { CLI } from '../support/cli.ts';
import { until } from './support.ts';

/** Starts programs that go after the file's tests. Call it at the top level. */
export function processes() {
  const started = [];
  afterAll(() => Promise.all(started.map((child) => child.stop('SIGKILL'))));

  /** Resolves once the output matches `ready`. */
  async function launch(program, args, ready) {
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    const closed = once(child, 'close');
    const running = {
      output: '',
      async stop(signal = 'SIGTERM') {
        child.kill(signal);
        return (await closed)[0];
      },
    };
    started.push(running);
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => Object.assign(running, { output: running.output + text }));
    const stopped = closed.then(() => Promise.reject(new Error(`${program} stopped: ${running.output}`)));
    return Object.assign(running, {
      found: (await Promise.race([until(() => ready.exec(running.output)), stopped]))[0],
    });
  }

  async function serve(game, args) {
    const server = await launch(process.execPath, [CLI, 'serve', '--game', game, ...args], /http:\S+\//);
    return Object.assign(server, { url: server.found });
  }
  return { launch, serve };
}
