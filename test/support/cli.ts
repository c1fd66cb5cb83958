import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';

export const CLI = resolve('dist/agents/cli/main.js');
export const isWindows = process.platform === 'win32';

/** Each system has its own name for the folder of temporary files. */
export const temporaryFolderEnv = (path) => ({ TMPDIR: path, TEMP: path, TMP: path });

/** On Windows, npm and npx are batch files, which only a shell starts. */
function commandLine(program, args) {
  if (!isWindows || !['npm', 'npx'].includes(program)) return [program, args];
  const script = join(dirname(process.execPath), `node_modules/npm/bin/${program}-cli.js`);
  return [process.execPath, [script, ...args]];
}

/** Runs a program to its end. */
export function execute(program, args, { cwd = '.', env = {} } = {}) {
  const child = spawn(...commandLine(program, args), {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  return new Promise((done, fail) =>
    child.on('error', fail).on('close', (status) => done({ status, ...output })),
  );
}

/** Runs the command line. With `--json`, the result has `json`. */
export async function sametick(args, options = {}) {
  const result = await execute(process.execPath, [CLI, ...args], options);
  return args.includes('--json') ? { ...result, json: JSON.parse(result.stdout) } : result;
}

/** A folder outside the checkout that goes after the file's tests. Call it at the top level. */
export function scratchFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'sametick-test-')));
  afterAll(() => rmSync(path, { recursive: true, force: true }));
  const write = (name, contents) => {
    const file = join(path, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      typeof contents === 'string' || contents instanceof Uint8Array ? contents : JSON.stringify(contents),
    );
    return file;
  };
  return { path, write };
}
