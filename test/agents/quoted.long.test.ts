// Runs the `sh` blocks of the README, the manual and the skills, each page from top to bottom in a fresh starter project.
//   - A line must exit with 0, or as its comment says: `# exits 1`.
//   - `# serves until stopped`: it must print an address and still be running. It is then stopped; other tests use such servers.
//   - A block headed `title="path"` is written to that path.
//   - Not run: installing and cloning, which need the network, and the checkout's own scripts, which are only looked up.
//   - Not run twice: a line that has passed on the same files.
// A command in inline code or a `text` block is not run, but its name and flags must exist.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { digestsOf } from '#dist/agents/director/digests.js';
import { killGroup } from '#dist/agents/project/keeper/keeper.js';
import { isWindows, scratchFolder } from '../support/cli.js';
import { linkPackages, starterProject } from './project.js';
import { misspeltIn, stepsOf } from './quoted.js';

beforeEach(({ skip }) => skip(isWindows, 'its lines are written for a POSIX shell'));

const scratch = scratchFolder();
const markdownIn = (folder) =>
  readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith('.md') ? [join(folder, name)] : [],
  );
const PAGES = [
  ...readdirSync('.').filter((name) => name === 'README.md'),
  ...markdownIn('docs'),
  ...markdownIn('agents/skills'),
];
const scriptsIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).scripts;
const passed = new Set();
let projects = 0;

async function execute({ command, status, serves }, cwd, env) {
  // npx would add its own start-up to every line, only to find what is on the path already.
  const child = spawn(command.replace(/^npx /, ''), {
    cwd,
    env,
    shell: true,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  const listening = new Promise((done) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => {
        output += text;
        if (serves && /(http|ws)s?:\/\//.test(output)) done(['serving']);
      });
  });
  const [outcome] = await Promise.race([once(child, 'close'), listening]).finally(() => killGroup(child.pid));
  if (outcome !== (serves ? 'serving' : status))
    throw new Error(`${command}\nended with ${outcome}:\n${output.slice(-2000)}`);
}

async function runPage(markdown) {
  const steps = stepsOf(markdown);
  if (!steps.some(({ command }) => command)) return;
  const home = join(scratch.path, String(++projects));
  const root = await starterProject(join(home, 'game'));
  const env = { ...process.env, NO_COLOR: '1', PATH: `${root}/node_modules/.bin:${process.env.PATH}` };
  let cwd = root;
  for (const step of steps) {
    const { command, path } = step;
    const [, script = command?.match(/^npm (start|test)\b/)?.[1]] =
      /^npm run (?:-s )?(\S+)/.exec(command) ?? [];
    const folder = /^cd (\S+)$/.exec(command)?.[1];
    if (path) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), step.text);
    } else if (folder) {
      cwd = resolve(cwd, folder);
      if (!existsSync(join(cwd, 'node_modules'))) linkPackages(cwd);
    } else if (script && !Object.hasOwn(scriptsIn(cwd), script))
      expect(Object.keys(scriptsIn('.')), command).toContain(script);
    else if (!/^(npm (install|ci|i)|git clone)\b/.test(command)) {
      const keyNow = async () => `${command} ${step.status} ${(await digestsOf(cwd)).whole}`;
      const key = await keyNow();
      if (passed.has(key)) continue;
      await execute(step, cwd, command.includes('--user') ? { ...env, HOME: home } : env);
      // What writes for later lines must run on each page.
      if (key === (await keyNow()) && !/director|build|explore|--out/.test(command)) passed.add(key);
    }
  }
}

test.each(PAGES)('the commands in %s run', async (page) => {
  const markdown = readFileSync(page, 'utf8');
  expect(misspeltIn(markdown)).toEqual([]);
  await runPage(markdown);
});

test('the templates quote only commands and flags that exist', () => {
  expect(markdownIn('scaffold').flatMap((page) => misspeltIn(readFileSync(page, 'utf8')))).toEqual([]);
});

test('a wrong command, flag, file or claim to serve is caught', async () => {
  expect(misspeltIn('`sametick rerun` and `npx sametick replay a.json --games b.ts`')).toHaveLength(2);
  await expect(runPage('```sh\nnpx sametick diff gone.json gone.json\n```')).rejects.toThrow('ended with 2');
  await expect(runPage('```sh\nnpx sametick --version # serves until stopped\n```')).rejects.toThrow(
    'ended with 0',
  );
});
