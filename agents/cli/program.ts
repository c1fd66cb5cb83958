import { Console } from 'node:console';
import { once } from 'node:events';
import { Command, CommanderError } from 'commander';
import { GameError, messageOf, UsageError } from '../../kernel/data/errors.js';
import { failureText } from '../commands/failure.js';
import { VERSION } from '../commands/version.js';
import { addCommand } from './add-command.js';
import { ALL_COMMANDS } from './commands.js';
import { printable, terminalProgress } from './terminal.js';

const HOLDS = 0;
const GAME_FAILS = 1;
const CALL_FAILS = 2;

// Standard output holds only the result, whatever a game logs.
globalThis.console = new Console(process.stderr);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const json = process.argv.includes('--json');
const progress = terminalProgress();
const print = (stream: NodeJS.WriteStream, text: string) => {
  progress.clear();
  stream.write(`${printable(text)}\n`);
};

const program = new Command('sametick')
  .description(
    'A deterministic simulation kernel for three.js games.\nExit status: 0 holds, 1 the game fails the check, 2 the call, a file or the harness is at fault.',
  )
  .version(VERSION)
  .exitOverride();

for (const command of ALL_COMMANDS)
  addCommand(program, command, async (args) => {
    const result = await command.run(args, {
      progress: progress.report,
      say: (line) => print(process.stderr, line),
    });
    const text = json ? JSON.stringify(result) : command.format(result);
    if (text) print(process.stdout, text);
    process.exitCode = result.ok ? HOLDS : GAME_FAILS;
  });

/** Node ends without a word when all that is left is a promise which nothing will settle. */
async function stalled(): Promise<never> {
  await once(process, 'beforeExit');
  throw new UsageError("the command waits for a promise that never settles; look at the game's `load`");
}

try {
  await Promise.race([program.parseAsync(), stalled()]);
} catch (error) {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isHelp ? HOLDS : error instanceof GameError ? GAME_FAILS : CALL_FAILS;
  const message = messageOf(error);
  if (json && !isHelp)
    print(
      process.stdout,
      JSON.stringify({
        ok: false,
        ticks: 0,
        hash: null,
        compared: 0,
        firstMismatch: null,
        problems: [message],
        warnings: [],
        error: { message },
      }),
    );
  // Commander has printed its own message.
  if (!(error instanceof CommanderError)) print(process.stderr, failureText(error));
}
