import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';

const scratch = scratchFolder();
const GIT_URL = 'git+https://example.com/sametick.git#main';
const create = (folder, ...flags) => sametick(['new', folder, ...flags], { cwd: scratch.path });
const read = (path) => readFileSync(join(scratch.path, path), 'utf8');
const list = (path) => readdirSync(join(scratch.path, path), { recursive: true }).sort();

test('makes the starter beside files that are in nobody’s way', async () => {
  scratch.write("Ann's Game/notes.txt", 'mine');
  const { status, stdout } = await create("Ann's Game", '--sametick', GIT_URL);
  expect(status).toBe(0);
  expect(stdout).toMatch(/cd ['"]Ann.*s Game['"]/);
  expect(read("Ann's Game/notes.txt")).toBe('mine');
  expect(JSON.parse(read("Ann's Game/package.json"))).toMatchObject({
    name: 'ann-s-game',
    dependencies: { sametick: GIT_URL },
  });
  expect(read("Ann's Game/src/main.ts")).toContain("from './kit/index.js'");
  expect(list("Ann's Game")).not.toContain('vendor');
  expect(list("Ann's Game")).not.toContain('template.json');
});

test('writes nothing if one file would be overwritten', async () => {
  scratch.write('taken/src/game.ts', 'mine');
  const { status, stderr } = await create('taken');
  expect([status, stderr]).toEqual([2, expect.stringContaining('already has src/game.ts')]);
  expect(list('taken')).toEqual(['src', join('src', 'game.ts')]);
  expect(read('taken/src/game.ts')).toBe('mine');
});

test('takes back what it wrote when it cannot finish', async () => {
  scratch.write('half/notes.txt', 'mine');
  symlinkSync(join(scratch.path, 'nowhere'), join(scratch.path, 'half/tapes'), 'junction');
  const { status, stderr } = await create('half', '--sametick', GIT_URL);
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot make a project in half')]);
  expect(list('half')).toEqual(['notes.txt', 'tapes']);
});

test('names a tarball from the project’s own folder', async () => {
  scratch.write('downloads/engine.tgz', '');
  expect((await create('games/one', '--sametick', 'downloads/engine.tgz')).status).toBe(0);
  expect(JSON.parse(read('games/one/package.json')).dependencies.sametick).toBe(
    'file:../../downloads/engine.tgz',
  );
});

test.each([
  [['refused', '--template', 'common'], /unknown template "common"; use one of: .*platformer.*starter/],
  [['refused', '--sametick', 'gone.tgz'], /cannot find gone.tgz/],
  [['a-file'], /cannot make a project in a-file/],
])('refuses %j', async (args, message) => {
  scratch.write('a-file', 'mine');
  const { status, stderr } = await create(...args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(join(scratch.path, 'refused'))).toBe(false);
  expect(read('a-file')).toBe('mine');
});
