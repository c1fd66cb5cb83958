// A user's whole way, for every template: the tarball, `new`, install, test, build, and a win in the built page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { execute, scratchFolder } from '../support/cli.js';

const TEMPLATES = readdirSync('scaffold').filter((name) => existsSync(`scaffold/${name}/template.json`));
const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];
const installer = scratchFolder();
const projects = scratchFolder();

async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await execute(program, args, {
    cwd,
    env: { NO_COLOR: '1', NODE_ENV: undefined },
  });
  expect(status, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

beforeAll(async () => {
  await succeed('.', 'npm', 'pack', '--ignore-scripts', '--pack-destination', installer.path);
  const [tarball] = readdirSync(installer.path);
  await succeed(installer.path, 'npm', ...INSTALL, '--prefix', '.', `./${tarball}`);
});

describe.each(TEMPLATES)('%s', (template) => {
  const folder = join(projects.path, template);
  const inProject = (...command) => succeed(folder, ...command);

  beforeAll(async () => {
    await succeed(installer.path, 'npx', '--no', 'sametick', 'new', folder, '--template', template);
    await inProject('npm', ...INSTALL);
  });

  test('has its files, and its types and tests hold', async () => {
    for (const path of ['AGENTS.md', 'README.md', '.gitignore', '.github/workflows/ci.yml'])
      expect(existsSync(join(folder, path)), path).toBe(true);
    await inProject('npm', 'run', 'typecheck');
    const output = await inProject('npm', 'test', '--', '--reporter=verbose', '--maxWorkers=1');
    expect(output).toMatch(/✓ .*tapes\/win.json > replays/);
    expect(output).toMatch(/✓ .*tapes\/win.json > plays the same/);
  });

  test('is won from a tape in the built page, under a subpath', async () => {
    await inProject('npm', 'run', 'build');
    const tape = JSON.parse(readFileSync(join(folder, 'tapes/win.json'), 'utf8'));
    const sametick = async (...args) =>
      JSON.parse(
        await inProject(
          'npx',
          '--no',
          'sametick',
          ...args,
          'tapes/win.json',
          '--game',
          'src/game.ts',
          '--json',
        ),
      );
    // The tape wins in Node, and the page reaches the same state on every tick.
    expect(tape.expect).toContainEqual(expect.objectContaining({ path: 'won', op: '==', value: true }));
    const { hash } = await sametick('replay');
    expect(await sametick('verify', '--dist', 'dist', '--base', '/games/mine/', '--hz', '6')).toMatchObject({
      ok: true,
      compared: tape.ticks,
      runs: [{ hash }],
    });
  });

  if (template === 'arena')
    test('hosts its page and its matches with its own server', async () => {
      const env = { ...process.env, PORT: '0', PASSWORD: 'sesame' };
      const server = spawn(process.execPath, ['server.js'], { cwd: folder, env });
      onTestFinished(() => server.kill('SIGKILL'));
      const [url] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
      const page = await fetch(url);
      expect([page.url, await page.text()]).toEqual([
        expect.stringContaining('?room='),
        expect.stringContaining('Tinpot'),
      ]);
      const script = `import { joinMatch } from 'sametick/server';
        const join = (token) => joinMatch({ game: 'src/game.ts', server: '${url}', room: 'quick1', token });
        console.log(await join('wrong').catch((error) => error.cause.cause));
        const client = await join('sesame');
        console.log(client.observe().rounds);
        await client.leave();`;
      projects.write('arena/visit.js', script);
      expect(await inProject('node', 'visit.js')).toBe('refused\n1\n');
      server.kill('SIGTERM');
      expect((await once(server, 'exit'))[0]).toBe(0);
      expect(readdirSync(join(folder, 'matches'))).toEqual([expect.stringMatching(/-quick1-\w+\.tape$/)]);
    });

  if (template === 'platformer')
    test('generates the levels that it came with', async () => {
      const level = (root, name) => readFileSync(join(root, 'src/levels', name)).toString('base64');
      const names = readdirSync('scaffold/platformer/src/levels');
      for (const name of names) projects.write(`platformer/src/levels/${name}`, '');
      await inProject('npm', 'run', 'levels');
      expect(names.filter((name) => level(folder, name) !== level('scaffold/platformer', name))).toEqual([]);
    });

  if (template === 'starter')
    test("has every file of the tarball in its own copy, so the director's skills too", async () => {
      const filesOf = (root) =>
        readdirSync(join(root, 'node_modules/sametick'), { recursive: true })
          .filter((name) => !name.startsWith('node_modules'))
          .sort();
      expect(filesOf(folder)).toEqual(filesOf(installer.path));
      await inProject('npx', '--no', 'sametick', 'skills', 'install');
      expect(existsSync(join(folder, '.claude/skills/sametick-director/SKILL.md'))).toBe(true);
    });

  if (template === 'starter')
    test('fails its tests once a rule changes', async () => {
      const rules = readFileSync(join(folder, 'src/game.ts'), 'utf8');
      projects.write('starter/src/game.ts', rules.replace('y: 1.2', 'y: 1.3'));
      const { status, stderr } = await execute('npm', ['test', '--', '-t', 'replays'], { cwd: folder });
      expect([status, stderr]).toEqual([1, expect.stringContaining('the game changed')]);
    });
});
