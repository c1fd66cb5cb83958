import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { execute, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();

async function succeed(cwd, program, ...args) {
  const result = await execute(program, args, { cwd });
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

async function useAsGameAuthor(name, spec) {
  const project = join(folder.write(`${name}/package.json`, { private: true, type: 'module' }), '..');
  cpSync('test/fixtures/everything', project, { recursive: true });
  await succeed(project, 'npm', 'install', '--prefer-offline', spec);
  for (const args of [['replay'], ['verify', '--hz', '30']])
    expect(
      JSON.parse(
        await succeed(
          project,
          'npx',
          'sametick',
          ...args,
          'tapes/golden.json',
          '--game',
          'game.ts',
          '--json',
        ),
      ),
    ).toMatchObject({ ok: true, compared: 420 });
  return project;
}

test('installed from the packed tarball, replay and verify run, and types are inferred', async () => {
  await succeed('.', 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder.path);
  const project = await useAsGameAuthor(
    'from-tarball',
    join(
      folder.path,
      readdirSync(folder.path).find((name) => name.endsWith('.tgz')),
    ),
  );
  expect(existsSync(join(project, 'node_modules/sametick/generated/RAPIER-LICENSE'))).toBe(true);
  cpSync('test/fixtures/types.ts', join(project, 'types.ts'));
  await succeed(
    project,
    join(process.cwd(), 'node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    'types.ts',
  );
});

test('installed from a git URL, it builds itself', async () => {
  const repository = join(folder.path, 'repository');
  for (const file of (await succeed('.', 'git', 'ls-files', '-co', '--exclude-standard')).trim().split('\n'))
    if (existsSync(file)) cpSync(file, join(repository, file));
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'Copy'],
  ])
    await succeed(repository, 'git', ...args);
  await useAsGameAuthor('from-git', `git+file://${repository}`);
});
