import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { writeAtomically } from '../../bindings/node/files.js';
import { UsageError } from '../../kernel/data/errors.js';
import { Keeper } from '../project/keeper/keeper.js';

/** A coding agent's command line. It gets each prompt on standard input, so no prompt is ever read by a shell. */
export class Agent {
  readonly #keeper = new Keeper();

  constructor(
    readonly command: string,
    readonly project: string,
    readonly minutes: number,
  ) {}

  async ask(round: number, step: string, prompt: string, cwd = this.project): Promise<void> {
    const stem = resolve(this.project, `.sametick/director/round-${round}-${step}`);
    await writeAtomically(`${stem}.md`, prompt);
    const input = await open(`${stem}.md`);
    const log = await open(`${stem}.log`, 'a');
    const child = spawn(this.command, {
      shell: true,
      detached: process.platform !== 'win32',
      cwd,
      env: {
        ...process.env,
        SAMETICK_STEP: step,
        SAMETICK_ROUND: String(round),
        SAMETICK_PROMPT: `${stem}.md`,
      },
      stdio: [input.fd, log.fd, log.fd],
    });
    const end = child.pid === undefined ? undefined : this.#keeper.hold(child.pid);
    const signal = AbortSignal.timeout(Math.ceil(this.minutes * 60_000));
    try {
      const [status, killedBy] = await once(child, 'exit', { signal });
      if (status !== 0)
        throw new UsageError(
          `the agent ended with ${killedBy ?? `status ${status}`} in the ${step} step; see ${stem}.log`,
        );
    } catch (error) {
      throw signal.aborted
        ? new UsageError(
            `the ${step} step took over ${this.minutes} minutes; raise --minutes, or see ${stem}.log`,
          )
        : error;
    } finally {
      // Also ends what the agent left running, such as a dev server.
      end?.();
      await Promise.all([input.close(), log.close()]);
    }
  }
}
