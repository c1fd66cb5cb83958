// `director run` is tested with a scripted stand-in, and with no real coding agent.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { CLI, isWindows, sametick, scratchFolder } from '../support/cli.js';
import { stillAlive } from './processes.js';
import { starterProject } from './project.js';

beforeEach(({ skip }) => skip(isWindows, 'its lines are written for a POSIX shell'));

const scratch = scratchFolder();
const IDEA =
  'So, um, a cube. No wait, a ball! It gathers "embers"; $(touch pwned) and `touch pwned` are just words.';
const idea = scratch.write('idea.txt', `\uFEFF${IDEA}\r\n`);
const standIn = scratch.write('stand-in.mjs', readFileSync('test/agents/stand-in.ts'));
const run = (cwd, agent, ...flags) =>
  sametick(['director', 'run', '--idea', idea, '--agent', agent, ...flags], { cwd });

test('the gates reject a broken game, and release it once it works', async () => {
  const project = await starterProject(join(scratch.path, 'game'));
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

test('the agent and what it started end with a director that is killed', async () => {
  const cwd = await starterProject(join(scratch.path, 'killed'));
  const args = [CLI, 'director', 'run', '--idea', idea, '--agent', 'sleep 600 & echo $$ $! > pids; wait'];
  const director = spawn(process.execPath, args, { cwd, stdio: 'ignore' });
  const pids = () => readFileSync(join(cwd, 'pids'), 'utf8').split(' ').map(Number);
  await expect.poll(() => stillAlive(pids()), { timeout: 60_000 }).toHaveLength(2);
  director.kill('SIGKILL');
  await expect.poll(() => stillAlive(pids()), { timeout: 60_000 }).toEqual([]);
});
