// What Windows needs, as far as any system can show it. `npm run bench:determinism` runs Windows' own Node.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { addCommand } from '../../dist/agents/cli/add-command.js';
import { suitsChild } from '../../dist/agents/cli/launcher.js';
import { newProject } from '../../dist/agents/commands/new.js';
import { verify } from '../../dist/agents/commands/verify.js';
import { killGroup } from '../../dist/agents/project/keeper/keeper.js';
import { writeAtomically } from '../../dist/bindings/node/files.js';
import { scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const pretend = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test('a write waits for a reader to let go of the file, and fails at once for another cause', async () => {
  const path = folder.write('held/tape.json', 'old');
  const refuse = (code) => (_from, _to, done) =>
    done(Object.assign(new Error(code), { code, syscall: 'rename' }));
  const rename = vi.spyOn(fs, 'rename').mockImplementationOnce(refuse('ENOSPC'));
  await expect(writeAtomically(path, 'new')).rejects.toThrow(/cannot write .*ENOSPC/);
  expect(fs.readFileSync(path, 'utf8')).toBe('old');
  rename.mockImplementationOnce(refuse('EPERM')).mockImplementationOnce(refuse('EBUSY'));
  await writeAtomically(path, 'new');
  expect([fs.readFileSync(path, 'utf8'), fs.readdirSync(`${folder.path}/held`)]).toEqual([
    'new',
    ['tape.json'],
  ]);
});

test.each(['30,60', '30 60', ' 30, 60 '])('a list may come as "%s"', async (list) => {
  const program = new Command();
  const run = vi.fn();
  addCommand(program, verify, run);
  await program.parseAsync(['verify', 'tape.json', '--hz', list], { from: 'user' });
  expect(run.mock.calls[0][0].hz).toEqual(['30', '60']);
});

test('new quotes a folder as the shell takes it', () => {
  const made = { folder: "Ann's Game", title: '', files: [] };
  pretend('win32');
  expect(newProject.format(made)).toContain(`cd "Ann's Game"`);
  pretend('linux');
  expect(newProject.format(made)).toContain(`cd 'Ann'\\''s Game'`);
});

test('on Windows a process ends with all that it started', () => {
  pretend('win32');
  vi.spyOn(process, 'kill').mockReturnValue(true);
  const run = vi.spyOn(childProcess, 'spawnSync').mockReturnValue({});
  syncBuiltinESMExports();
  killGroup(1234);
  expect(run.mock.calls[0].slice(0, 2)).toEqual(['taskkill', ['/pid', '1234', '/t', '/f']]);
});

test('on Windows a short command stays in its own process', () => {
  vi.spyOn(process, 'execArgv', 'get').mockReturnValue([]);
  pretend('linux');
  expect(suitsChild(['replay'])).toBe(true);
  pretend('win32');
  expect(suitsChild(['replay'])).toBe(false);
});
