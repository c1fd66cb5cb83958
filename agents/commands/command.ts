import type { z } from 'zod';
import type { Progress } from '../project/progress.js';

export interface Context {
  readonly progress: Progress;
  /** For a line that should be seen before the command ends. */
  say(line: string): void;
}

/** One thing that sametick can do for a caller. The command line and the MCP server are built from a table of these. */
export interface Command<
  Schema extends z.ZodObject = z.ZodObject,
  Result extends { ok: boolean } = { ok: boolean },
> {
  /** Two words, such as `director next`, make a subcommand. */
  readonly name: string;
  readonly summary: string;
  /** Each field has a description. */
  readonly args: Schema;
  /** The fields that the command line takes without a flag, in order. */
  readonly positional?: readonly string[];
  /** `false` keeps it from the MCP server: for one that runs until stopped, or starts programs that the caller names. */
  readonly mcp?: false;
  /** Throws if the call, a file or the harness is at fault. Heavy modules are imported here, to keep start-up short. */
  run(args: z.output<Schema>, context: Context): Promise<Result>;
  /** An empty text prints nothing. */
  format(result: Result): string;
  /** The paths of PNG files that an MCP client should see with the text, the most telling first. */
  pictures?(result: Result): readonly string[];
}

export const defineCommand = <Schema extends z.ZodObject, Result extends { ok: boolean }>(
  command: Command<Schema, Result>,
) => command;
