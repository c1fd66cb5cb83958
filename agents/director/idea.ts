// An idea as text, from a text file or a recording.
import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { readText, requireFile, writeAtomically } from '../../bindings/node/files.js';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import { digest } from '../../kernel/data/hasher.js';

const MAX_IDEA_BYTES = 1 << 20;
const MAX_RECORDING_BYTES = 1 << 30;
const RECORDING = /\.(wav|mp3|m4a|aac|ogg|oga|opus|flac|aiff?|caf|amr|webm|mp4|mov)$/i;

export interface IdeaOptions {
  readonly project: string;
  readonly idea: string;
  readonly transcriber?: string | undefined;
  readonly minutes: number;
}

/** Returns the transcript's path. It is kept, as a recogniser may hear other words next time, and a run must go on with the same. */
async function transcribe({ project, idea, minutes }: IdeaOptions, command: string): Promise<string> {
  await requireFile(idea, MAX_RECORDING_BYTES);
  const kept = join(project, `.sametick/director/transcript-${digest([command, await readFile(idea)])}.txt`);
  if (existsSync(kept)) return kept;
  // The file's name goes by the environment, where no shell takes it for code.
  const running = promisify(exec)(command, {
    env: { ...process.env, SAMETICK_RECORDING: resolve(idea) },
    timeout: Math.ceil(minutes * 60_000),
    maxBuffer: 64 * MAX_IDEA_BYTES,
  });
  running.child.stdin?.end();
  const { stdout } = await running.catch((error) => {
    const cause = error.killed
      ? `it took over ${minutes} minutes; raise --minutes`
      : messageOf(error).trim().slice(-500);
    throw new UsageError(`the transcriber failed on ${idea}: ${cause}`);
  });
  if (stdout.trim() === '')
    throw new UsageError(
      `the transcriber printed no words for ${idea}; it must read the file named by SAMETICK_RECORDING, and print the text`,
    );
  await writeAtomically(kept, stdout);
  return kept;
}

export async function readIdea(options: IdeaOptions): Promise<string> {
  const { idea, transcriber } = options;
  if (!transcriber && RECORDING.test(idea))
    throw new UsageError(`${idea} is a recording; name a command that prints its words, with --transcriber`);
  const path = transcriber ? await transcribe(options, transcriber) : idea;
  const text = (await readText(path, MAX_IDEA_BYTES)).replaceAll('\r\n', '\n');
  if (text.trim() === '') throw new UsageError(`${idea} is empty; describe the game in it`);
  return text;
}
