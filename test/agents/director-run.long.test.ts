// `director run` is tested with a scripted stand-in, and with no real coding agent.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { CLI, isWindows, sametick, scratchFolder } from '../support/cli.js';
import { stillAlive } from './processes.js';
import { linksProject, starterProject } from './project.js';

beforeEach(({ skip }) => skip(isWindows, 'its lines are written for a POSIX shell'));

const scratch = scratchFolder();
const IDEA =
  'So, um, a cube. No wait, a ball! It gathers "embers"; $(touch pwned) and `touch pwned` are just words.';
const idea = scratch.write('idea.txt', `\uFEFF${IDEA}\r\n`);
const standIn = scratch.write('stand-in.mjs', readFileSync('test/agents/stand-in.ts'));
const run = (cwd, agent, ...flags) =>
  sametick(['director', 'run', '--idea', idea, '--agent', agent, ...flags], { cwd });

test('the gates reject a broken game, and release it once it works', async () => {
  const project = await linksProject(join(scratch.path, 'game'));
  const { status, json, stderr } = await run(project, `node ${standIn}`, '--rounds', '3', '--json');
  expect(
    json.rounds?.map(({ gates }) => gates.map(({ gate, verdict }) => `${gate} ${verdict}`)),
    JSON.stringify(json) + stderr,
  ).toEqual([
    ['BRIEF APPROVE', 'PROTOTYPE APPROVE', 'CORE-LOOP REJECT'],
    ['CORE-LOOP APPROVE', 'ART APPROVE', 'POLISH APPROVE', 'RELEASE APPROVE'],
  ]);
  expect([status, json.state, json.rounds.map(({ tests }) => tests)]).toEqual([0, 'released', [2, 3]]);
  const prompts = readFileSync(join(scratch.path, 'prompts.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  expect(prompts.map(({ step }) => step).join(' ')).toBe('brief scope plan execute scope plan execute score');
  expect(prompts[7].files.filter((name) => !name.endsWith('.png'))).toEqual(['brief.md']);
  expect(prompts[6].prompt).toMatch(/last gate found:\n- win: .*does not end in a win.*round 1.*round 2/s);
  expect(readFileSync(join(project, 'director/brief.md'), 'utf8')).toContain(IDEA);
  expect(existsSync(join(project, 'pwned'))).toBe(false);
}, 600_000);

test('it stops at the stated round, and names an agent that fails or runs over', async () => {
  const project = await starterProject(join(scratch.path, 'idle'));
  const stopped = await run(project, 'true', '--rounds', '2');
  expect(stopped).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^not released: stopped in brief.*\n2 .*REJECT\nbrief:/s),
  });
  expect(await run(project, 'exit 3')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/status 3 in the brief step; see .*log/),
  });
  expect(await run(project, 'sleep 600', '--minutes', '0.001')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('raise --minutes'),
  });
  const other = await sametick(
    ['director', 'run', '--idea', scratch.write('other.txt', 'chess'), '--agent', 'true'],
    { cwd: project },
  );
  expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining('--fresh') });
  expect(readFileSync(join(project, 'director/idea.md'), 'utf8')).toBe(`${IDEA}\n`);
});

test('a spoken idea is transcribed once, and neither its name nor its words are run', async () => {
  const cwd = await starterProject(join(scratch.path, 'spoken'));
  const recording = join(scratch.path, 'my idea $(touch pwned) `touch pwned` \'".wav');
  const speech = execFileSync('espeak-ng', [
    '--stdout',
    '-v',
    'en-us',
    '-s',
    '130',
    'I want a game with three holes',
  ]);
  writeFileSync(recording, speech);
  const hear = (...flags) =>
    sametick(['director', 'run', '--idea', recording, '--agent', 'true', '--rounds', '1', ...flags], { cwd });
  expect(await hear()).toMatchObject({ status: 2, stderr: expect.stringContaining('--transcriber') });
  expect((await hear('--transcriber', 'true')).stderr).toContain('printed no words');
  expect((await hear('--transcriber', 'echo no model >&2; exit 3')).stderr).toMatch(
    /transcriber failed.*no model/s,
  );
  const transcriber = `echo >> heard; echo '$(touch pwned)'; tail -c +45 "$SAMETICK_RECORDING" | pocketsphinx_continuous -infile /dev/stdin -samprate 22050 -nfft 1024`;
  for (let runs = 0; runs < 2; runs++)
    expect((await hear('--transcriber', transcriber)).stdout).toMatch(/^not released: stopped in brief/);
  expect(readFileSync(join(cwd, 'director/idea.md'), 'utf8')).toMatch(
    /^\$\(touch pwned\)\n.*\bi want\b.*\bthree\b/s,
  );
  expect(readFileSync(join(cwd, 'heard'), 'utf8')).toBe('\n');
  expect(existsSync(join(cwd, 'pwned'))).toBe(false);
});

test('the agent and what it started end with a director that is killed', async () => {
  const cwd = await starterProject(join(scratch.path, 'killed'));
  const args = [CLI, 'director', 'run', '--idea', idea, '--agent', 'sleep 600 & echo $$ $! > pids; wait'];
  const director = spawn(process.execPath, args, { cwd, stdio: 'ignore' });
  const pids = () => readFileSync(join(cwd, 'pids'), 'utf8').split(' ').map(Number);
  await expect.poll(() => stillAlive(pids()), { timeout: 60_000 }).toHaveLength(2);
  director.kill('SIGKILL');
  await expect.poll(() => stillAlive(pids()), { timeout: 60_000 }).toEqual([]);
});
