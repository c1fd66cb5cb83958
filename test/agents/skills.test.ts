import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OWNED } from '#dist/agents/director/specialists.js';
import { digest } from '#dist/kernel/data/hasher.js';
import { isWindows, sametick, scratchFolder } from '../support/cli.js';

const scratch = scratchFolder();
const NAMES = ['art', 'director', 'gameplay', 'netcode', 'playtest'].map((name) => `sametick-${name}`);
const read = (path) => readFileSync(path, 'utf8');
const shipped = (name) => read(`agents/skills/${name}/SKILL.md`).replaceAll('\r\n', '\n');

function site(name) {
  const project = join(scratch.path, name);
  const pathOf = (skill) => join(project, '.claude/skills', skill, 'SKILL.md');
  const install = async (...flags) => {
    const args = ['skills', 'install', '--agent', 'claude', '--project', project, '--json', ...flags];
    const { files } = (await sametick(args)).json;
    return (skill) => files.find(({ path }) => path === pathOf(skill))?.outcome;
  };
  const write = (skill, text) => scratch.write(join(name, '.claude/skills', skill, 'SKILL.md'), text);
  const writeAsOlderVersion = (skill, body = 'old\n') =>
    write(skill, `${body}<!-- sametick skills install: ${skill} ${digest([body])} -->\n`);
  return { pathOf, install, write, writeAsOlderVersion };
}

test('each skill is short, well formed, and states its folders and whom it escalates to', () => {
  expect(readdirSync('agents/skills').filter((name) => !name.endsWith('.ts'))).toEqual(NAMES);
  for (const name of NAMES) {
    const text = shipped(name);
    expect(text).toMatch(new RegExp(`^---\nname: ${name}\ndescription: (?!.*: ).{20,1024}\n---\n`));
    expect(text).toMatch(/^Escalates to: \S/m);
    expect(text.length).toBeLessThan(2500);
    const stated = [.../^Owns: .*/m.exec(text)[0].matchAll(/`(.+?)`/g)].map(([, path]) => path);
    if (name !== 'sametick-director') expect(stated).toEqual(OWNED[name.slice('sametick-'.length)]);
  }
});

test('installs for both agents in the project, or for one in the home folder', async () => {
  const [cwd, home] = ['project', 'home'].map((name) => join(scratch.path, name));
  for (const folder of [cwd, home]) mkdirSync(folder);
  const options = { cwd, env: { HOME: home, USERPROFILE: home } };
  expect((await sametick(['skills', 'install', '--user', '--agent', 'codex'], options)).status).toBe(0);
  expect([readdirSync(cwd), readdirSync(home), readdirSync(join(home, '.agents/skills'))]).toEqual([
    [],
    ['.agents'],
    NAMES,
  ]);
  await sametick(['skills', 'install'], options);
  for (const folder of ['.claude', '.agents'])
    expect(readdirSync(join(cwd, folder, 'skills'))).toEqual(NAMES);
  expect(read(join(cwd, '.claude/skills/sametick-art/SKILL.md'))).toContain(shipped('sametick-art'));
});

test('updates its own files, and keeps an edited one unless forced', async () => {
  const { pathOf, install, writeAsOlderVersion } = site('edits');
  await install();
  writeAsOlderVersion('sametick-art');
  appendFileSync(pathOf('sametick-gameplay'), 'my rule\n');
  writeFileSync(
    pathOf('sametick-netcode'),
    `\uFEFF${read(pathOf('sametick-netcode')).replaceAll('\n', '\r\n')}`,
  );
  expect(NAMES.map(await install())).toEqual(['written', 'current', 'edited', 'current', 'current']);
  expect(read(pathOf('sametick-gameplay'))).toContain('my rule');
  expect((await install('--force'))('sametick-gameplay')).toBe('written');
  expect(read(pathOf('sametick-gameplay'))).not.toContain('my rule');
});

// Windows links a file only for an administrator.
test.skipIf(isWindows)('never overwrites or removes a file that it did not write', async () => {
  const { pathOf, install, write, writeAsOlderVersion } = site('foreign');
  const ours = read(writeAsOlderVersion('sametick-retired'));
  writeAsOlderVersion('sametick-gone');
  appendFileSync(writeAsOlderVersion('sametick-annotated'), 'my note\n');
  const theirs = [
    write('sametick-art', 'mine'),
    write('sametick-custom', 'mine'),
    write('copied', ours),
    scratch.write('foreign/.claude/skills/sametick-retired/notes.md', 'mine'),
    scratch.write('foreign/.claude/skills/loose.md', 'mine'),
    scratch.write('foreign/linked.md', 'mine'),
  ];
  mkdirSync(join(pathOf('sametick-netcode'), '..'));
  symlinkSync(theirs.at(-1), pathOf('sametick-netcode'));
  const before = theirs.map(read);
  await install('--force');
  expect(existsSync(pathOf('sametick-gone'))).toBe(true);
  expect(['sametick-gone', 'sametick-retired', 'sametick-annotated'].map(await install('--prune'))).toEqual([
    'removed',
    'removed',
    'edited',
  ]);
  const forced = await install('--force', '--prune');
  expect(['sametick-art', 'sametick-netcode', 'sametick-annotated'].map(forced)).toEqual([
    'foreign',
    'foreign',
    'removed',
  ]);
  expect(theirs.map(read)).toEqual(before);
  expect(existsSync(join(pathOf('sametick-gone'), '..'))).toBe(false);
});
